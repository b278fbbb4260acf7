import type { Safe } from '@chaperone/core';
import { safe } from '@chaperone/tools';
import { withoutRepeats } from './repeats.ts';

/** A page map as it was sent, and the whole map that it stands for. */
interface Kept {
  message: Safe;
  pageMap: Safe;
}

/**
 * The page maps that stay in the conversation, each after an entry of it. The provider has them in its
 * cache, so the next map need only say what is new. They are not in the journal, and all go at once,
 * since each leans on those before it.
 */
export class KeptMaps<Entry> {
  readonly #after = new Map<Entry, Kept>();

  /** In characters. */
  get size(): number {
    return [...this.#after.values()].reduce((sum, { message }) => sum + message.length, 0);
  }

  messageAfter(entry: Entry): Safe | undefined {
    return this.#after.get(entry)?.message;
  }

  keep(entry: Entry, kept: Kept): void {
    this.#after.set(entry, kept);
  }

  /** For the last map, where nothing has been said since, so that the next takes its place. */
  takeBack(entry: Entry): void {
    this.#after.delete(entry);
  }

  clear(): void {
    this.#after.clear();
  }

  changesIn(pageMap: Safe): Safe {
    const known = [...this.#after.values()].map((kept) => kept.pageMap);
    return withoutRepeats(pageMap, known, safe`as before`);
  }
}
