import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Content,
  LanguageModelV3GenerateResult,
  LanguageModelV3Message,
  LanguageModelV3StreamPart,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider';
import { InvalidResponseDataError } from '@ai-sdk/provider';
import { isRecord, parseJson, type Quirk } from '@chaperone/core';
import { z } from 'zod';
import { adaptPrompt } from './adapt-prompt.ts';
import { WireFault } from './faults.ts';
import { faultInBody } from './http.ts';
import type { Message, ProviderData, Wire, WireReply, WireRequest } from './model.ts';

/** What differs between the makers whose wire format the AI SDK speaks. */
export interface Maker {
  open(send: typeof fetch, quirks: ReadonlySet<Quirk>): LanguageModelV3;
  options(quirks: ReadonlySet<Quirk>): SharedV3ProviderOptions;
}

type Outcome = Pick<LanguageModelV3GenerateResult, 'content' | 'finishReason' | 'usage'>;

type Prose = Extract<LanguageModelV3Content, { type: 'text' | 'reasoning' }>;

// Groq's count of tokens, in the last chunk of a stream.
const GroqChunk = z.object({
  x_groq: z.object({
    usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }),
  }),
});

const CACHE_UP_TO_HERE = { anthropic: { cacheControl: { type: 'ephemeral' } } };

const echo = (data: ProviderData | undefined): { providerOptions?: SharedV3ProviderOptions } => ({
  providerOptions: data as SharedV3ProviderOptions | undefined,
});

function toSdkMessage(message: Message): LanguageModelV3Message {
  const text = message.text ? [{ type: 'text' as const, text: message.text }] : [];
  if (message.role === 'tool') {
    const output = { type: message.failed ? 'error-text' : 'text', value: message.text } as const;
    const { callId: toolCallId, name: toolName } = message;
    return { role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] };
  }
  if (message.role === 'user') {
    if (!message.image) return { role: 'user', content: text };
    const { base64: data, mediaType } = message.image;
    return { role: 'user', content: [...text, { type: 'file', data, mediaType }] };
  }
  const reasoning = (message.reasoning ?? []).map((part) => ({
    type: 'reasoning' as const,
    text: part.text,
    ...echo(part.providerData),
  }));
  const calls = message.calls.map(({ id, name, input, providerData }) => ({
    type: 'tool-call' as const,
    toolCallId: id,
    toolName: name,
    input,
    ...echo(providerData),
  }));
  return { role: 'assistant', content: [...reasoning, ...text, ...calls] };
}

function toSdkPrompt(system: string, messages: Message[]): LanguageModelV3Message[] {
  const lastLasting = messages.findLastIndex((one) => !(one.role === 'user' && one.fleeting));
  const prompt: LanguageModelV3Message[] = [
    { role: 'system', content: system, providerOptions: CACHE_UP_TO_HERE },
  ];
  messages.map(toSdkMessage).forEach((message, at) => {
    if (at === lastLasting) message.providerOptions = CACHE_UP_TO_HERE;
    const last = prompt.at(-1);
    // Gemini wants all the results of one turn in one message.
    if (last?.role === 'tool' && message.role === 'tool') {
      last.content.push(...message.content);
      last.providerOptions = message.providerOptions;
    } else prompt.push(message);
  });
  return prompt;
}

async function collect(
  stream: ReadableStream<LanguageModelV3StreamPart>,
  request: WireRequest,
): Promise<Outcome> {
  const content: LanguageModelV3Content[] = [];
  const growing = new Map<string, Prose>();
  let groqUsage: z.infer<typeof GroqChunk> | undefined;
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    const part = next.value;
    if (part.type === 'error' && !InvalidResponseDataError.isInstance(part.error)) {
      throw faultInBody(part.error, 'broken');
    }
    if (part.type === 'tool-call') content.push(part);
    if (part.type === 'raw') {
      groqUsage = GroqChunk.safeParse(part.rawValue).data ?? groqUsage;
      continue;
    }
    if (part.type === 'finish') {
      // With no reason given, the stream may have ended early. Only whole calls show that it did not.
      const calls = content.filter((one) => one.type === 'tool-call');
      const whole = calls.length > 0 && calls.every(({ input }) => isRecord(parseJson(input)));
      if (!part.finishReason.raw && !whole) break;
      part.usage.inputTokens.total ??= groqUsage?.x_groq.usage.prompt_tokens;
      part.usage.outputTokens.total ??= groqUsage?.x_groq.usage.completion_tokens;
      return { content, ...part };
    }
    request.onProgress(part.type.startsWith('tool-') ? '' : undefined);
    const type = /^(text|reasoning)-/.exec(part.type)?.[1] as 'text' | 'reasoning' | undefined;
    if (!type || !('id' in part)) continue;
    const key = `${type} ${part.id}`;
    const block: Prose = growing.get(key) ?? { type, text: '' };
    if (!growing.has(key)) content.push(block);
    growing.set(key, block);
    if ('providerMetadata' in part) block.providerMetadata = part.providerMetadata;
    if ('delta' in part) {
      block.text += part.delta;
      request.onProgress(part.delta);
    }
  }
  throw new WireFault({ kind: 'broken' }, 'the reply ended early');
}

function toWireReply({ content, finishReason, usage }: Outcome): WireReply {
  if (finishReason.raw === 'error') throw new WireFault({ kind: 'broken' }, 'the model failed');
  const cost = usage.raw?.cost;
  return {
    text: content.map((part) => (part.type === 'text' ? part.text : '')).join(''),
    reasoning: content
      .filter((part) => part.type === 'reasoning')
      .map(({ text, providerMetadata }) => ({ text, providerData: providerMetadata })),
    calls: content
      .filter((part) => part.type === 'tool-call')
      .map(({ toolCallId, toolName, input, providerMetadata }) => ({
        id: toolCallId,
        name: toolName,
        input,
        providerData: providerMetadata,
      })),
    // Mistral has a word of its own for a reply that ran into the end of the context.
    cutOff: finishReason.unified === 'length' || finishReason.raw === 'model_length',
    usage: {
      inputTokens: usage.inputTokens.total,
      outputTokens: usage.outputTokens.total,
      dollars: typeof cost === 'number' ? cost : undefined,
    },
  };
}

export function sdkWire(maker: Maker, send: typeof fetch): Wire {
  return async (request) => {
    const { quirks } = request;
    const { system, messages, tools } = adaptPrompt(request.prompt, quirks);
    const options: LanguageModelV3CallOptions = {
      prompt: toSdkPrompt(system, messages),
      tools: tools.map(({ name, description, inputSchema }) => ({
        type: 'function',
        name,
        description,
        inputSchema: { ...inputSchema, $schema: undefined },
      })),
      maxOutputTokens: quirks.has('no-output-cap') ? undefined : request.outputTokens,
      providerOptions: maker.options(quirks),
      abortSignal: request.signal,
      includeRawChunks: true,
    };

    // Some servers answer in one piece whatever was asked, so the answer decides how it is read.
    let whole: string | undefined;
    const sendAndSort: typeof fetch = async (url, init) => {
      const response = await send(url, init);
      if (response.headers.get('content-type')?.includes('event-stream')) return response;
      const body = await response.text();
      if (/^(data|event):/.test(body.trimStart())) return new Response(body);
      const parsed = parseJson(body);
      if (!isRecord(parsed) || parsed.error) {
        throw faultInBody(isRecord(parsed) ? parsed.error : body, 'not-an-api');
      }
      whole = body;
      return new Response(body);
    };
    if (quirks.has('no-streaming')) {
      return toWireReply(await maker.open(sendAndSort, quirks).doGenerate(options));
    }
    try {
      const { stream } = await maker.open(sendAndSort, quirks).doStream(options);
      if (whole === undefined) return toWireReply(await collect(stream, request));
    } catch (error) {
      // Anthropic's client reads the first event before it returns, and finds none in plain JSON.
      if (whole === undefined) throw error;
    }
    const replay = (): Promise<Response> => Promise.resolve(new Response(whole));
    const reread = Promise.resolve(maker.open(replay, quirks).doGenerate(options));
    return toWireReply(
      await reread.catch(() => {
        throw new WireFault({ kind: 'not-an-api' }, whole ?? '');
      }),
    );
  };
}
