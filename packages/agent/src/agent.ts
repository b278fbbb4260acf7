import { faultOf, messageOf, type Purpose, type Safe } from '@chaperone/core';
import { safe } from '@chaperone/tools';
import type { Ending } from './agent-tool.ts';
import { Budget } from './budget.ts';
import { keepReadLinks } from './citations.ts';
import { delegateTool, type Errand } from './delegate.ts';
import { Extraction } from './extraction.ts';
import type { AgentOptions, Outcome } from './ports.ts';
import { AgentLoop, type LoopOptions } from './agent-loop.ts';
import { Transcript } from './transcript.ts';

/** One conversation with a model. Each `pursue` after the first is a follow-up. */
export class Agent {
  readonly #masker: AgentOptions['masker'];
  readonly #transcript = new Transcript();
  readonly #readUrls = new Set<string>();
  readonly #extraction: Extraction | undefined;

  constructor(purpose: Purpose, masker: AgentOptions['masker']) {
    this.#masker = masker;
    if (purpose.kind === 'extract') this.#extraction = new Extraction(purpose);
  }

  /** The rows so far, which an ending by a limit or a stop does not lose. */
  table(): Outcome['table'] {
    return this.#extraction && this.#masker.remask(this.#extraction.table());
  }

  /** Rejects when the run is stopped, reaches a limit or cannot go on. */
  async pursue(request: Safe, options: AgentOptions, signal: AbortSignal): Promise<Outcome> {
    const { masker, supervisor, purpose, limits } = options;
    this.#transcript.add('person', request);
    const loop: LoopOptions = {
      ...options,
      transcript: this.#transcript,
      budget: new Budget(limits, () => supervisor.workedMs()),
      ownTools: this.#extraction ? [this.#extraction.tool] : [],
      readUrls: this.#readUrls,
      signal,
    };
    const { openSubSession } = options;
    if (openSubSession && purpose.kind !== 'chat' && !options.model.holdsOneConversation) {
      const send = (errand: Errand): Promise<Ending> => runErrand(errand, loop, openSubSession());
      loop.ownTools.push(delegateTool(send));
    }
    const { status, answer } = await new AgentLoop(loop)
      .run()
      .finally(() => options.model.release?.());
    const cited = purpose.kind === 'research' ? keepReadLinks(answer, this.#readUrls) : answer;
    return { status, answer: masker.remask(cited), table: this.table() };
  }
}

/** A sub-agent: its own tab and transcript, its parent's rights and budget, and no sub-agents. */
async function runErrand(
  { task, url }: Errand,
  parent: LoopOptions,
  session: AgentOptions['session'],
): Promise<Ending> {
  const { budget, signal, supervisor } = parent;
  try {
    const opened = await session.call('navigate', { url }, signal);
    if (opened.fault === 'refused' || opened.fault === 'needs-person') {
      budget.countRefusal(opened.text, opened.fault === 'needs-person');
    }
    if (opened.fault) return { status: 'failed', answer: opened.text };
    const transcript = new Transcript();
    transcript.add('person', safe`An errand from the agent that leads this task: ${task}`);
    return await new AgentLoop({
      ...parent,
      session,
      transcript,
      approvePlan: undefined,
      ownTools: parent.ownTools.filter(({ spec }) => spec.name !== 'delegate'),
      // The person's messages are for the parent.
      supervisor: { ...supervisor, takeMessages: () => [], hasMessages: () => false },
    }).run();
  } catch (error) {
    if (faultOf(error) === 'stopped') throw error;
    const answer = await parent.masker
      .mask(messageOf(error))
      .catch(() => safe`The sub-agent broke down.`);
    return { status: 'failed', answer };
  } finally {
    await session.close();
  }
}
