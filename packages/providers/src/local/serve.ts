import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import { connectRpc, oneAtATime, type ParentChannel } from '@chaperone/core';
import { adaptPrompt } from '../adapt-prompt.ts';
import type { WireReply } from '../model.ts';
import { replyGrammar } from './grammar.ts';
import type { ChatHistoryItem, Llama, LlamaChat, LlamaModule } from './llama-api.ts';
import {
  ON_DEVICE_QUIRKS,
  type ProgressFunctions,
  type Generation,
  type HelperFunctions,
} from './messages.ts';

// Reading a long prompt on a CPU takes minutes, in which there is no text to show for it.
const HEARTBEAT_MS = 5000;
const SHORTEST_REPLY_TOKENS = 128;

const importRuntime = (entry: string): Promise<LlamaModule> =>
  import(/* @vite-ignore */ pathToFileURL(entry).href) as Promise<LlamaModule>;

async function openLlama(runtime: string): Promise<Llama> {
  const { getLlama, LlamaLogLevel } = await importRuntime(runtime);
  // Only the binaries that came with the package: nothing is downloaded or compiled.
  const llama = await getLlama({
    build: 'never',
    skipDownload: true,
    logLevel: LlamaLogLevel.disabled,
  });
  // One core is left for Chrome and for masking.
  llama.maxThreads = Math.max(1, Math.min(llama.cpuMathCores, availableParallelism() - 1));
  return llama;
}

async function openChat(
  llama: Llama,
  { runtime, file, contextTokens }: Generation,
): Promise<LlamaChat> {
  const { LlamaChat, resolveChatWrapper } = await importRuntime(runtime);
  const model = await llama.loadModel({ modelPath: file });
  const context = await model.createContext({
    contextSize: { max: contextTokens },
    threads: llama.maxThreads,
    // Each prompt drops the last one's page. Without this, a model with a sliding window cannot go
    // back to before that page, and reads the whole prompt again.
    swaFullCache: true,
  });
  // The grammar leaves no room for a long chain of thought.
  const chatWrapper = resolveChatWrapper(model, {
    customWrapperSettings: {
      qwen: { thoughts: 'discourage' },
      jinjaTemplate: { reasoning: false },
    },
  });
  return new LlamaChat({ contextSequence: context.getSequence(), chatWrapper });
}

/** The body of the on-device model's process. It holds one model, and answers one request at a time. */
export function serveLocalModel(parent: ParentChannel): void {
  const cancels = new Map<number, AbortController>();
  const progress = (id: number, text: string): void => void engine.progress.asEvent(id, text);
  let opening: Promise<Llama> | undefined;
  let loaded: { key: string; chat: LlamaChat } | undefined;
  const inTurn = oneAtATime();

  async function generate(
    id: number,
    generation: Generation,
    signal: AbortSignal,
  ): Promise<WireReply | 'too-long'> {
    signal.throwIfAborted();
    const llama = await (opening ??= openLlama(generation.runtime));
    const key = `${generation.contextTokens} ${generation.file}`;
    if (loaded?.key !== key) {
      await loaded?.chat.model.dispose();
      loaded = undefined;
      loaded = { key, chat: await openChat(llama, generation) };
    }
    const { chat } = loaded;
    const { system, messages } = adaptPrompt(generation.prompt, new Set(ON_DEVICE_QUIRKS));
    const chatHistory: ChatHistoryItem[] = [
      { type: 'system', text: system },
      ...messages.map(({ role, text }): ChatHistoryItem =>
        role === 'assistant' ? { type: 'model', response: [text] } : { type: 'user', text },
      ),
      { type: 'model', response: [] },
    ];
    const { contextText } = chat.chatWrapper.generateContextState({ chatHistory });
    const inputTokens = contextText.tokenize(chat.model.tokenizer).length;
    const room = chat.context.contextSize - inputTokens - 1;
    if (room < SHORTEST_REPLY_TOKENS) return 'too-long';

    const { tokenMeter } = chat.sequence;
    const readBefore = tokenMeter.usedInputTokens;
    let outputTokens = 0;
    const { response, metadata } = await chat.generateResponse(chatHistory, {
      grammar: await llama.createGrammar({ grammar: replyGrammar(generation.prompt) }),
      maxTokens: Math.min(room, generation.outputTokens),
      signal,
      onToken: (tokens) => (outputTokens += tokens.length),
      onTextChunk: (text) => progress(id, text),
    });
    const cacheReadTokens = Math.max(0, inputTokens - (tokenMeter.usedInputTokens - readBefore));
    const cutOff = metadata.stopReason === 'maxTokens';
    return {
      text: response,
      reasoning: [],
      calls: [],
      cutOff,
      usage: { inputTokens, outputTokens, cacheReadTokens },
    };
  }

  const engine = connectRpc<ProgressFunctions>(parent, {
    generate(id, generation) {
      const cancel = new AbortController();
      const heartbeat = setInterval(() => progress(id, ''), HEARTBEAT_MS);
      cancels.set(id, cancel);
      return inTurn(() => generate(id, generation, cancel.signal)).finally(() => {
        clearInterval(heartbeat);
        cancels.delete(id);
      });
    },
    cancel: (id) => cancels.get(id)?.abort(),
  } satisfies HelperFunctions);
}
