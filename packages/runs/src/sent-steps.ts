import {
  ChaperoneError,
  type Action,
  type Approver,
  type Change,
  type ElementFacts,
  type PageRequest,
  type Safe,
} from '@chaperone/core';
import { safe } from '@chaperone/privacy';
import { digestOf, requestDigest } from './request-digest.ts';

/** An action on a page, as far as it takes to know it again. It holds digests, and no text but the summary. */
export interface SentStep {
  summary: Safe;
  target: string;
  how: 'enter-key' | 'activates' | 'other';
  /** What was entered since the page last sent something. */
  typed: string[];
  /** A masked value is among that. */
  typedMasked: boolean;
  /** The requests that it let go and that may change something. */
  requests: string[];
  /** One of them is a purchase. */
  buys?: boolean;
  /** Its call came to an end, and was not cut off. */
  settled: boolean;
  /** No later action has been taken in its tab. */
  isLast: boolean;
}

const placeOf = (element: ElementFacts | undefined): unknown =>
  element && [element.role, element.name, element.frameUrl, element.surroundings];

function describe(action: Action): Pick<SentStep, 'target' | 'how' | 'typed'> | undefined {
  const of = (
    how: SentStep['how'],
    target: unknown,
    typed: string[] = [],
  ): ReturnType<typeof describe> => ({
    how,
    target: digestOf(action.kind, target),
    typed,
  });
  switch (action.kind) {
    case 'read':
    case 'move':
      return undefined;
    case 'navigate':
      return of('other', action.url);
    case 'enter':
      return of(
        'other',
        action.entries.map(({ element }) => placeOf(element)),
        action.entries.map(({ element, text }) => digestOf(element.name, text)),
      );
    case 'press':
      return of(action.key.endsWith('Enter') ? 'enter-key' : 'other', [
        action.key,
        placeOf(action.element),
      ]);
    case 'dialog':
      return of('activates', action.message);
    case 'protected':
      return of('activates', [action.summary, action.url]);
    default:
      return of('activates', placeOf(action.element));
  }
}

/** A step that was cut off, or whose page had not sent yet, may have sent what was never recorded. */
function isInDoubt({ isLast, settled, requests }: SentStep): boolean {
  return isLast && (!settled || requests.length === 0);
}

function repeats(now: SentStep, earlier: SentStep): boolean {
  // Enter submits the form that a click would.
  const ways = [now.how, earlier.how];
  const isSameWay =
    now.target === earlier.target || (ways.includes('enter-key') && !ways.includes('other'));
  return (
    isInDoubt(earlier) && isSameWay && now.typed.every((entry) => earlier.typed.includes(entry))
  );
}

/** Rejects unless the person agrees to do again what may have happened already. No yes given ahead covers this. */
export async function askToRepeat(
  person: Approver,
  what: Safe,
  signal?: AbortSignal,
): Promise<void> {
  const reason = safe`It may already have bought or sent something. Check on the site first.`;
  const card = { title: safe`Repeat ${what}`, reasons: [reason], site: '', values: [] };
  const answer = await person.approve({ ...card, kind: 'action', classes: ['replay'] }, signal);
  if (answer.decision === 'approve') return;
  throw new ChaperoneError('needs-person', `Not repeated without a yes: ${what}. ${reason}`);
}

/** What one session of tabs tells its run's `SentSteps`. */
export interface SendWatch {
  /** The call under way. */
  summary: Safe;
  /** Resolves once the action is in the journal. */
  beforeAction(action: Action, signal?: AbortSignal): Promise<void>;
  /** For a request that may change something. Resolves once it is in the journal, and may leave. */
  beforeWrite(request: PageRequest, change: Change, signal?: AbortSignal): Promise<void>;
  /** Whether the site may have got the call that has just ended. */
  endCall(how: { wasCutOff: boolean }): boolean;
}

/** What a run may have sent, so that it says so when it is cut off, and repeats none of it unasked. */
export class SentSteps {
  readonly #person: Approver;
  readonly #writeJournal: () => Promise<void>;
  readonly #written = new Set<string>();
  #steps: SentStep[] = [];
  /** From before the run was stopped or cut off. */
  #earlier: SentStep[];

  constructor(person: Approver, writeJournal: () => Promise<void>, saved: SentStep[] = []) {
    this.#person = person;
    this.#writeJournal = writeJournal;
    this.#earlier = saved;
  }

  save(): SentStep[] {
    return [...this.#earlier, ...this.#steps];
  }

  /** The run goes on. If its last request had got to its end, doing the same again is a new request. */
  begin({ afterFinish }: { afterFinish: boolean }): void {
    this.#earlier = afterFinish ? [] : this.save();
    this.#steps = [];
  }

  /** Whether a page at this address may be the answer to a write, so that opening it is not harmless. */
  wroteTo(address: string): boolean {
    return this.#written.has(address);
  }

  /** Whether a page may hold masked values that were entered and not sent. */
  leftMaskedValues(): boolean {
    return this.save().some(
      (step) => step.isLast && step.typedMasked && step.requests.length === 0,
    );
  }

  /** The last step in each tab, if the site may have got it. */
  lastSent(): Safe[] {
    return this.#summariesOf(this.#steps, (step) => step.requests.length > 0 || !step.settled);
  }

  /** The steps that were under way when the run was stopped or cut off. */
  cutOffEarlier(): Safe[] {
    return this.#summariesOf(this.#earlier, (step) => !step.settled);
  }

  watchSession(): SendWatch {
    let last: SentStep | undefined;
    let inCall: SentStep[] = [];
    let typed: string[] = [];
    let typedMasked = false;
    const watch: SendWatch = {
      summary: safe``,
      beforeAction: async (action, signal) => {
        const described = describe(action);
        if (!described) return;
        typedMasked ||=
          action.kind === 'enter' && action.entries.some(({ values }) => values.length > 0);
        typed = [...new Set([...typed, ...described.typed])];
        const step = {
          ...described,
          summary: watch.summary,
          typed,
          typedMasked,
          requests: [],
          settled: false,
          isLast: true,
        };
        // A connector's call is no request of the page's, so nothing would hold it later.
        const sendsByItself = action.kind === 'protected' && action.classes.includes('send');
        if (sendsByItself) await this.#askIfRepeated(step, step.target, signal);
        this.#replace(last, step);
        last = step;
        if (sendsByItself) last.requests.push(step.target);
        inCall.push(step);
        await this.#writeJournal();
      },
      beforeWrite: async (request, { classes }, signal) => {
        const [step, digest] = [last, requestDigest(request)];
        this.#written.add(request.url);
        if (!step) return;
        await this.#askIfRepeated(step, digest, signal);
        step.requests.push(digest);
        step.buys ||= classes.includes('buy');
        typed = [];
        typedMasked = false;
        await this.#writeJournal();
      },
      endCall: ({ wasCutOff }) => {
        const steps = inCall;
        inCall = [];
        for (const step of steps) step.settled = !wasCutOff;
        return steps.some(
          (step) => step.requests.length > 0 || (wasCutOff && step.how !== 'other'),
        );
      },
    };
    return watch;
  }

  #summariesOf(steps: SentStep[], wanted: (step: SentStep) => boolean): Safe[] {
    const maySend = ({ how, requests }: SentStep): boolean =>
      how !== 'other' || requests.length > 0;
    return steps
      .filter((step) => step.isLast && maySend(step) && wanted(step))
      .map(({ summary }) => summary);
  }

  #replace(last: SentStep | undefined, next: SentStep): void {
    if (last) last.isLast = false;
    this.#steps = [
      ...this.#steps.filter((step) => step !== last || step.requests.length > 0),
      next,
    ];
  }

  async #askIfRepeated(
    step: SentStep,
    digest: string,
    signal: AbortSignal | undefined,
  ): Promise<void> {
    const repeated = this.#earlier.filter(
      (earlier) => earlier.requests.includes(digest) || repeats(step, earlier),
    );
    if (!repeated[0]) return;
    await askToRepeat(this.#person, safe`the step: ${repeated[0].summary}`, signal);
    this.#earlier = this.#earlier.filter((earlier) => !repeated.includes(earlier));
  }
}
