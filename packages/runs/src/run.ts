import { randomInt } from 'node:crypto';
import {
  ChaperoneError,
  faultOf,
  GLIDE_MS,
  messageOf,
  vouchFor,
  type EndStatus,
  type Fault,
  type Gate,
  type Masker,
  type Permissions,
  type Safe,
} from '@chaperone/core';
import { createGate, createMasker, linesOf, safe, shorten } from '@chaperone/privacy';
import {
  builtInTools,
  createToolSession,
  type RecordedStep,
  type Tool,
  type ToolSession,
} from '@chaperone/tools';
import { controlledSession } from './controlled-session.ts';
import { PersonWithoutApp } from './person-without-app.ts';
import { RunControl } from './run-control.ts';
import { RunPerson } from './run-person.ts';
import type { RunOutcome, RunParts, RunRequest, RunRules } from './run-request.ts';
import { Timeline } from './timeline.ts';

const TITLE_LENGTH = 120;
const UNMASKABLE_FAILURE = safe`The run failed, and the reason could not be masked for the history.`;

const STAY_ON_THE_PAGE = Object.fromEntries(
  builtInTools
    .filter(({ name, effect }) => effect === 'moves' && name !== 'scroll')
    .map(({ name }) => [name, false]),
);

export function statusAfter(fault: Fault): EndStatus {
  if (fault === 'stopped') return 'stopped';
  return fault === 'needs-person' ? 'needs_person' : 'failed';
}

/** Sorts by time. Its tail is letters, so that no detector takes it for a number of the person's. */
function newRunId(now: string): string {
  const tail = Array.from({ length: 6 }, () => String.fromCharCode(97 + randomInt(26))).join('');
  return `${now.replace(/[-:]/g, '').slice(0, 15).replace('T', '-')}-${tail}`;
}

/** One conversation: its placeholders, gate, permissions, tabs and history, whoever drives it. */
export class Run {
  readonly id: string;
  readonly masker: Masker;
  readonly gate: Gate;
  readonly person: RunPerson;
  readonly permissions: Permissions;
  readonly timeline: Timeline;
  readonly control = new RunControl();
  readonly rules: RunRules;
  /** What a task has done in its own tabs. Raw, and never stored. */
  readonly trail: RecordedStep[] = [];
  /** While set, the run may read its page and scroll it, and no more. */
  readOnly: boolean;
  /** Tools for this run alone. They join each session opened from now on. */
  extraTools: Tool[] = [];
  readonly #parts: RunParts;
  readonly #request: RunRequest;
  readonly #onDrive: () => void;
  readonly #words: string[] = [];
  #stop = new AbortController();
  #session: ToolSession | undefined;
  #tabId: string | undefined;
  #driving: Promise<RunOutcome> | undefined;

  constructor(parts: RunParts, request: RunRequest, rules: RunRules, onDrive: () => void) {
    this.#onDrive = onDrive;
    const startedAt = new Date().toISOString();
    this.id = newRunId(startedAt);
    this.rules = rules;
    this.#parts = parts;
    this.#request = request;
    this.#tabId = request.tabId;
    this.readOnly = request.readOnly ?? false;

    const log = parts.history.logOf(this.id);
    const masker = createMasker({ perceiver: parts.perceiver, settings: () => rules.privacy() });
    const counts = { steps: 0, masked: 0, tokens: 0 };
    const title = safe``;
    this.masker = masker;
    this.timeline = new Timeline({
      summary: { id: this.id, kind: request.kind, title, status: 'running', startedAt, ...counts },
      log,
      masker,
      emit: parts.emit,
    });
    this.gate = createGate({
      masker,
      record: async (entry) => {
        await log.ledger(entry);
        this.timeline.countMasked(entry.masked);
      },
    });
    this.control.watch(() => this.#reportControl());
    const withoutApp =
      request.standIn && new PersonWithoutApp(request.standIn, parts.chrome, masker);
    this.person = new RunPerson(this, parts.queue, withoutApp);
    this.permissions = rules.permissions({
      masker,
      person: request.approver?.(this.person) ?? this.person,
      words: () => this.#words.join('\n'),
      isReadOnly: () => this.readOnly,
    });
  }

  /** Aborts when the run is stopped or its work ends. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  /** Aborts with the run, and with a caller's own signal. */
  signalWith(other: AbortSignal | undefined): AbortSignal {
    return other ? AbortSignal.any([other, this.signal]) : this.signal;
  }

  get isActive(): boolean {
    return this.#driving !== undefined;
  }

  /** The run's tabs and tools. It waits while the run is paused. */
  get session(): ToolSession {
    return (this.#session ??= this.openSession(
      this.#tabId,
      (tools) => this.#request.adaptTools?.(tools, this) ?? tools,
    ));
  }

  /** Further tabs under the same placeholders and permissions. The caller closes it. */
  openSession(handedTab?: string, adaptTools?: (tools: Tool[]) => Tool[]): ToolSession {
    const { settings, chrome, perceiver, observers } = this.#parts;
    const session = createToolSession({
      chrome: this.#request.chrome ?? chrome,
      masker: this.masker,
      perceiver,
      permissions: this.permissions,
      person: this.person,
      switches: () => ({ ...this.rules.switches(), ...(this.readOnly && STAY_ON_THE_PAGE) }),
      trustsText: this.#request.trustsText,
      readOnly: () => this.readOnly || this.rules.mode() === 'read-only',
      extraTools: [...this.#parts.sharedTools(), ...this.extraTools],
      dataFolder: this.#parts.history.home,
      handedTab,
      adaptTools,
      // A client cannot start a new session by itself, so it may open another tab.
      outlivesTab: this.#request.kind === 'mcp',
      watcher: {
        step: this.timeline.stepReporter(),
        write: this.timeline.writeReporter(),
        glideInTabMs: () =>
          settings.current.cursorInTab ? GLIDE_MS[settings.current.cursorSpeed] : 0,
        aim: async (target, signal) => {
          await Promise.all(observers.map((observer) => observer.aim(this.id, target, signal)));
        },
        showsBoxes: () => observers.some((observer) => observer.showsBoxes(this.id)),
        look: (look) => {
          this.timeline.looked(look);
          for (const observer of observers) observer.look(this.id, look);
        },
      },
    });
    return controlledSession(session, this);
  }

  /** Takes in the person's own words, which alone can give authority, and returns them masked. */
  async hear(words: string): Promise<Safe> {
    const text = await this.masker.maskTask(
      words,
      this.#request.startUrl,
      this.isActive ? this.signal : undefined,
    );
    this.#words.push(words);
    this.timeline.add({ type: 'person', text });
    return text;
  }

  /**
   * Does the run's work, or a follow-up, and then lets go of its tabs. Never rejects: a failure is
   * masked and becomes the outcome.
   */
  drive(work: (signal: AbortSignal) => Promise<RunOutcome>): Promise<RunOutcome> {
    if (this.#driving) throw new ChaperoneError('bad-input', 'That run is still under way.');
    this.#stop = new AbortController();
    this.person.unmet = undefined;
    this.#onDrive();
    // The work starts a tick later, so that all of it finds the run active.
    this.#driving = Promise.resolve().then(() => this.#drive(work));
    return this.#driving;
  }

  async takeOver(options = { interrupt: true }): Promise<void> {
    if (!this.isActive) return;
    this.control.giveToPerson(options);
    if (this.#session?.tabId()) await this.#session.bringToFront();
  }

  /** Resolves once the run has ended, let go of its tabs and written its history. */
  async stop(): Promise<void> {
    this.#stop.abort();
    await this.#driving;
    await this.timeline.written;
  }

  async #drive(work: (signal: AbortSignal) => Promise<RunOutcome>): Promise<RunOutcome> {
    const { masker, timeline } = this;
    let outcome: RunOutcome;
    let shown: string | undefined;
    try {
      const { kind, title: written, startUrl } = this.#request;
      // Only the person's titles can hold their data. A client called Claude is nobody to mask.
      const isPersons = kind === 'task' || kind === 'workflow';
      const title = isPersons
        ? await masker.maskTask(written, startUrl, this.signal)
        : vouchFor(written);
      const firstLine = linesOf(title).find((line) => line.trim()) ?? title;
      timeline.update({
        status: 'running',
        title: shorten(firstLine, TITLE_LENGTH),
        readOnly: this.readOnly,
      });
      outcome = await work(this.signal);
    } catch (error) {
      const status = this.signal.aborted ? 'stopped' : statusAfter(faultOf(error));
      const reason = status === 'stopped' ? 'Stopped.' : messageOf(error);
      const answer = status === 'stopped' ? safe`Stopped.` : await this.maskFailure(reason);
      outcome = { status, answer };
      shown = masker.restore(reason);
    }
    this.#stop.abort();
    // Permission to buy or delete does not carry over to a follow-up.
    this.#words.length = 0;
    await this.#letGo();
    this.#driving = undefined;
    this.control.resume();
    timeline.update({ status: outcome.status, takenOver: undefined });
    timeline.add({ type: 'end', ...outcome }, shown);
    await timeline.written;
    return outcome;
  }

  maskFailure(reason: string): Promise<Safe> {
    return this.masker.mask(reason).catch(() => UNMASKABLE_FAILURE);
  }

  async #letGo(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    this.#tabId = session?.tabId() ?? this.#tabId;
    try {
      await session?.close({
        keepTabs: this.#request.keepTabs || this.control.holder === 'person',
      });
    } catch (error) {
      this.timeline.add({ type: 'notice', text: await this.maskFailure(messageOf(error)) });
    }
  }

  #reportControl(): void {
    if (!this.isActive) return;
    const { holder } = this.control;
    const status = holder === 'driver' ? 'running' : 'paused';
    this.timeline.update({ status, takenOver: holder === 'person' });
  }
}
