import { restoredForCard } from '@chaperone/approvals';
import {
  ChaperoneError,
  withoutRealValues,
  type ApprovalAnswer,
  type ApprovalRequest,
  type Approver,
  type Masker,
  type PendingQuestion,
  type Safe,
} from '@chaperone/core';
import { safe, type SessionOptions } from '@chaperone/tools';
import type { QuestionAnswer } from './approval-queue.ts';

/** Whoever reaches the person when no app is running, such as an MCP client. It gets no real values. */
export interface StandIn {
  /** `showValues` opens the card with its real values in a tab that no run can read. */
  approve(
    request: ApprovalRequest,
    signal?: AbortSignal,
    showValues?: () => Promise<void>,
  ): Promise<ApprovalAnswer>;
  /**
   * Puts a question with at most one text field. Resolves with what was entered, or with undefined
   * if it could not be put. Rejects if the person refused.
   */
  ask(
    message: Safe,
    field: 'answer' | 'path' | undefined,
    signal: AbortSignal,
  ): Promise<string | undefined>;
}

const FORMS = {
  question: { title: 'A question for you', wants: 'answer', field: 'answer' },
  files: { title: 'Choose a file', wants: 'file', field: 'path' },
  'hand-over': { title: 'The tab is yours', wants: 'done', field: undefined },
} as const;

const NEVER = new Promise<never>(() => {});

/** Real values are shown in a tab of the person's own Chrome. The stand-in gets only placeholders. */
export class PersonWithoutApp {
  readonly #standIn: StandIn;
  readonly #chrome: SessionOptions['chrome'];
  readonly #masker: Masker;

  constructor(standIn: StandIn, chrome: SessionOptions['chrome'], masker: Masker) {
    this.#standIn = standIn;
    this.#chrome = chrome;
    this.#masker = masker;
  }

  approve: Approver['approve'] = async (request, signal) => {
    const showValues = async (): Promise<void> => {
      const lines = request.values.map(({ placeholder, field, was, value }) => {
        const before = was === undefined ? '' : `${was || '(empty)'} → `;
        return `${field || placeholder}${request.needsValues ? ' is' : ''}: ${before}${value || '(empty)'}`;
      });
      const restored = (text: string): string => restoredForCard(this.#masker, text);
      const items = request.items?.map((item, at) => `${at + 1}. ${restored(item)}`) ?? [];
      // A card that asks to unmask a value is about its placeholder.
      const title = request.needsValues ? request.title : restored(request.title);
      const parts = [
        `${title}?`,
        lines.join('\n'),
        items.join('\n'),
        'Answer where you talk to the model.',
      ];
      const text = parts.filter(Boolean).join('\n\n');
      await (await this.#chrome()).showNote({ title: 'Before you answer', text });
    };
    if (request.needsValues) await showValues();
    return this.#standIn.approve(
      withoutRealValues(request),
      signal,
      request.needsValues ? undefined : showValues,
    );
  };

  async show(text: Safe): Promise<void> {
    const note = { title: 'A message for you', text: this.#masker.restore(text) };
    await (await this.#chrome()).showNote(note);
  }

  /** Asks in both places. The first answer counts, and takes the other question away. */
  async ask(
    { kind, text, multiple }: { kind: PendingQuestion['kind']; text: Safe; multiple?: boolean },
    stop: AbortSignal,
  ): Promise<QuestionAnswer> {
    const { title, wants, field } = FORMS[kind];
    const answered = new AbortController();
    const signal = AbortSignal.any([stop, answered.signal]);
    const inChrome = async (): Promise<QuestionAnswer> => {
      const note = {
        title,
        text: this.#masker.restore(text),
        wants: multiple ? ('files' as const) : wants,
      };
      return (await this.#chrome()).showNote(note, signal);
    };
    const throughStandIn = async (): Promise<QuestionAnswer> => {
      const hint = field
        ? safe`Answer here or, to keep it from this app, in the tab that Chaperone opened in Chrome.`
        : safe`Accept when you have finished in Chrome.`;
      const given = await this.#standIn.ask(safe`${title}: ${text}\n${hint}`, field, signal);
      if (given === undefined || (field && !given.trim())) return NEVER;
      return field === 'path' ? { files: [given.trim()] } : { text: given };
    };
    try {
      return await Promise.race([inChrome(), throughStandIn()]);
    } catch (error) {
      if (!(error instanceof ChaperoneError) || error.fault !== 'timeout') throw error;
      throw new ChaperoneError('needs-person', 'The person did not answer.');
    } finally {
      answered.abort();
    }
  }
}
