import { z } from 'zod';
import { dialectOf, inDialect } from '../dialects.ts';
import type { WireReply } from '../model.ts';
import { effortOf, type Endpoint, type Maker } from './maker.ts';

// Groq's count of tokens, in the last chunk of a stream.
const GroqChunk = z.object({
  x_groq: z.object({
    usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }),
  }),
});

function withGroqUsage(reply: WireReply, chunks: unknown[]): WireReply {
  const counted = chunks.map((chunk) => GroqChunk.safeParse(chunk).data).findLast(Boolean);
  if (!counted || reply.usage.inputTokens !== undefined) return reply;
  const { prompt_tokens: inputTokens, completion_tokens: outputTokens } = counted.x_groq.usage;
  return { ...reply, usage: { inputTokens, outputTokens } };
}

type Body = Record<string, unknown>;

/** Any OpenAI-compatible server. `rewrite` has the last word on each request's body. */
export async function chatCompletions(
  endpoint: Endpoint,
  rewrite = (body: Body): Body => body,
): Promise<Maker> {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  const { baseUrl, key, model } = endpoint;
  return {
    open: (send, quirks) =>
      createOpenAICompatible({
        name: 'server',
        baseURL: baseUrl,
        apiKey: key,
        fetch: send,
        includeUsage: !quirks.has('no-stream-usage'),
        transformRequestBody: (body) => rewrite(inDialect(baseUrl, body)),
      }).chatModel(model),
    options(quirks) {
      const effort = effortOf(endpoint, quirks);
      const reasoningEffort = effort && (dialectOf(baseUrl).efforts?.[effort] ?? effort);
      return { server: { reasoningEffort } };
    },
    complete: withGroqUsage,
  };
}
