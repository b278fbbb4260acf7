import { ChaperoneError, type Masker, type PrivacySettings } from '@chaperone/core';
import { createMasker } from '@chaperone/privacy';
import { builtInTools, type Tool } from '@chaperone/tools';
import { Run } from './run.ts';
import type { RunObserver, RunParts, RunRequest } from './run-request.ts';

// A run's real values live only in memory. These many ended runs keep theirs, for follow-ups.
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
    // Starts the masking process while Chrome and the model are being reached. A failure shows at first use.
    void Promise.allSettled([this.#parts.perceiver.findInText([{ text: 'Ready' }], [])]);
    return run;
  }

  #keep(run: Run): void {
    this.#runs.delete(run.id);
    const ended = this.all().filter((other) => !other.isActive);
    for (const { id } of ended.slice(0, -ENDED_RUNS_KEPT)) this.#runs.delete(id);
    this.#runs.set(run.id, run);
  }

  find(id: string): Run | undefined {
    return this.#runs.get(id);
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
  scratchMasker(privacy: PrivacySettings): Masker {
    return createMasker({ perceiver: this.#parts.perceiver, settings: () => privacy });
  }

  observe(observer: RunObserver): void {
    this.#parts.observers.push(observer);
  }

  async stopAll(): Promise<void> {
    await Promise.all(this.all().map((run) => run.stop()));
  }
}
