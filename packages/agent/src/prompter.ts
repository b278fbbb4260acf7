import { randomUUID } from 'node:crypto';
import {
  ChaperoneError,
  faultOf,
  unlessAborted,
  vouchFor,
  type Look,
  type Safe,
  type SafeParts,
  type Screenshot,
} from '@chaperone/core';
import { PromptTooLong, type Prompt, type Reply } from '@chaperone/providers';
import { safe } from '@chaperone/tools';
import type { AgentTool } from './agent-tool.ts';
import type { LoopOptions } from './ports.ts';
import { describeViewport, fullerNames, REMARKS, systemPrompt } from './prompts.ts';
import { promptForSmallModel, retoldForSmallModel, toolsForSmallModel } from './small-model.ts';
import { Guide, GUIDED_TOOLS } from './small-model/guide.ts';
import type { Transcript } from './transcript.ts';

const SHRINKS_ALLOWED = 3;

export type SafeReply = SafeParts<Reply>;

/** A look that only says why the page cannot be read says it in its caption too. */
function pageText({ pageMap, caption }: Look): Safe {
  return !caption || pageMap.includes(caption) ? pageMap : safe`${pageMap}\n\n${caption}`;
}

/** Looks at the page, writes the prompt, and gets the model's reply. */
export class Prompter {
  readonly #options: LoopOptions;
  readonly #ownTools: AgentTool[];
  readonly #guide: Guide | undefined;
  #promptTokens: number;
  #look: Look | undefined;
  /** Stands in for the page map when the look failed. */
  #unreadPage: Safe | undefined;
  #requestedImage: Safe<Screenshot> | undefined;
  #remarks: Safe[] = [];

  constructor(options: LoopOptions, ownTools: AgentTool[]) {
    this.#options = options;
    this.#ownTools = ownTools;
    const { model, purpose, approvePlan, transcript, masker } = options;
    this.#promptTokens = model.promptTokens;
    if (model.isSmall && model.keepsToTemplate && purpose.kind === 'task' && !approvePlan) {
      const ask = async (prompt: SafeParts<Prompt>): Promise<Safe> =>
        (await this.#send(prompt)).text;
      this.#guide = new Guide(transcript.personsWords(), ask, masker);
    }
  }

  /** The page as the model last saw it. */
  get look(): Look | undefined {
    return this.#look;
  }

  /** For the next prompt only. */
  remark(text: Safe): void {
    this.#remarks.push(text);
  }

  /** For the next prompt only. */
  attach(image: Safe<Screenshot>): void {
    this.#requestedImage = image;
  }

  async takeLook(): Promise<void> {
    const { session, vision, purpose, signal, pagesRead } = this.#options;
    // A chat is about what the person sees.
    const wide = purpose.kind === 'task';
    this.#look = undefined;
    try {
      this.#look = await unlessAborted(
        session.look({ screenshot: vision, wide, selection: purpose.kind === 'chat', signal }),
        signal,
      );
      if (!this.#look) this.#remarks.push(REMARKS.noTab);
      else if (purpose.kind === 'research')
        for (const page of await session.takePagesRead()) pagesRead.set(page.real, page);
    } catch (error) {
      if (faultOf(error) === 'stopped') throw error;
      // The dispatcher masks the reason, and knows whether anything more can be done.
      const retry = await unlessAborted(session.call('snapshot', {}, signal), signal);
      if (retry.fatal) throw new ChaperoneError('failed', retry.text);
      this.#unreadPage = retry.text;
    }
  }

  /** The start of every prompt. It stays the same from step to step, so that it can be cached. */
  #frame(): Parameters<Transcript['compose']>[0] {
    const { model, session, supervisor, purpose, approvePlan } = this.#options;
    const needsPlan = approvePlan !== undefined;
    const tools = [
      ...session
        .tools()
        .map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
      ...this.#ownTools.map(({ spec }) => spec),
    ];
    if (model.isSmall)
      return {
        system: promptForSmallModel(purpose, needsPlan),
        tools: vouchFor(toolsForSmallModel(tools)),
      };
    const hasBatch = tools.some(({ name }) => name === 'batch');
    const system = systemPrompt(purpose, { needsPlan, mode: supervisor.mode(), hasBatch });
    return { system, tools: vouchFor(tools) };
  }

  async #send(prompt: SafeParts<Prompt>): Promise<SafeReply> {
    const { model, masker, supervisor, budget, signal } = this.#options;
    const replying = model.reply(masker.remask(prompt), {
      signal,
      onThought: (soFar) => supervisor.thinking(soFar),
      onNotice: (text) => supervisor.notice(vouchFor(text)),
    });
    const reply = await unlessAborted(replying, signal);
    budget.spend(reply.usage);
    supervisor.spent(reply.usage);
    // The model has seen only masked text, so what it writes is masked too.
    return vouchFor(reply);
  }

  async #askGuided(): Promise<SafeReply | undefined> {
    const { session, transcript } = this.#options;
    const isOn = (tool: string): boolean => session.tools().some(({ name }) => name === tool);
    if (!this.#guide || !GUIDED_TOOLS.every(isOn)) return undefined;
    try {
      const moves = await this.#guide.next(transcript.save(), this.#look?.pageMap);
      if (!moves) return undefined;
      this.#remarks = [];
      const calls = moves.map((move) => ({ id: randomUUID(), ...move }));
      // Each of the guide's questions has been counted already.
      const usage = { inputTokens: 0, outputTokens: 0 };
      return vouchFor<Reply>({ text: '', reasoning: [], calls, usage });
    } catch (error) {
      // The prompt with tools can be cut to fit.
      if (error instanceof PromptTooLong) return undefined;
      throw error;
    }
  }

  async ask(): Promise<SafeReply> {
    return (await this.#askGuided()) ?? this.#askWithTools();
  }

  async #askWithTools(): Promise<SafeReply> {
    const { model, session, masker, supervisor, transcript, purpose } = this.#options;
    const look = this.#look;
    if (look && purpose.kind === 'chat') this.#remarks.push(describeViewport(look.manifest));
    if (look) this.#remarks.push(...fullerNames(transcript.personsWords(), look.pageMap, masker));
    const frame = this.#frame();
    const present = {
      pageMap: look ? pageText(look) : this.#unreadPage,
      image: look?.screenshot ?? this.#requestedImage,
      notes: session.notes(),
      remarks: this.#remarks,
    };
    this.#remarks = [];
    this.#requestedImage = this.#unreadPage = undefined;
    for (let shrinks = 0; ; shrinks++) {
      const fitted = (draft: SafeParts<Prompt>): SafeParts<Prompt> =>
        model.isSmall ? retoldForSmallModel(draft, transcript.personsWords()) : draft;
      const prompt = fitted(
        transcript.compose(frame, present, {
          promptTokens: this.#promptTokens,
          measure: (draft) => model.measure(fitted(draft)),
        }),
      );
      try {
        return await this.#send(prompt);
      } catch (error) {
        if (!(error instanceof PromptTooLong) || shrinks === SHRINKS_ALLOWED) throw error;
        this.#promptTokens = Math.floor(model.measure(prompt) * 0.7);
        supervisor.notice(safe`The prompt was too long for the model. Shortening it.`);
      }
    }
  }
}
