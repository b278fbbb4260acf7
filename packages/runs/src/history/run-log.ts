import { appendFile, mkdir } from 'node:fs/promises';
import path from 'node:path';
import {
  oneAtATime,
  type LedgerEntry,
  type RunSummary,
  type Safe,
  type Screenshot,
  type TimelineEntry,
} from '@chaperone/core';
import { cannotWrite, PRIVATE_FILE, PRIVATE_FOLDER, writeAtomically } from '../files.ts';

/** Writes one run's folder, in the order asked. Everything that it takes is masked. */
export class RunLog {
  readonly #folder: string;
  readonly #inTurn = oneAtATime();

  constructor(folder: string) {
    this.#folder = folder;
  }

  summary(run: RunSummary): Promise<void> {
    const content = `${JSON.stringify({ version: 1, pid: process.pid, run })}\n`;
    return this.#inTurn(() => writeAtomically(path.join(this.#folder, 'run.json'), content));
  }

  entry(entry: TimelineEntry): Promise<void> {
    return this.#append('events.jsonl', { version: 1, time: new Date().toISOString(), ...entry });
  }

  ledger(entry: LedgerEntry): Promise<void> {
    return this.#append('ledger.jsonl', entry);
  }

  screenshot(afterStep: number, { base64 }: Safe<Screenshot>): Promise<void> {
    const file = path.join(this.#folder, `step-${afterStep}.jpg`);
    return this.#inTurn(() => writeAtomically(file, Buffer.from(base64, 'base64')));
  }

  #append(name: string, record: object): Promise<void> {
    const file = path.join(this.#folder, name);
    const line = `${JSON.stringify(record)}\n`;
    return this.#inTurn(async () => {
      try {
        await mkdir(this.#folder, { recursive: true, mode: PRIVATE_FOLDER });
        await appendFile(file, line, { mode: PRIVATE_FILE });
      } catch (error) {
        throw cannotWrite(file, error);
      }
    });
  }
}
