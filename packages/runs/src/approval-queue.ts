import { randomUUID } from 'node:crypto';
import {
  ChaperoneError,
  faultOf,
  unlessAborted,
  withDeadline,
  type ApprovalAnswer,
  type PendingApproval,
  type PendingQuestion,
  type RunEvent,
} from '@chaperone/core';

export interface QuestionAnswer {
  text?: string | undefined;
  files?: string[] | undefined;
}

class Queue<Item extends { id: string }, Answer> {
  readonly #waiting = new Map<string, { item: Item; resolve: (answer: Answer) => void }>();
  readonly #onChange: (items: Item[]) => void;

  constructor(onChange: (items: Item[]) => void) {
    this.#onChange = onChange;
  }

  items(): Item[] {
    return [...this.#waiting.values()].map(({ item }) => item);
  }

  /** The item stays in the queue for as long as `wait` waits for its answer. */
  async hold(item: Item, wait: (answer: Promise<Answer>) => Promise<Answer>): Promise<Answer> {
    const answer = new Promise<Answer>((resolve) => this.#waiting.set(item.id, { item, resolve }));
    this.#onChange(this.items());
    try {
      return await wait(answer);
    } finally {
      this.#waiting.delete(item.id);
      this.#onChange(this.items());
    }
  }

  answer(id: string, answer: Answer): void {
    const waiting = this.#waiting.get(id);
    if (!waiting) {
      throw new ChaperoneError(
        'bad-input',
        'That request has been answered already, or has lapsed.',
      );
    }
    waiting.resolve(answer);
  }
}

/** Where approvals and questions wait for the person. */
export class ApprovalQueue {
  readonly approvals: Queue<PendingApproval, ApprovalAnswer>;
  readonly questions: Queue<PendingQuestion, QuestionAnswer>;
  /** Whether there is anybody to ask. */
  readonly attended: boolean;
  readonly #approvalSeconds: () => number;

  constructor(options: {
    attended: boolean;
    approvalSeconds: () => number;
    emit: (event: RunEvent) => void;
  }) {
    this.attended = options.attended;
    this.#approvalSeconds = options.approvalSeconds;
    this.approvals = new Queue((approvals) =>
      options.emit({ type: 'approvals.changed', approvals }),
    );
    this.questions = new Queue((questions) =>
      options.emit({ type: 'questions.changed', questions }),
    );
  }

  async approve(
    request: Omit<PendingApproval, 'id'>,
    signal: AbortSignal,
  ): Promise<ApprovalAnswer> {
    if (!this.attended) return { decision: 'nobody' };
    const deadline = { label: 'The approval', ms: this.#approvalSeconds() * 1000, signal };
    try {
      return await this.approvals.hold({ ...request, id: randomUUID() }, (answer) =>
        withDeadline(answer, deadline),
      );
    } catch (error) {
      if (faultOf(error) === 'timeout') return { decision: 'nobody' };
      throw error;
    }
  }

  /** A note changes the person's orders, so the cards that came before it are answered no. */
  withdrawCardsOf(runId: string): void {
    const cards = this.approvals.items().filter((card) => card.runId === runId);
    for (const { id } of cards) this.approvals.answer(id, { decision: 'withdrawn' });
  }

  async ask(question: Omit<PendingQuestion, 'id'>, signal: AbortSignal): Promise<QuestionAnswer> {
    if (!this.attended) {
      throw new ChaperoneError(
        'needs-person',
        'This needs the person, and nobody is there to ask. Run it in the app or on a terminal.',
      );
    }
    return this.questions.hold({ ...question, id: randomUUID() }, (answer) =>
      unlessAborted(answer, signal),
    );
  }
}
