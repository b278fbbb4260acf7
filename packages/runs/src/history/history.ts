import { open, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import {
  ChaperoneError,
  hasCode,
  isUnderWay,
  messageOf,
  type LedgerEntry,
  type RunSummary,
  type TimelineEntry,
} from '@chaperone/core';
import { z } from 'zod';
import { namesIn, readTextIfPresent } from '../files.ts';
import { RunLog } from './run-log.ts';

const FILES_AT_A_TIME = 32;
const RUN_ID = /^\d{8}-\d{6}-[a-z]{6}$/;

export type StoredEntry = TimelineEntry & { version: 1; time: string };

const SummaryFile = z.object({
  version: z.literal(1),
  /** The process that wrote it. */
  pid: z.int(),
  run: z.looseObject({
    id: z.string(),
    title: z.string(),
    status: z.string(),
    startedAt: z.string(),
  }),
});
const Line = z.looseObject({ version: z.literal(1), time: z.string() });

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    if (hasCode(error, 'ESRCH', 'EPERM')) return false;
    throw error;
  }
}

/** A line that cannot be read, such as the last of a run that was killed, goes to `onProblem`. */
async function* recordsOf<T>(
  file: string,
  onProblem: (problem: string) => void,
): AsyncGenerator<T> {
  if (!(await namesIn(path.dirname(file))).includes(path.basename(file))) return;
  const handle = await open(file);
  let number = 0;
  try {
    for await (const line of handle.readLines()) {
      number++;
      try {
        if (line.trim()) yield Line.parse(JSON.parse(line.trim())) as T;
      } catch (error) {
        if (!(error instanceof SyntaxError || error instanceof z.ZodError)) throw error;
        onProblem(`Line ${number} of ${file} cannot be read.`);
      }
    }
  } finally {
    await handle.close();
  }
}

function lastStateOfEachStep(entries: StoredEntry[]): StoredEntry[] {
  const keyed = entries.map((entry, at) => {
    const key = entry.type === 'step' ? `step ${entry.step.number}` : at;
    return [key, entry] as const;
  });
  return [...new Map(keyed).values()];
}

/** The `runs` folder. */
export class History {
  readonly #folder: string;

  constructor(home: string) {
    this.#folder = path.join(home, 'runs');
  }

  logOf(id: string): RunLog {
    return new RunLog(this.#folderOf(id));
  }

  /** Newest first. */
  async list(): Promise<{ runs: RunSummary[]; problems: string[] }> {
    const ids = (await namesIn(this.#folder)).filter((name) => RUN_ID.test(name));
    const runs: RunSummary[] = [];
    const problems: string[] = [];
    for (let from = 0; from < ids.length; from += FILES_AT_A_TIME) {
      const reading = ids.slice(from, from + FILES_AT_A_TIME).map((id) => this.summary(id));
      for (const read of await Promise.allSettled(reading)) {
        if (read.status === 'fulfilled') runs.push(read.value);
        else problems.push(messageOf(read.reason));
      }
    }
    return { runs: runs.sort((a, b) => b.startedAt.localeCompare(a.startedAt)), problems };
  }

  /** A step stands once, where it began, in its last state. What cannot be read stays on disk. */
  async entries(id: string): Promise<{ entries: StoredEntry[]; problems: string[] }> {
    const entries: StoredEntry[] = [];
    const problems: string[] = [];
    const file = path.join(this.#folderOf(id), 'events.jsonl');
    for await (const entry of recordsOf<StoredEntry>(file, (problem) => problems.push(problem))) {
      entries.push(entry);
    }
    return { entries: lastStateOfEachStep(entries), problems };
  }

  ledger(id: string, onProblem: (problem: string) => void = () => {}): AsyncGenerator<LedgerEntry> {
    return recordsOf(path.join(this.#folderOf(id), 'ledger.jsonl'), onProblem);
  }

  /** The numbers of the steps after which a masked screenshot was taken. */
  async screenshots(id: string): Promise<number[]> {
    return (await namesIn(this.#folderOf(id)))
      .flatMap((name) => /^step-(\d+)\.jpg$/.exec(name)?.[1] ?? [])
      .map(Number)
      .sort((a, b) => a - b);
  }

  screenshot(id: string, afterStep: number): Promise<Buffer> {
    return readFile(path.join(this.#folderOf(id), `step-${afterStep}.jpg`));
  }

  remove(id: string): Promise<void> {
    return rm(this.#folderOf(id), { recursive: true, force: true });
  }

  #folderOf(id: string): string {
    if (!RUN_ID.test(id)) throw new ChaperoneError('bad-input', 'That is not the id of a run.');
    return path.join(this.#folder, id);
  }

  async summary(id: string): Promise<RunSummary> {
    const file = path.join(this.#folderOf(id), 'run.json');
    try {
      const { pid, run } = SummaryFile.parse(JSON.parse((await readTextIfPresent(file)) ?? ''));
      const cutShort = isUnderWay(run) && !isAlive(pid);
      return { ...run, ...(cutShort && { status: 'interrupted' }) } as unknown as RunSummary;
    } catch (error) {
      const problem = `${file} is missing, damaged or from a newer version, so its run is not shown.`;
      throw new ChaperoneError('failed', problem, { cause: error });
    }
  }
}
