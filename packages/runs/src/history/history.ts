import { readFile, rm, stat } from 'node:fs/promises';
import { uptime } from 'node:os';
import path from 'node:path';
import {
  ChaperoneError,
  hasCode,
  isUnderWay,
  messageOf,
  parseJson,
  vouchFor,
  type LedgerHeading,
  type Safe,
  type RunSummary,
  type TimelineEntry,
} from '@chaperone/core';
import { z } from 'zod';
import { namesIn, readTextIfPresent, writeAtomically } from '../files.ts';
import { LedgerLine, LedgerUnpacker } from './ledger-format.ts';
import { linesIn } from './lines-file.ts';
import { RunLog } from './run-log.ts';

const FILES_AT_A_TIME = 32;
const BOOT_SLACK_SECONDS = 5;
const RUN_ID = /^\d{8}-\d{6}-[a-z]{6}$/;

export type StoredEntry = TimelineEntry & { version: 1; time: string };

interface StoredRun {
  summary: RunSummary;
  /** This process was the last to write it. */
  isOwn: boolean;
}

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

/** After a restart of the computer, another program may have the same process id. */
async function isFromThisBoot(file: string): Promise<boolean> {
  return (await stat(file)).mtimeMs > Date.now() - (uptime() + BOOT_SLACK_SECONDS) * 1000;
}

/** A line that cannot be read, such as the last of a run that was killed, goes to `onProblem`. */
async function* recordsOf<Shape extends z.ZodType>(
  file: string,
  shape: Shape,
  onProblem: (problem: string) => void = () => {},
): AsyncGenerator<z.output<Shape>> {
  for await (const { line, number } of linesIn(file)) {
    const record = shape.safeParse(parseJson(line));
    if (record.success) yield record.data;
    else onProblem(`Line ${number} of ${file} cannot be read.`);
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
  /** The data folder that it is in. */
  readonly home: string;
  readonly #folder: string;

  constructor(home: string) {
    this.home = home;
    this.#folder = path.join(home, 'runs');
  }

  logOf(id: string): RunLog {
    return new RunLog(this.#folderOf(id));
  }

  journalOf(id: string): string {
    return path.join(this.#folderOf(id), 'journal.jsonl');
  }

  /**
   * Keeps other processes from taking a run up while `start` does. It gets what `run.json` says, if that
   * is there, and has to resolve only once that file says that the run is under way.
   */
  async takingUp<T>(id: string, start: (stored: StoredRun | undefined) => Promise<T>): Promise<T> {
    const folder = this.#folderOf(id);
    if (!(await namesIn(this.#folder)).includes(id)) {
      throw new ChaperoneError(
        'bad-input',
        `There is no run ${id}. Give the name of a folder in ${this.#folder}.`,
      );
    }
    const own = `claim-${process.pid}`;
    await writeAtomically(path.join(folder, own), '');
    try {
      const others = (await namesIn(folder)).filter(
        (name) => /^claim-\d+$/.test(name) && name !== own,
      );
      const stored = await this.#stored(id).catch(() => undefined);
      const isClaimed = others.some((name) => isAlive(Number(name.slice('claim-'.length))));
      if (isClaimed || (stored && !stored.isOwn && isUnderWay(stored.summary))) {
        throw new ChaperoneError(
          'bad-input',
          'That run is still under way in another Chaperone. Stop it there first.',
        );
      }
      return await start(stored);
    } finally {
      await rm(path.join(folder, own), { force: true });
    }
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
    for await (const entry of recordsOf(file, Line, (problem) => problems.push(problem))) {
      entries.push(entry as StoredEntry);
    }
    return { entries: lastStateOfEachStep(entries), problems };
  }

  /** `body` rebuilds what was sent. Call it before taking the next entry. */
  async *ledger(id: string): AsyncGenerator<LedgerHeading & { body: () => Promise<Safe> }> {
    const folder = this.#folderOf(id);
    const unpacker = new LedgerUnpacker((name) => readFile(path.join(folder, name)));
    for await (const line of recordsOf(path.join(folder, 'ledger.jsonl'), LedgerLine)) {
      unpacker.learn(line);
      const { time, recipient, url, masked } = line as unknown as LedgerHeading;
      const bytes = line.version === 1 ? Buffer.byteLength(line.body) : line.bytes;
      const body = async (): Promise<Safe> => vouchFor(await unpacker.bodyOf(line));
      yield { time, recipient, url, masked, bytes, body };
    }
  }

  /** The numbers of the steps after which a masked screenshot was taken. */
  async screenshots(id: string): Promise<number[]> {
    return [...new Set((await this.#screenshotsOf(id)).map(({ step }) => step))];
  }

  /** The last that was taken after that step. */
  async screenshot(id: string, afterStep: number): Promise<Buffer> {
    const last = (await this.#screenshotsOf(id)).findLast(({ step }) => step === afterStep);
    if (!last) throw new ChaperoneError('bad-input', 'No screenshot was taken after that step.');
    return readFile(path.join(this.#folderOf(id), last.name));
  }

  async #screenshotsOf(id: string): Promise<{ name: string; step: number; take: number }[]> {
    return (await namesIn(this.#folderOf(id)))
      .flatMap((name) => {
        const [, step, take = 1] = /^step-(\d+)(?:\.(\d+))?\.jpg$/.exec(name) ?? [];
        return step ? [{ name, step: Number(step), take: Number(take) }] : [];
      })
      .sort((a, b) => a.step - b.step || a.take - b.take);
  }

  remove(id: string): Promise<void> {
    return rm(this.#folderOf(id), { recursive: true, force: true });
  }

  #folderOf(id: string): string {
    if (!RUN_ID.test(id))
      throw new ChaperoneError(
        'bad-input',
        'That is not the id of a run. Give the name of its folder under runs.',
      );
    return path.join(this.#folder, id);
  }

  async summary(id: string): Promise<RunSummary> {
    return (await this.#stored(id)).summary;
  }

  async #stored(id: string): Promise<StoredRun> {
    const file = path.join(this.#folderOf(id), 'run.json');
    try {
      const { pid, run } = SummaryFile.parse(JSON.parse((await readTextIfPresent(file)) ?? ''));
      const cutShort = isUnderWay(run) && !(isAlive(pid) && (await isFromThisBoot(file)));
      const summary = {
        ...run,
        ...(cutShort && { status: 'interrupted' }),
      } as unknown as RunSummary;
      return { summary, isOwn: pid === process.pid };
    } catch (error) {
      const problem = `${file} is missing, damaged or from a newer version, so its run is not shown.`;
      throw new ChaperoneError('failed', problem, { cause: error });
    }
  }
}
