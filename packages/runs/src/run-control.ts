import { unlessAborted } from '@chaperone/core';

type Holder = 'driver' | 'paused' | 'person';

/** Who has a run's tab: its driver, nobody while it is paused, or the person. */
export class RunControl {
  readonly #watchers = new Set<() => void>();
  #holder: Holder = 'driver';
  #pauses = 0;
  #resumed = Promise.resolve();
  #resume = (): void => {};
  #takeOver = new AbortController();
  #waits = 0;
  #workedMs = 0;
  #workingSince = performance.now();

  /** Calls back whenever the holder changes, until the result is called. */
  watch(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  get holder(): Holder {
    return this.#holder;
  }

  /** How many times the driver has lost control. */
  get pauses(): number {
    return this.#pauses;
  }

  /** Aborts when the person takes over, which ends whatever is reading the page at that moment. */
  get untilTakenOver(): AbortSignal {
    return this.#takeOver.signal;
  }

  /** Lets the step that is under way finish, and holds back the next. */
  pause(): void {
    if (this.#holder === 'driver') this.#handTo('paused');
  }

  /** With `interrupt` off, the step under way is the one that waits for the person. */
  giveToPerson({ interrupt }: { interrupt: boolean }): void {
    this.#handTo('person');
    if (interrupt) this.#takeOver.abort();
  }

  resume(): void {
    if (this.#holder === 'driver') return;
    this.#holder = 'driver';
    if (this.#takeOver.signal.aborted) this.#takeOver = new AbortController();
    this.#resume();
    this.#watchers.forEach((watcher) => watcher());
  }

  async whenDriving(signal?: AbortSignal): Promise<void> {
    while (this.#holder !== 'driver') await unlessAborted(this.#resumed, signal);
  }

  /** Time so far, less what was spent waiting for the person. */
  workedMs(): number {
    return this.#workedMs + (this.#waits > 0 ? 0 : performance.now() - this.#workingSince);
  }

  async offTheClock<T>(waiting: Promise<T>): Promise<T> {
    this.#workedMs = this.workedMs();
    this.#waits++;
    try {
      return await waiting;
    } finally {
      if (--this.#waits === 0) this.#workingSince = performance.now();
    }
  }

  #handTo(holder: Holder): void {
    if (this.#holder === 'driver') {
      this.#pauses++;
      this.#resumed = this.offTheClock(new Promise((resolve) => (this.#resume = resolve)));
    }
    this.#holder = holder;
    this.#watchers.forEach((watcher) => watcher());
  }
}
