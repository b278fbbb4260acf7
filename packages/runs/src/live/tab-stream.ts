import type { DashboardEvent, LiveFrame, Look, Manifest } from '@chaperone/core';
import type { ToolSession } from '@chaperone/tools';
import type { Run } from '../run.ts';

// Each measurement reads the whole view, so a page that only animates is measured less and less often.
const REMEASURE_MS = { soonest: 200, latest: 1000 };

/** Sends the window one run's frames, and where its masks are whenever they have moved. */
export class TabStream {
  readonly runId: string;
  readonly #session: ToolSession;
  readonly #emit: (event: DashboardEvent) => void;
  readonly #stopFrames: () => void;
  readonly #runEnded: AbortSignal;
  #stopped = false;
  #timer: NodeJS.Timeout | undefined;
  #waitMs = REMEASURE_MS.soonest;
  #isMeasuring = false;
  /** Chrome sends a frame only when the page has changed, which is when the boxes may have moved. */
  #hasChanged = false;
  #lastFrameAt = 0;
  #scroll = '';
  /** Only a look finds boxes in pictures. Repeating an unchanged measurement would wipe them. */
  #lastTold: string | undefined | Promise<string | undefined>;

  constructor(run: Run, width: number, emit: (event: DashboardEvent) => void) {
    this.runId = run.id;
    this.#session = run.session;
    this.#runEnded = run.signal;
    this.#emit = emit;
    this.#stopFrames = run.session.watchFrames({ width, show: (frame) => this.#show(frame) });
  }

  /** The window has just been given a look, whose boxes stand until the page's text moves. */
  looked({ manifest, screenshot }: Look): void {
    // With no screenshot, a look's manifest is exactly what a measurement would give.
    this.#lastTold = screenshot ? this.#session.regions().then(asText) : asText(manifest);
    this.#remeasureAfresh();
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
    this.#stopFrames();
  }

  get #isOver(): boolean {
    return this.#stopped || this.#runEnded.aborted;
  }

  #show(frame: LiveFrame): void {
    this.#emit({ type: 'view.frame', runId: this.runId, frame });
    const scroll = JSON.stringify(frame.scroll);
    const wasStill = performance.now() - this.#lastFrameAt > REMEASURE_MS.soonest;
    const isNews = wasStill || scroll !== this.#scroll;
    this.#scroll = scroll;
    this.#lastFrameAt = performance.now();
    this.#hasChanged = true;
    if (isNews && this.#waitMs > REMEASURE_MS.soonest) this.#remeasureAfresh();
    else this.#remeasureSoon();
  }

  #remeasureAfresh(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#waitMs = REMEASURE_MS.soonest;
    this.#remeasureSoon();
  }

  #remeasureSoon(): void {
    if (!this.#hasChanged || this.#isMeasuring || this.#isOver) return;
    this.#timer ??= setTimeout(() => void this.#remeasure(), this.#waitMs);
  }

  async #remeasure(): Promise<void> {
    this.#timer = undefined;
    this.#hasChanged = false;
    this.#isMeasuring = true;
    const manifest = await this.#session.regions();
    const hasMoved = asText(manifest) !== (await this.#lastTold);
    this.#isMeasuring = false;
    if (hasMoved && !this.#isOver) {
      this.#lastTold = asText(manifest);
      this.#emit({ type: 'view.regions', runId: this.runId, manifest });
    }
    this.#waitMs = hasMoved
      ? REMEASURE_MS.soonest
      : Math.min(2 * this.#waitMs, REMEASURE_MS.latest);
    this.#remeasureSoon();
  }
}

function asText(manifest: Manifest | undefined): string | undefined {
  return manifest && JSON.stringify(manifest);
}
