import type { Change, PageRequest, Write } from '@chaperone/core';
import type { Signals } from '../tab/signals.ts';

/** Raw, because of its address. */
export interface PageWrite extends Write {
  url: string;
  /** Why it was held back. */
  because?: string | undefined;
}

/** Tells of each request that may change something: just before it leaves, and when it is answered. */
export class WriteLog {
  readonly #signals: Signals;
  readonly #tell: (write: PageWrite) => void;
  readonly #unanswered = new Map<PageWrite, number>();
  #count = 0;

  constructor(signals: Signals, tell: (write: PageWrite) => void) {
    this.#signals = signals;
    this.#tell = tell;
  }

  add(
    { method, url }: PageRequest,
    { classes }: Change,
    state: Write['state'],
    because?: string,
  ): PageWrite {
    const write = { number: ++this.#count, method, url, classes, state, because };
    if (state === 'sent' && method !== 'MESSAGE') this.#unanswered.set(write, performance.now());
    this.#tell(write);
    return write;
  }

  answer(write: PageWrite, answer: Write['answer']): void {
    if (!this.#unanswered.delete(write)) return;
    this.#tell({ ...write, answer });
    this.#signals.notify();
  }

  isBusySince(time: number): boolean {
    return [...this.#unanswered.values()].some((sentAt) => sentAt >= time);
  }
}
