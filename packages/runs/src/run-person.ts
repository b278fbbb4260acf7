import {
  ChaperoneError,
  type ApprovalAnswer,
  type ApprovalRequest,
  type Approver,
  type Masker,
  type PendingQuestion,
  type Person,
  type Safe,
} from '@chaperone/core';
import { safe } from '@chaperone/privacy';
import type { ApprovalQueue, QuestionAnswer } from './approval-queue.ts';
import type { RunControl } from './run-control.ts';
import type { Timeline } from './timeline.ts';

const OUTCOMES = {
  approve: 'Approved',
  deny: 'Denied',
  'take-over': 'Taken over',
  nobody: 'Nobody approved',
} as const;

interface RunInHand {
  id: string;
  masker: Masker;
  timeline: Timeline;
  control: RunControl;
  signalWith(other: AbortSignal | undefined): AbortSignal;
  takeOver(options: { interrupt: boolean }): Promise<void>;
}

/** The person, as one run reaches them. */
export class RunPerson implements Person {
  /** What they were last asked for and did not give, unless they have said yes to something since. */
  unmet: string | undefined;
  readonly #run: RunInHand;
  readonly #queue: ApprovalQueue;
  readonly #standIn: Approver | undefined;

  /** `standIn` is asked for approvals when nobody attends the approval queue. */
  constructor(run: RunInHand, queue: ApprovalQueue, standIn: Approver | undefined) {
    this.#run = run;
    this.#queue = queue;
    this.#standIn = queue.attended ? undefined : standIn;
  }

  async approve(request: ApprovalRequest, signal?: AbortSignal): Promise<ApprovalAnswer> {
    const { id: runId, timeline, control } = this.#run;
    const stop = this.#run.signalWith(signal);
    const answer = await control.offTheClock(
      this.#standIn?.approve({ ...request, values: [] }, stop) ??
        this.#queue.approve({ ...request, runId }, stop),
    );
    const outcome = safe`${OUTCOMES[answer.decision]}: ${request.title}`;
    timeline.notice(outcome);
    this.unmet = ['deny', 'nobody'].includes(answer.decision) ? outcome : undefined;
    if (answer.decision === 'take-over') await this.#run.takeOver({ interrupt: false });
    return answer;
  }

  async ask(question: Safe, signal?: AbortSignal): Promise<string> {
    return (await this.#question('question', question, signal)).text ?? '';
  }

  async handOver(message: Safe, signal?: AbortSignal): Promise<void> {
    if (this.#queue.attended) await this.#run.takeOver({ interrupt: false });
    try {
      await this.#question('hand-over', message, signal);
    } finally {
      this.#run.control.resume();
    }
  }

  async show(text: Safe): Promise<void> {
    if (!this.#queue.attended) {
      throw new ChaperoneError(
        'needs-person',
        'The Chaperone app is not running, so there is nowhere to show this. Ask the person to open it.',
      );
    }
    this.#run.timeline.add({ type: 'notice', text, forPerson: true });
  }

  async chooseFiles({ purpose }: { purpose: Safe }, signal?: AbortSignal): Promise<string[]> {
    return (await this.#question('files', purpose, signal)).files ?? [];
  }

  async #question(
    kind: PendingQuestion['kind'],
    text: Safe,
    signal?: AbortSignal,
  ): Promise<QuestionAnswer> {
    const { id: runId, masker, control } = this.#run;
    if (!this.#queue.attended) this.unmet = `Nobody could be asked: ${text}`;
    const question = { runId, kind, text: masker.restore(text) };
    return control.offTheClock(this.#queue.ask(question, this.#run.signalWith(signal)));
  }
}
