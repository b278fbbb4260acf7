import { ChaperoneError, oneAtATime } from '@chaperone/core';
import { appendLine, linesIn } from './history/lines-file.ts';

interface Sealer {
  seal(plain: string): string;
  unseal(line: string): string | undefined;
}

/** The vault, as journals need it. Each method gives nothing if there is no vault. */
export interface JournalKeys {
  sealerToWrite(name: string, options: { create: boolean }): Promise<Sealer | undefined>;
  sealerToRead(name: string): Promise<Sealer | undefined>;
}

/** One line: of each list that has changed, its new length and the items that differ. */
interface Change {
  version: 1;
  /** Counts from 1, so that a line that has gone is missed. */
  number: number;
  lists: Record<string, { length: number; items: [index: number, item: unknown][] }>;
}

/** A journal as its last line left it. */
export class SavedRun {
  readonly lists = new Map<string, unknown[]>();
  lines = 0;

  /** A line is authenticated, so it holds what was written under this name, with the type that it had. */
  list<Item>(name: string): Item[] {
    return structuredClone(this.lists.get(name) ?? []) as Item[];
  }
}

const keyNameOf = (runId: string): string => `journal ${runId}`;

/** Undefined if the run has no journal. Rejects if the vault is locked, or is not the one that sealed it. */
export async function readJournal(
  file: string,
  runId: string,
  keys: JournalKeys,
): Promise<SavedRun | undefined> {
  const saved = new SavedRun();
  const unreadable = (why: string): ChaperoneError =>
    new ChaperoneError('bad-input', `${file} ${why}, so that run cannot go on. Start a new task.`);
  let sealer: Sealer | undefined;
  let hasSkipped = false;
  for await (const { line } of linesIn(file)) {
    // A kill cuts a line short before its action is taken. The next line then has the same number.
    if (!line.endsWith('"}')) continue;
    sealer ??= await keys.sealerToRead(keyNameOf(runId));
    if (!sealer) throw unreadable('was encrypted by a vault that is not here');
    const plain = sealer.unseal(line);
    hasSkipped = plain === undefined;
    if (plain === undefined) continue;
    const { version, number, lists } = JSON.parse(plain) as Change;
    if (version !== 1) throw unreadable('is from a newer version');
    if (number > saved.lines + 1) throw unreadable('is damaged');
    saved.lines = number;
    for (const [name, { length, items }] of Object.entries(lists)) {
      const list = (saved.lists.get(name) ?? []).slice(0, length);
      for (const [index, item] of items) list[index] = item;
      saved.lists.set(name, list);
    }
  }
  if (hasSkipped) throw unreadable('is damaged, or was encrypted by another vault');
  return saved.lines > 0 ? saved : undefined;
}

/**
 * All that a run needs to go on after a restart, encrypted with a key from the vault. Each part of the run
 * has it keep a list, and a write appends what has changed. With no vault it writes nothing.
 */
export class Journal {
  readonly #file: string;
  readonly #runId: string;
  readonly #keys: JournalKeys;
  readonly #sources = new Map<string, () => unknown[]>();
  readonly #stored = new Map<string, string[]>();
  readonly #inTurn = oneAtATime();
  #sealer: Sealer | undefined;
  #lines = 0;

  constructor(file: string, runId: string, keys: JournalKeys, saved?: SavedRun) {
    this.#file = file;
    this.#runId = runId;
    this.#keys = keys;
    this.#lines = saved?.lines ?? 0;
    for (const [name, items] of saved?.lists ?? [])
      this.#stored.set(
        name,
        items.map((item) => JSON.stringify(item)),
      );
  }

  get isOpen(): boolean {
    return this.#sealer !== undefined;
  }

  keep(name: string, items: () => unknown[]): void {
    this.#sources.set(name, items);
  }

  /** Gets its key, which it keeps if the vault locks later. `create` makes a vault if there is none. */
  open({ create = false } = {}): Promise<void> {
    return this.#inTurn(async () => {
      this.#sealer ??= await this.#keys.sealerToWrite(keyNameOf(this.#runId), { create });
    });
  }

  /** Resolves once the state of the run is on the disk. */
  write(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.#sealer) return;
      const change: Change = { version: 1, number: this.#lines + 1, lists: {} };
      const now = new Map<string, string[]>();
      for (const [name, source] of this.#sources) {
        const [list, before] = [source(), this.#stored.get(name) ?? []];
        const texts = list.map((item) => JSON.stringify(item));
        const items = [...list.entries()].filter(([index]) => texts[index] !== before[index]);
        if (items.length > 0 || texts.length !== before.length)
          change.lists[name] = { length: texts.length, items };
        now.set(name, texts);
      }
      if (Object.keys(change.lists).length === 0) return;
      const line = this.#sealer.seal(JSON.stringify(change));
      // A failed write may have left its line whole, so the next one cannot rely on what came before.
      for (const name of now.keys()) this.#stored.set(name, ['']);
      await appendLine(this.#file, line, { sync: true });
      for (const [name, texts] of now) this.#stored.set(name, texts);
      this.#lines++;
    });
  }
}
