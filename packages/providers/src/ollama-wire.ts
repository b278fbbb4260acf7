import { parseJson, type ProviderSettings } from '@chaperone/core';
import { z } from 'zod';
import { adaptPrompt } from './adapt-prompt.ts';
import { callSchema } from './call-schema.ts';
import { PromptTooLong, WireFault } from './faults.ts';
import { faultInBody } from './http.ts';
import type { Message, Wire, WireReply } from './model.ts';
import { estimatePromptTokens } from './tokens.ts';

const SMALLEST_LIMIT = 2000;

const Chunk = z.object({
  error: z.unknown().optional(),
  message: z
    .object({
      content: z.string().nullish(),
      thinking: z.string().nullish(),
      tool_calls: z
        .array(z.object({ function: z.object({ name: z.string(), arguments: z.unknown() }) }))
        .nullish(),
    })
    .optional(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

interface OllamaEndpoint extends Pick<ProviderSettings, 'model' | 'reasoning'> {
  baseUrl: string;
  key: string;
  contextTokens: number;
}

function toOllamaMessage(message: Message): object {
  const { role, text: content } = message;
  if (role === 'tool') return { role, content, tool_name: message.name };
  if (role === 'user') return { role, content, images: message.image && [message.image.base64] };
  const calls = message.calls.map(({ name, input }) => ({ function: { name, arguments: input } }));
  const thinking = message.reasoning?.map(({ text }) => text).join('') || undefined;
  return { role, content, thinking, tool_calls: calls.length > 0 ? calls : undefined };
}

async function* linesOf(response: Response): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let pending = '';
  for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) {
    const lines = (pending + next.value).split('\n');
    pending = lines.pop() ?? '';
    yield* lines.filter((line) => line.trim());
  }
  if (pending.trim()) yield pending;
}

/**
 * An Ollama too old to know `truncate` drops what does not fit, and says nothing. A model whose own
 * limit is below `num_ctx` is cut there, so the sign is a count that sits on a usual limit, well
 * below our estimate.
 */
function wasCut(reported: number, estimated: number, contextTokens: number): boolean {
  if (reported >= contextTokens - 1) return true;
  const onUsualLimit =
    reported >= SMALLEST_LIMIT && Math.abs(reported - 1024 * Math.round(reported / 1024)) <= 2;
  return onUsualLimit && reported < estimated * 0.7;
}

/** Ollama's own API, because its OpenAI-compatible one cannot set the context size. */
export function ollamaWire(endpoint: OllamaEndpoint, send: typeof fetch): Wire {
  const { baseUrl, key, model, reasoning, contextTokens } = endpoint;
  let isFirstReply = true;
  return async (request) => {
    const { quirks } = request;
    const prompt = adaptPrompt(request.prompt, quirks);
    const tools = prompt.tools.map(({ name, description, inputSchema: parameters }) => ({
      type: 'function',
      function: { name, description, parameters },
    }));
    const response = await send(`${baseUrl}/api/chat`, {
      method: 'POST',
      signal: request.signal,
      headers: {
        'content-type': 'application/json',
        ...(key && { authorization: `Bearer ${key}` }),
      },
      body: JSON.stringify({
        model,
        messages: [
          { role: 'system', content: prompt.system },
          ...prompt.messages.map(toOllamaMessage),
        ],
        tools: tools.length > 0 ? tools : undefined,
        format: quirks.has('no-native-tools') ? callSchema(request.prompt) : undefined,
        stream: !quirks.has('no-streaming'),
        // Left to itself, Ollama thinks, and drops the oldest messages of a prompt that is too long.
        think: (!quirks.has('no-reasoning') && reasoning) || false,
        truncate: false,
        shift: false,
        options: { num_ctx: contextTokens, num_predict: request.outputTokens },
      }),
    });

    let text = '';
    let thinking = '';
    const calls: WireReply['calls'] = [];
    for await (const line of linesOf(response)) {
      const { data: chunk } = Chunk.safeParse(parseJson(line));
      if (chunk?.error) throw faultInBody(chunk.error, 'broken');
      if (!chunk || (!chunk.message && !chunk.done))
        throw new WireFault({ kind: 'not-an-api' }, line);
      const { content, thinking: thought, tool_calls: called } = chunk.message ?? {};
      text += content ?? '';
      thinking += thought ?? '';
      request.onProgress((thought ?? '') + (content ?? ''));
      for (const { function: call } of called ?? []) {
        calls.push({ name: call.name, input: JSON.stringify(call.arguments ?? {}) });
      }
      if (!chunk.done) continue;
      const { prompt_eval_count: inputTokens, eval_count: outputTokens } = chunk;
      const estimated = estimatePromptTokens(prompt);
      if (wasCut(inputTokens ?? 0, estimated, contextTokens)) throw new PromptTooLong();
      // Some versions leave cached tokens out of the count, so a low one proves nothing, least of all later on.
      const isLow =
        isFirstReply && estimated > SMALLEST_LIMIT && (inputTokens ?? estimated) < estimated / 3;
      isFirstReply = false;
      return {
        text,
        reasoning: thinking ? [{ text: thinking }] : [],
        calls,
        cutOff: chunk.done_reason === 'length',
        usage: { inputTokens, outputTokens },
        warning: isLow
          ? `Ollama counted ${inputTokens} tokens of about ${estimated}, so it may have cut the prompt. Check the model's context length.`
          : undefined,
      };
    }
    throw new WireFault({ kind: 'broken' }, 'the reply ended early');
  };
}
