import {
  ChaperoneError,
  OPTIONAL_KINDS,
  SavedPlaceholder,
  type Masker,
  type PrivacySettings,
} from '@chaperone/core';
import { createMasker } from '@chaperone/privacy';
import { builtInTools, type Tool } from '@chaperone/tools';
import { readJournal, type SavedRun } from './journal.ts';
import { runStateIn } from './run-state.ts';
import { Run } from './run.ts';
import type { RunObserver, RunParts, RunRequest } from './run-request.ts';

// These many ended runs stay in memory, for follow-ups that need no vault, and as many looks of monitors.
const ENDED_RUNS_KEPT = 20;

/** The runs that this engine has in memory. */
export class Runs {
  readonly #parts: RunParts;
  readonly #runs = new Map<string, Run>();

  constructor(parts: RunParts) {
    this.#parts = parts;
  }

  /** The one way to open a run. It shows up, and is stored, once it is driven. */
  async open(request: RunRequest): Promise<Run> {
    await this.#parts.settings.load();
    const rules = await this.#parts.rulesFor(request);
    const run: Run = new Run(this.#parts, request, rules, () => this.#keep(run));
    // A client may list the tools meanwhile. Its first call asks again.
    if (request.kind !== 'mcp') await run.learnOwnValues();
    // Starts the masking process while Chrome and the model are being reached. A failure shows at first use.
    void Promise.allSettled([
      this.#parts.perceiver.findInText([{ text: 'Ready' }], OPTIONAL_KINDS),
    ]);
    return run;
  }

  #keep(run: Run): void {
    this.#runs.delete(run.id);
    const { monitor } = run.timeline.summary;
    const ended = this.all().filter(
      ({ isActive, timeline }) => !isActive && timeline.summary.monitor === monitor,
    );
    for (const { id } of ended.slice(0, -ENDED_RUNS_KEPT)) this.#runs.delete(id);
    this.#runs.set(run.id, run);
  }

  find(id: string): Run | undefined {
    return this.#runs.get(id);
  }

  /** Undefined if the run has no journal. Rejects while the vault is locked. */
  saved(id: string): Promise<SavedRun | undefined> {
    return readJournal(this.#parts.history.journalOf(id), id, this.#parts.vault);
  }

  /** A run from its journal, with its placeholders and rules. `changes` adds to those rules. */
  async reopen(saved: SavedRun, changes: Omit<RunRequest, 'kind' | 'title'>): Promise<Run> {
    const state = runStateIn(saved);
    if (!state)
      throw new ChaperoneError(
        'bad-input',
        'That run was stopped before it began. Start it again.',
      );
    const { summary, options, startUrl } = state;
    // The history may have got further than the journal, and a step's number is used once.
    const { entries } = await this.#parts.history.entries(summary.id);
    const lastStep = entries.findLast((entry) => entry.type === 'step')?.step.number ?? 0;
    const writes = entries.flatMap((entry) => (entry.type === 'write' ? [entry.number] : []));
    const given = Object.entries(changes).filter(([, value]) => value !== undefined);
    const run = await this.open({
      ...options,
      ...Object.fromEntries(given),
      allowSites: [...(options.allowSites ?? []), ...(changes.allowSites ?? [])],
      blockSites: [...(options.blockSites ?? []), ...(changes.blockSites ?? [])],
      kind: summary.kind,
      title: '',
      startUrl,
      saved,
    });
    const { status } = await this.#parts.history.summary(summary.id).catch(() => summary);
    run.timeline.catchUp({ status, steps: Math.max(lastStep, summary.steps) });
    run.approvals.records.countWritesFrom(writes.reduce((most, each) => Math.max(most, each), 0));
    return run;
  }

  /** Drops an ended run from memory, its real values with it. */
  forget(id: string): void {
    if (!this.#runs.get(id)?.isActive) this.#runs.delete(id);
  }

  /** For when the vault is locked. A run that is under way needs them to keep them masked. */
  forgetPasswordsOfEnded(): void {
    for (const run of this.all()) if (!run.isActive) run.masker.forgetPasswords();
  }

  get(id: string): Run {
    const run = this.#runs.get(id);
    if (run) return run;
    throw new ChaperoneError(
      'bad-input',
      'That run is over, and its real values are no longer in memory. Start a new task.',
    );
  }

  /** Oldest first. */
  all(): Run[] {
    return [...this.#runs.values()];
  }

  /** Every tool that the dispatcher of a run has, connectors aside. */
  tools(): Tool[] {
    return [...builtInTools, ...this.#parts.sharedTools()];
  }

  /** A masker that belongs to no run, and forgets what it learns. */
  scratchMasker(privacy: PrivacySettings, saved?: SavedRun): Masker {
    return createMasker({
      perceiver: this.#parts.perceiver,
      settings: () => privacy,
      saved: saved?.list('values', SavedPlaceholder),
    });
  }

  observe(observer: RunObserver): void {
    this.#parts.observers.push(observer);
  }

  async stopAll(): Promise<void> {
    await Promise.all(this.all().map((run) => run.stop()));
  }
}
