import {
  ChaperoneError,
  delay,
  messageOf,
  STEP_DOWNS,
  timerMs,
  unlessAborted,
  type ProviderSettings,
  type Quirk,
  type Safe,
} from '@chaperone/core';
import { adaptPrompt } from './adapt-prompt.ts';
import { dollarsFor } from './cost.ts';
import { explainFault, isWrongKey } from './explain-fault.ts';
import { PromptTooLong, unwrap, WireFault } from './faults.ts';
import type { Model, Prompt, Reply, ReplyOptions, Usage, Wire, WireReply } from './model.ts';
import { readReply } from './read-reply.ts';
import { nextStepDown } from './step-down.ts';
import { thinkingAllowance } from './thinking.ts';
import { estimatePromptTokens, estimateTokens } from './tokens.ts';

const BACK_OFF_MS = [500, 1500, 4000, 10_000];
const HIGHEST_CAP = 32_000;
const SMALL_CONTEXT = 8192;
const LONGEST_WAIT_MS = 120_000;
// A model on a laptop can take minutes to read a long prompt, and then writes steadily.
const FIRST_SIGN_SECONDS = { ollama: 300, other: 120 };
const NEXT_SIGN_SECONDS = 45;
const TOO_LONG =
  /context.(length|window|size)|(prompt|input) is too long|too many tokens|input token count|maximum context/i;

export interface PatientModelOptions {
  wire: Wire;
  provider: ProviderSettings & { inForm?: boolean | undefined };
  key: string;
  contextTokens: number;
  quirks: readonly Quirk[];
  /** Called with all the quirks, once a request has succeeded thanks to a new one. */
  onQuirks?: ((quirks: Quirk[]) => void | Promise<void>) | undefined;
}

/** Makes a model of a wire: waits out what passes, gives up options that are refused, and explains the rest. */
export class PatientModel implements Model {
  readonly promptTokens: number;
  readonly isSmall: boolean;
  readonly keepsToTemplate: boolean;
  readonly #options: PatientModelOptions;
  #quirks: ReadonlySet<Quirk>;
  #outputTokens: number;
  #capLowered = false;
  #hasAnswered = false;

  constructor(options: PatientModelOptions) {
    this.#options = options;
    this.#quirks = new Set(options.quirks);
    this.isSmall =
      ['local', 'ollama'].includes(options.provider.kind) && options.contextTokens <= SMALL_CONTEXT;
    this.keepsToTemplate = options.provider.kind === 'local';
    const replyTokens = Math.min(8192, Math.floor(options.contextTokens / 8));
    this.promptTokens = options.contextTokens - replyTokens;
    this.#outputTokens = replyTokens + thinkingAllowance(options.provider);
  }

  measure(prompt: Prompt): number {
    return estimatePromptTokens(adaptPrompt(prompt, this.#quirks));
  }

  async reply(prompt: Safe<Prompt>, options: ReplyOptions = {}): Promise<Reply> {
    const { provider, key } = this.#options;
    const quirks = new Set(this.#quirks);
    let firstRefusal: WireFault | undefined;
    for (let retries = 0; ;) {
      const outcome = await this.#attempt(prompt, quirks, options);
      if (!(outcome instanceof WireFault)) {
        if (outcome.warning) options.onNotice?.(outcome.warning);
        if (outcome.cutOff) this.#raiseCap(options);
        return this.#accept(outcome, prompt, quirks);
      }

      if (outcome.trouble.kind === 'status' && outcome.trouble.badCall) {
        const nothing = { text: '', reasoning: [], calls: [], cutOff: false, usage: {} };
        return { ...(await this.#accept(nothing, prompt, quirks)), flaw: 'malformed' };
      }
      const status = outcome.trouble.kind === 'status' ? outcome.trouble.status : 0;
      if (isWrongKey(outcome)) throw explainFault(outcome, provider, key);

      if (status === 402 && !this.#capLowered) {
        this.#capLowered = true;
        this.#outputTokens = Math.floor(this.#outputTokens / 4);
        options.onNotice?.(`${provider.name} is short of credit. Asking for a shorter reply.`);
        continue;
      }
      const step = this.#stepDown(outcome, status, prompt, quirks);
      // A server that counts the cap against a small context may take the same prompt without it.
      const mayOverflow = status === 400 || provider.kind === 'ollama';
      const overflows = mayOverflow && TOO_LONG.test(outcome.message);
      if (status === 413 || (overflows && step?.quirk !== 'no-output-cap'))
        throw new PromptTooLong();
      if (step) {
        firstRefusal ??= outcome;
        quirks.add(step.quirk);
        options.onNotice?.(
          `${provider.name} refused the request. Trying ${STEP_DOWNS[step.quirk]}.`,
        );
        continue;
      }
      const waitMs = this.#waitAfter(outcome, retries++);
      if (waitMs === undefined) {
        throw explainFault(status === 400 ? (firstRefusal ?? outcome) : outcome, provider, key);
      }
      const why =
        status === 429 ? 'is limiting requests' : `did not answer${status ? ` (${status})` : ''}`;
      options.onNotice?.(
        `${provider.name} ${why}. Waiting ${Math.ceil(waitMs / 1000)} s to retry.`,
      );
      await delay(waitMs, options.signal);
    }
  }

  /** The cut-off reply is still returned, so that its tokens count, and the next one has more room. */
  #raiseCap(options: ReplyOptions): void {
    if (this.#capLowered || this.#outputTokens >= HIGHEST_CAP) return;
    this.#outputTokens = Math.min(HIGHEST_CAP, this.#outputTokens * 4);
    options.onNotice?.(`The reply was cut off. Allowing ${this.#outputTokens} tokens from now on.`);
  }

  async #attempt(
    prompt: Safe<Prompt>,
    quirks: ReadonlySet<Quirk>,
    { signal, ...listeners }: ReplyOptions,
  ): Promise<WireReply | WireFault> {
    const { wire, provider } = this.#options;
    const request = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let silence = 0;
    const expectSignWithin = (seconds: number): void => {
      clearTimeout(timer);
      silence = provider.timeoutSeconds ?? seconds;
      if (!request.signal.aborted)
        timer = setTimeout(() => request.abort(), timerMs(silence * 1000));
    };
    const firstSign = FIRST_SIGN_SECONDS[provider.kind === 'ollama' ? 'ollama' : 'other'];
    // Ollama says nothing while the model writes a tool call.
    const nextSign = provider.kind === 'ollama' ? firstSign : NEXT_SIGN_SECONDS;
    let thought = '';
    try {
      await unlessAborted(Promise.resolve(), signal);
      expectSignWithin(firstSign);
      const replying = wire({
        prompt,
        quirks,
        outputTokens: this.#outputTokens,
        signal: request.signal,
        onProgress(text) {
          // Unless it is writing, a reasoning model may be thinking in silence.
          expectSignWithin(text === undefined ? firstSign : nextSign);
          thought += text ?? '';
          if (text) listeners.onThought?.(thought);
        },
      });
      return await unlessAborted(unlessAborted(replying, request.signal), signal);
    } catch (error) {
      if (signal?.aborted) throw error;
      if (request.signal.aborted)
        return new WireFault({ kind: 'stalled' }, `silent for ${silence} s`);
      const known = unwrap(error);
      if (known instanceof ChaperoneError) throw known;
      return known ?? new WireFault({ kind: 'broken' }, messageOf(error));
    } finally {
      clearTimeout(timer);
      request.abort();
    }
  }

  #stepDown(
    fault: WireFault,
    status: number,
    prompt: Prompt,
    quirks: ReadonlySet<Quirk>,
  ): ReturnType<typeof nextStepDown> {
    const invalid = status === 400 || status === 422;
    // llama.cpp answers 500 and OpenRouter 404 for a model that takes no tools or images.
    const unsupported = status >= 404 && /support|--jinja/i.test(fault.message);
    if (!invalid && !unsupported) return undefined;
    return nextStepDown({
      complaint: fault.message,
      prompt,
      asksForReasoning: this.#options.provider.reasoning !== undefined,
      quirks,
      guess: invalid,
    });
  }

  /** Undefined when trying again would not help. */
  #waitAfter({ trouble }: WireFault, retries: number): number | undefined {
    const backOff = BACK_OFF_MS[retries];
    if (backOff === undefined) return undefined;
    if (trouble.kind === 'stalled') return retries === 0 ? backOff : undefined;
    // A server that has never answered is more likely mistyped than restarting.
    if (trouble.kind === 'unreachable') return this.#hasAnswered ? backOff : undefined;
    if (trouble.kind === 'broken') return backOff;
    if (trouble.kind !== 'status') return undefined;
    if (trouble.status < 500 && ![408, 409, 429].includes(trouble.status)) return undefined;
    const waitMs = trouble.retryAfterMs ?? backOff;
    return waitMs <= LONGEST_WAIT_MS ? waitMs : undefined;
  }

  async #accept(wire: WireReply, prompt: Prompt, quirks: ReadonlySet<Quirk>): Promise<Reply> {
    this.#hasAnswered = true;
    if (quirks.size > this.#quirks.size) {
      this.#quirks = quirks;
      await this.#options.onQuirks?.([...quirks]);
    }
    const usage = this.#usageOf(wire, prompt);
    // Such a reply may quote a page, so no call is read out of it.
    if (prompt.template) return { text: wire.text.trim(), reasoning: [], calls: [], usage };
    return { ...readReply(wire, prompt.tools), usage };
  }

  #usageOf({ usage, text, calls }: WireReply, prompt: Prompt): Usage {
    const { price } = this.#options.provider;
    const inputTokens = usage.inputTokens ?? this.measure(prompt);
    const outputTokens = usage.outputTokens ?? estimateTokens(text + JSON.stringify(calls));
    const priced = price && dollarsFor(price, { ...usage, inputTokens, outputTokens });
    return { inputTokens, outputTokens, dollars: usage.dollars ?? priced };
  }
}
