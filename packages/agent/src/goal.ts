import { faultOf, type Look, type Safe, type SafeParts } from '@chaperone/core';
import { joinSafe, safe, type ToolSession } from '@chaperone/tools';
import { z } from 'zod';
import { defineAgentTool, type AgentTool, type AgentToolResult } from './agent-tool.ts';
import {
  describeCheck,
  GoalCheck,
  isKnownToFail,
  isKnownToHold,
  type PageState,
} from './goal-checks.ts';

const FAILED_CLAIMS_ALLOWED = 2;
const NO_PAGE: PageState = { url: '', title: '', text: safe``, elements: [] };
// Masking a long document takes seconds, which is too much to spend on checks that may never come.
const MOST_PAGES_READ_AHEAD = 3;

function pagesOutOfView({ pageMap }: Look): number {
  const [, above, below] = /([\d.]+) pages above, ([\d.]+) below/.exec(pageMap) ?? [];
  return Number(above ?? 0) + Number(below ?? 0);
}

const ASK_FOR_CHECKS = safe`Your answer is recorded, but nothing proves it. If the task changed something, \
call set_goal with checks that show it, then done. Otherwise call done again.`;

export interface GoalState {
  checks?: SafeParts<GoalCheck>[];
  start?: PageState;
  hasAsked?: boolean;
  failedClaims: number;
  movedGoalposts?: boolean;
  /** The answer given before the model was asked for checks. It stands unless the model acts again. */
  heldAnswer?: Safe | undefined;
}

/** The goal contract of one request: its checks, the page before the first action, and the verdict. */
export class Goal {
  readonly #session: ToolSession;
  readonly #asksForChecks: boolean;
  readonly #state: GoalState;

  /** It changes `state` in place, which is how the journal follows it. */
  constructor(session: ToolSession, state: GoalState, options: { asksForChecks: boolean }) {
    this.#session = session;
    this.#state = state;
    this.#asksForChecks = options.asksForChecks;
  }

  get holdsAnswer(): boolean {
    return this.#state.heldAnswer !== undefined;
  }

  dropHeldAnswer(): void {
    this.#state.heldAnswer = undefined;
  }

  async beforeAction(look: Look | undefined, signal: AbortSignal): Promise<void> {
    if (this.#state.start) return;
    this.#state.start = look
      ? { url: look.url, title: look.title, text: look.pageMap, elements: [], inPart: true }
      : NO_PAGE;
    if (!look || pagesOutOfView(look) > MOST_PAGES_READ_AHEAD) return;
    try {
      this.#state.start = await this.#read(signal);
    } catch (error) {
      // What was in view will have to do.
      if (faultOf(error) === 'stopped') throw error;
    }
  }

  async #read(signal: AbortSignal): Promise<PageState> {
    return (await this.#session.readDocument(signal)) ?? NO_PAGE;
  }

  #provesAnything(checks: GoalCheck[]): boolean {
    const start = this.#state.start;
    return start !== undefined && checks.some((check) => isKnownToFail(check, start));
  }

  async declare(checks: SafeParts<GoalCheck>[], signal: AbortSignal): Promise<AgentToolResult> {
    this.#state.movedGoalposts ||= this.#state.failedClaims > 0;
    this.#state.checks = checks;
    this.#state.start ??= await this.#read(signal);
    if (this.#provesAnything(checks)) {
      return { text: safe`Goal set. It is tested against the page when you call done.` };
    }
    return {
      text: safe`These checks may all have held before your first action, so they prove nothing. Add one that did not.`,
    };
  }

  async claim(
    claimed: Safe,
    signal: AbortSignal,
    { mayAsk = true } = {},
  ): Promise<AgentToolResult> {
    const answer = this.#state.heldAnswer || claimed;
    const checks = this.#state.checks;
    if (!checks) {
      if (!mayAsk || !this.#asksForChecks || this.#state.hasAsked)
        return { text: safe`Finished.`, ending: { status: 'completed_unverified', answer } };
      this.#state.hasAsked = true;
      this.#state.heldAnswer = answer;
      return { text: ASK_FOR_CHECKS, summary: safe`Ask the model for proof` };
    }
    const page = await this.#read(signal);
    const failing = checks.filter((check) => isKnownToFail(check, page)).map(describeCheck);
    if (failing.length === 0 && !checks.every((check) => isKnownToHold(check, page))) {
      const text = safe`The checks could not be confirmed, because part of the page was not read.`;
      return { text, ending: { status: 'completed_unverified', answer } };
    }
    if (failing.length === 0) {
      const proved = this.#provesAnything(checks) && !this.#state.movedGoalposts;
      return {
        text: proved ? safe`The checks hold.` : safe`The checks hold, but they prove nothing.`,
        ending: { status: proved ? 'completed' : 'completed_unverified', answer },
      };
    }
    this.#state.heldAnswer = undefined;
    const verdict = safe`These checks fail on the page: ${joinSafe(failing, '; ')}.`;
    if (++this.#state.failedClaims <= FAILED_CLAIMS_ALLOWED) {
      const text = safe`${verdict} So it is not done: finish the task, or give up.`;
      return { text, fault: 'failed', summary: safe`Check the model's claim` };
    }
    const ending = {
      status: 'failed',
      answer: safe`The model said that it was done. ${verdict}`,
    } as const;
    return { text: verdict, fault: 'failed', ending };
  }
}

/** Small models give a number, or the rows that they found, where a string is wanted. */
const Answer = z.preprocess(
  (value) => (typeof value === 'string' || value === undefined ? value : JSON.stringify(value)),
  z.string(),
);

export function doneTool(goal: Pick<Goal, 'claim'>): AgentTool {
  return defineAgentTool({
    name: 'done',
    description: 'Finish, with your answer for the person. Set gave_up if the task cannot be done.',
    summary: safe`Finish`,
    input: z.object({ answer: Answer, gave_up: z.boolean().optional() }),
    run: ({ answer, gave_up: gaveUp }, signal) =>
      gaveUp
        ? { text: safe`Gave up.`, ending: { status: 'failed', answer } }
        : goal.claim(answer, signal),
  });
}

export function setGoalTool(goal: Pick<Goal, 'declare'>): AgentTool {
  return defineAgentTool({
    name: 'set_goal',
    description: 'Declare checks that will hold on the final page only once the task has worked.',
    summary: safe`Set the goal`,
    input: z.object({ checks: z.array(GoalCheck).min(1).max(12) }),
    run: ({ checks }, signal) => goal.declare(checks, signal),
  });
}
