import type { PageIdentity } from '@chaperone/core';
import { isSentChange, type ActionRecord, type WriteRecord } from './action-record.ts';

/** Of the actions that sent no change, so many are kept. */
const IDLE_KEPT = 200;
const WRITES_KEPT = 2000;

/** A run's actions and writes, oldest first. */
export class ActionRecords {
  #actions: ActionRecord[] = [];
  #writes: WriteRecord[] = [];
  #actionCount = 0;
  #writeCount = 0;

  /** The number of the latest action. */
  get mark(): number {
    return this.#actionCount;
  }

  get actions(): readonly ActionRecord[] {
    return this.#actions;
  }

  get writes(): readonly WriteRecord[] {
    return this.#writes;
  }

  /** For a run from its journal, whose history has writes already. */
  countWritesFrom(count: number): void {
    this.#writeCount = count;
  }

  addAction(given: Omit<ActionRecord, 'number' | 'writes' | 'allowedAt'>): ActionRecord {
    const record = { ...given, number: ++this.#actionCount, writes: [], allowedAt: Date.now() };
    const isWorthKeeping = ({ number, writes }: ActionRecord): boolean =>
      number > record.number - IDLE_KEPT || writes.some(isSentChange);
    this.#actions = [...this.#actions.filter(isWorthKeeping), record];
    return record;
  }

  addWrite(given: Omit<WriteRecord, 'number' | 'count' | 'at'>): WriteRecord {
    const write = { ...given, number: ++this.#writeCount, count: 1, at: Date.now() };
    this.#writes.push(write);
    if (this.#writes.length > WRITES_KEPT) this.#writes.shift();
    write.cause?.writes.push(write);
    return write;
  }

  /** A page can poll, or try a refused write again, many times a second. Those are kept as one, with a count. */
  foldIntoEarlier(write: WriteRecord): WriteRecord {
    const { cause, target, state, takenFor, request } = write;
    const earlier = this.#writes.find(
      (other) =>
        other !== write &&
        other.cause === cause &&
        other.request.from?.documentId === request.from?.documentId &&
        other.target === target &&
        other.state === state &&
        other.takenFor === takenFor &&
        (takenFor !== undefined || other.content === write.content),
    );
    if (!earlier) return write;
    earlier.count++;
    for (const list of [this.#writes, cause?.writes ?? []])
      if (list.includes(write)) list.splice(list.lastIndexOf(write), 1);
    return earlier;
  }

  latestOf(session: number): ActionRecord | undefined {
    return this.#actions.findLast((record) => record.session === session);
  }

  latestIn(tabId: string | undefined, session: number): ActionRecord | undefined {
    return this.#actions.findLast((it) => it.page?.tabId === tabId && it.session === session);
  }

  /** What was done to a document. Going on to another address does nothing to it. */
  takenIn(documentId: string | undefined): ActionRecord[] {
    return this.#actions.filter(
      ({ page, action }) => page?.documentId === documentId && action.kind !== 'navigate',
    );
  }

  /** The last action in its tab before a document came. */
  openerOf(page: PageIdentity | undefined): ActionRecord | undefined {
    return this.#actions.findLast(
      (it) => it.page?.tabId === page?.tabId && it.page?.documentId !== page?.documentId,
    );
  }

  since(mark: number, session: number): ActionRecord[] {
    return this.#actions.filter((record) => record.number > mark && record.session === session);
  }
}
