import { setTimeout as sleep } from 'node:timers/promises';
import {
  mayReadAhead,
  photographAhead,
  shareScrolled,
  textAhead,
  type Tab,
} from '@chaperone/browser';
import type { InTurn, SourcedPassage } from '@chaperone/core';
import type { SessionParts } from './call.ts';
import { PicturesAhead } from './pictures-ahead.ts';

/** A script calls again sooner than this, and would only find the work in its way. */
const IDLE_AFTER_MS = 60;
/** The detectors of pictures are large, and loading them cannot be stopped, so that waits for longer. */
const LULL_MS = 700;
/** Detection cannot be stopped within a batch, so a real call waits for this much at most. */
const CHARACTERS_AT_ONCE = 1000;

interface Waiting {
  documentId: string;
  /** Those not yet scanned, each with its place in the document, from 0 to 1. */
  passages: { passage: SourcedPassage; place: number }[];
}

/**
 * Uses the time in which the model thinks: it prepares the screenshot of what is in view, then scans the
 * page's text and images from the viewport outwards. It only fills caches, and a look checks the page as it always does.
 */
export class ReadingAhead {
  /** Set once the model has called for a screenshot. One that never does pays for none. */
  wantsScreenshots = false;
  /** The same, but also set where each step comes with a screenshot. That one follows its action at once. */
  wantsPictures = false;
  readonly #parts: SessionParts;
  readonly #inTurn: InTurn;
  readonly #pictures = new PicturesAhead();
  #idle = new AbortController();
  #calls = 0;
  #isPaused = false;
  #hasHadLull = false;
  #waiting: Waiting | undefined;

  constructor(parts: SessionParts, inTurn: InTurn) {
    this.#parts = parts;
    this.#inTurn = inTurn;
  }

  /** Gives way to real work, and starts again once there is none. */
  around<T>(work: () => Promise<T>): Promise<T> {
    this.#idle.abort();
    this.#calls++;
    return work().finally(() => {
      if (--this.#calls > 0 || this.#isPaused) return;
      this.#idle = new AbortController();
      // Nothing here reaches a model, and a look that needs the same work reports its own failure.
      void Promise.allSettled([this.#work(this.#idle.signal), this.#warmUp(this.#idle.signal)]);
    });
  }

  setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    if (isPaused) this.#idle.abort();
  }

  async #warmUp(signal: AbortSignal): Promise<void> {
    if (this.#hasHadLull) return;
    await sleep(LULL_MS, undefined, { signal, ref: false });
    this.#hasHadLull = true;
    await this.#parts.viewer.perceiver.status();
  }

  async #work(signal: AbortSignal): Promise<void> {
    await sleep(IDLE_AFTER_MS, undefined, { signal, ref: false });
    const { workspace, viewer, masker } = this.#parts;
    const tab = workspace.existing?.current;
    if (!tab || !mayReadAhead(tab)) return;
    const capture =
      this.wantsScreenshots && (await this.#inTurn(() => photographAhead(tab, signal)));
    viewer.followRefs(tab);
    if (capture) await viewer.lookAt(await viewer.mask(capture, signal), { signal });
    const isCovered = masker.levelAt(tab.frames.main.sourceUrl) === 'strict';
    await Promise.all([
      this.#scanText(tab, signal),
      this.wantsPictures && !isCovered && this.#pictures.scan(tab, viewer.perceiver, signal),
    ]);
  }

  async #scanText(tab: Tab, signal: AbortSignal): Promise<void> {
    const { documentId } = tab;
    const url = tab.frames.main.sourceUrl;
    if (this.#waiting?.documentId !== documentId) {
      const read = await textAhead(tab, signal);
      if (!read) return;
      const passages = read.map((passage, index) => ({
        passage: { ...passage, url },
        place: index / read.length,
      }));
      this.#waiting = { documentId, passages };
    }
    const { passages } = this.#waiting;
    if (passages.length === 0 || signal.aborted) return;
    const here = await shareScrolled(tab);
    passages.sort((a, b) => Math.abs(a.place - here) - Math.abs(b.place - here));
    while (passages.length > 0 && !signal.aborted) {
      const batch = firstBatchOf(passages);
      await this.#parts.masker.detectAhead(batch, signal);
      if (!signal.aborted) passages.splice(0, batch.length);
    }
  }
}

function firstBatchOf(waiting: Waiting['passages']): SourcedPassage[] {
  const batch: SourcedPassage[] = [];
  let characters = 0;
  for (const { passage } of waiting) {
    if (characters >= CHARACTERS_AT_ONCE) break;
    batch.push(passage);
    characters += passage.text.length;
  }
  return batch;
}
