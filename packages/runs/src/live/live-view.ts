import {
  delay,
  GLIDE_MS,
  type Look,
  type ParsedInput,
  type Point,
  type Rect,
} from '@chaperone/core';
import type { RunObserver, RunParts } from '../run-request.ts';
import type { Runs } from '../runs.ts';
import { TabStream } from './tab-stream.ts';

/** The target stays outlined for this share of the glide after the cursor has arrived. */
const LINGER = 0.4;

type LiveViewParts = Pick<RunParts, 'settings' | 'emit'> & { runs: Runs };

/** Feeds the window: one run's frames, where its masks are now, and where its cursor goes. */
export class LiveView implements RunObserver {
  readonly #parts: LiveViewParts;
  #watched: TabStream | undefined;

  constructor(parts: LiveViewParts) {
    this.#parts = parts;
  }

  watch({ runId, width }: ParsedInput<'view.watch'>): void {
    this.stop();
    const run = runId === undefined ? undefined : this.#parts.runs.find(runId);
    if (run?.isActive && !run.signal.aborted)
      this.#watched = new TabStream(run, width, this.#parts.emit);
  }

  stop(): void {
    this.#watched?.stop();
    this.#watched = undefined;
  }

  /** How long this run's cursor takes to a target. A run that nobody can see is not slowed. */
  glideMs(runId: string): number {
    const { cursorSpeed, cursorInTab } = this.#parts.settings.current;
    return cursorInTab || this.#watched?.runId === runId ? GLIDE_MS[cursorSpeed] : 0;
  }

  async aim(
    runId: string,
    { bounds, point }: { bounds: Rect; point: Point },
    signal?: AbortSignal,
  ): Promise<void> {
    const glideMs = this.glideMs(runId);
    this.#parts.emit({ type: 'view.aim', runId, bounds, point, glideMs });
    if (glideMs > 0) await delay(glideMs * (1 + LINGER), signal);
  }

  showsBoxes(runId: string): boolean {
    return this.#watched?.runId === runId;
  }

  look(runId: string, look: Look): void {
    this.#parts.emit({ type: 'view.look', runId, look });
    if (this.#watched?.runId === runId) this.#watched.looked(look);
  }
}
