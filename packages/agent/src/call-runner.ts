import { ChaperoneError, faultOf, unlessAborted, type SafeParts } from '@chaperone/core';
import type { ToolCall } from '@chaperone/providers';
import { didNotGetThrough, safe, type ToolResult, type ToolSession } from '@chaperone/tools';
import type { AgentTool, AgentToolResult, Ending } from './agent-tool.ts';
import type { Goal } from './goal.ts';
import { LoopWatch } from './loop-watch.ts';
import type { LoopOptions } from './ports.ts';
import type { Prompter, SafeReply } from './prompter.ts';
import { REMARKS } from './prompts.ts';
import { hasTarget, mayFinishUnseen, outlastsPage } from './skipping.ts';
import { changeBy } from './small-model/past-steps.ts';
import { withWordsMaskedSince } from './task-words.ts';
import type { CallResult } from './transcript.ts';

const LOADS_A_PAGE = new Set(['navigate', 'reload', 'back', 'forward', 'tabs']);

type Done = AgentToolResult &
  Partial<Pick<ToolResult, 'pageReplaced' | 'hasLoaded' | 'fatal' | 'writes' | 'shortfall'>>;

interface Partners {
  goal: Goal;
  prompter: Prompter;
  ownTools: AgentTool[];
  /** The person has yet to approve a plan. */
  awaitsPlan: () => boolean;
}

/** Carries out the calls of a reply in order, for as long as they still mean what the model meant. */
export class CallRunner {
  readonly #options: LoopOptions;
  readonly #partners: Partners;
  readonly #loopWatch = new LoopWatch();
  /** The reply's latest step of a batch that acted. It says what the batch has left on the page. */
  #lastStep: ToolResult | undefined;
  /** The reply ends with `done`, which may stand only if the last step's whole report allows it. */
  #finishesUnseen = false;

  constructor(options: LoopOptions, partners: Partners) {
    this.#options = options;
    this.#partners = partners;
  }

  /** `mark` is the pause mark from before the model was asked. */
  async run(reply: SafeReply, mark: number): Promise<Ending | undefined> {
    const { supervisor, transcript, budget, masker, signal } = this.#options;
    const { goal, prompter } = this.#partners;
    const results: CallResult[] = reply.calls.map((call) => ({
      call,
      text: REMARKS.notStarted,
      failed: true,
      untrusted: false,
    }));
    // Added first, so that a follow-up after a stop finds every call answered.
    transcript.addExchange(
      { text: reply.text, calls: reply.calls, reasoning: reply.reasoning },
      results,
    );
    let page: 'as-seen' | 'replaced' | 'foreseen' = 'as-seen';
    let last: Done | undefined;
    let isShort = false;
    goal.isPatchy = false;
    this.#finishesUnseen = reply.calls.some(({ name }) => name === 'done');
    for (const result of results) {
      const isFinish = result.call.name === 'done';
      // Its answer was written for a job that went as planned.
      if (isFinish && isShort) break;
      if (isFinish && last && !mayFinishUnseen(result.call, last, page !== 'as-seen')) break;
      if (page !== 'as-seen' && !outlastsPage(result.call, page === 'foreseen')) break;
      if ((await unlessAborted(supervisor.pausedSince(mark), signal)) || supervisor.hasMessages()) {
        result.text = REMARKS.interrupted;
        return undefined;
      }
      goal.isUnseen = last !== undefined;
      const refusals = budget.refusals;
      this.#lastStep = undefined;
      const call = withWordsMaskedSince(result.call, transcript.personsWords(), masker);
      const done = await this.#call(call, result);
      last = this.#lastStep ?? done;
      const { text, fault, untrusted = false, ending, pageReplaced, shortfall } = done;
      Object.assign(result, { text, failed: fault !== undefined, untrusted });
      const answers = await supervisor.takeAnswers();
      if (untrusted && answers.length > 0) result.answers = answers;
      if (done.fatal) throw new ChaperoneError('failed', text);
      if (signal.aborted) throw new ChaperoneError('stopped', 'Stopped.');
      await supervisor.checkpoint();
      if (ending) return ending;
      // Taking over is not a refusal, and those of a batch were counted step by step.
      if (supervisor.pauseMark() === mark && budget.refusals === refusals)
        budget.countIfRefused(done);
      budget.checkRefusals();
      if (fault || done.writes?.some(didNotGetThrough)) break;
      isShort ||= shortfall === 'certain';
      goal.isPatchy ||= shortfall === 'possible';
      if (pageReplaced) page = 'replaced';
      else if (page === 'replaced' && hasTarget(result.call)) page = 'foreseen';
    }
    for (const [index, result] of results
      .filter(({ text }) => text === REMARKS.notStarted)
      .entries())
      result.text = index === 0 ? REMARKS.skipped : safe`Skipped.`;
    const failed = results[0]?.failed ?? false;
    const warning = this.#loopWatch.observe(reply.calls, prompter.look?.pageMap ?? '', failed);
    if (warning) prompter.remark(warning);
    return undefined;
  }

  async #call(call: SafeParts<ToolCall>, pending: CallResult): Promise<Done> {
    const { session, signal } = this.#options;
    const { goal, prompter, ownTools, awaitsPlan } = this.#partners;
    const own = ownTools.find(({ spec }) => spec.name === call.name);
    const listed = session.tools().find(({ name }) => name === call.name);
    const acts = listed ? !listed.readOnly && call.name !== 'scroll' : call.name === 'delegate';
    if (acts && awaitsPlan()) {
      return {
        text: safe`Call propose_plan first: the person approves the plan.`,
        fault: 'bad-input',
      };
    }
    if (acts) await unlessAborted(goal.beforeAction(prompter.look, signal), signal);
    // This is what the journal has while the call is under way.
    if (acts) pending.text = REMARKS.cutOff;
    if (own) return this.#callOwn(own, call);

    // A stop ends the call itself, whose result then says how far it got.
    const result = await session.call(call.name, call.input, signal, { via: this.#takeStep });
    this.#noteWrites(call.name, result);
    pending.isAction = call.name === 'batch' || (listed?.readOnly === false && !result.fault);
    pending.change = changeBy(result.writes ?? []);
    if (result.screenshot) prompter.attach(result.screenshot);
    return { ...result, untrusted: true };
  }

  /** A step of a batch is held to what the model's own calls are. */
  readonly #takeStep: ToolSession['call'] = async (name, input, signal, origin) => {
    const { session, supervisor, budget } = this.#options;
    // A note that is written during a pause comes before the next step. A stop is the call's to report.
    await Promise.allSettled([unlessAborted(supervisor.pausedSince(0), signal)]);
    const obstacle = supervisor.hasMessages() ? REMARKS.interrupted : budget.whyNoFurther();
    if (obstacle) return { text: obstacle, fault: 'stopped', pageReplaced: false };
    const mark = supervisor.pauseMark();
    const result = await session.call(name, input, signal, {
      ...origin,
      ...(this.#finishesUnseen && { isBrief: false }),
    });
    if (supervisor.pauseMark() === mark) budget.countIfRefused(result);
    this.#noteWrites(name, result);
    const acts = session.tools().some((tool) => tool.name === name && !tool.readOnly);
    // Going back to a list, as after each item of a job, says nothing of how the item went.
    if (acts && !result.fault && name !== 'back') this.#lastStep = result;
    return result;
  };

  #noteWrites(tool: string, { writes = [], detail }: ToolResult): void {
    if (detail === 'already-done') this.#partners.goal.noteAlreadyDone();
    this.#partners.goal.noteWrites(writes, { byAction: !LOADS_A_PAGE.has(tool) });
  }

  async #callOwn(tool: AgentTool, { name, input }: SafeParts<ToolCall>): Promise<Done> {
    const { supervisor, masker, signal } = this.#options;
    const { summary } = tool;
    const finish = supervisor.step({ tool: name, input: masker.remask(input), summary });
    const result = await unlessAborted(tool.call(input, signal), signal).catch(
      (error: unknown): AgentToolResult => {
        // An error from the page is not masked, so the model gets only its kind.
        const fault = faultOf(error);
        return { text: fault === 'stopped' ? REMARKS.cutOff : REMARKS.unreadable, fault };
      },
    );
    finish({
      summary: result.summary ?? summary,
      outcome: { text: result.text, fault: result.fault },
    });
    // A question needs no proof, but where there were checks the person should hear why they fell short.
    if (result.ending?.status === 'completed_unverified' && this.#options.goal.checks)
      supervisor.notice(safe`Not verified. ${result.text}`);
    return result;
  }
}
