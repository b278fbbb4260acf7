import path from 'node:path';
import {
  oneAtATime,
  type LedgerEntry,
  type RunSummary,
  type Safe,
  type Screenshot,
  type TimelineEntry,
} from '@chaperone/core';
import { namesIn, writeAtomically } from '../files.ts';
import { LedgerPacker } from './ledger-format.ts';
import { appendLine } from './lines-file.ts';

/** Writes one run's folder, in the order asked. Everything that it takes is masked. */
export class RunLog {
  readonly #folder: string;
  readonly #packer = new LedgerPacker();
  readonly #inTurn = oneAtATime();

  constructor(folder: string) {
    this.#folder = folder;
  }

  summary(run: RunSummary): Promise<void> {
    const content = `${JSON.stringify({ version: 1, pid: process.pid, run })}\n`;
    return this.#inTurn(() => writeAtomically(this.#file('run.json'), content));
  }

  entry(entry: TimelineEntry): Promise<void> {
    const line = JSON.stringify({ version: 1, time: new Date().toISOString(), ...entry });
    return this.#inTurn(() => appendLine(this.#file('events.jsonl'), line));
  }

  ledger(entry: LedgerEntry): Promise<void> {
    return this.#inTurn(async () => {
      try {
        await appendLine(this.#file('ledger.jsonl'), JSON.stringify(this.#packer.pack(entry)));
      } catch (error) {
        this.#packer.forgetPieces();
        throw error;
      }
    });
  }

  /** The ledger refers to the file, so a second screenshot after the same step gets a name of its own. */
  screenshot(afterStep: number, { base64 }: Safe<Screenshot>): Promise<void> {
    return this.#inTurn(async () => {
      const taken = new Set(await namesIn(this.#folder));
      let name = `step-${afterStep}.jpg`;
      for (let take = 2; taken.has(name); take++) name = `step-${afterStep}.${take}.jpg`;
      await writeAtomically(this.#file(name), Buffer.from(base64, 'base64'));
      this.#packer.noteImage(base64, name);
    });
  }

  #file(name: string): string {
    return path.join(this.#folder, name);
  }
}
