import { isRecord } from '@chaperone/core';
import { z } from 'zod';
import type { WireReply } from '../model.ts';
import { isClaude, refusesEarlierThinking } from '../thinking.ts';
import { chatCompletions } from './chat-completions.ts';
import type { Endpoint, Maker } from './maker.ts';

const Detail = z.looseObject({
  type: z.string(),
  text: z.string().nullish(),
  signature: z.string().nullish(),
});
type Detail = z.infer<typeof Detail>;

const Turn = z.object({ reasoning_details: z.array(Detail).nullish() }).optional();
const Chunk = z.object({ choices: z.array(z.object({ delta: Turn, message: Turn })) });

/** A stream gives a block of thinking in pieces, with the signature of the whole on the last. */
function reasoningDetails(chunks: unknown[]): Detail[] {
  const details: Detail[] = [];
  for (const chunk of chunks) {
    const [choice] = Chunk.safeParse(chunk).data?.choices ?? [];
    for (const piece of (choice?.delta ?? choice?.message)?.reasoning_details ?? []) {
      const last = details.at(-1);
      if (piece.type === 'reasoning.text' && last?.type === piece.type && !last.signature) {
        last.text = (last.text ?? '') + (piece.text ?? '');
        last.signature = piece.signature;
      } else details.push(piece);
    }
  }
  // Claude and Gemini refuse thinking of theirs that is not signed.
  return details.filter(
    ({ type, signature, format }) =>
      type !== 'reasoning.text' || signature || !/^(anthropic|google)/.test(String(format)),
  );
}

/** The client copies a call's own data into the request. `rewriteTurn` then moves it to the turn. */
function withReasoningDetails(reply: WireReply, chunks: unknown[]): WireReply {
  const [first, ...others] = reply.calls;
  const details = reasoningDetails(chunks);
  if (!first || details.length === 0) return reply;
  const providerData = { ...first.providerData, openaiCompatible: { reasoning_details: details } };
  return { ...reply, calls: [{ ...first, providerData }, ...others] };
}

function rewriteTurn({ cache_control, ...turn }: Record<string, unknown>): object {
  // OpenRouter looks for the cache mark on a part of the content.
  if (cache_control && typeof turn.content === 'string') {
    return { ...turn, content: [{ type: 'text', text: turn.content, cache_control }] };
  }
  const [call, ...others] = Array.isArray(turn.tool_calls) ? (turn.tool_calls as unknown[]) : [];
  if (!isRecord(call)) return turn;
  const { reasoning_details, ...first } = call;
  const tool_calls = [first, ...others];
  return { ...turn, tool_calls, reasoning_details, reasoning_content: undefined };
}

export async function openRouter(endpoint: Endpoint): Promise<Maker> {
  const { model } = endpoint;
  const maker = await chatCompletions(endpoint, (body) => ({
    ...body,
    messages: (body.messages as Record<string, unknown>[]).map(rewriteTurn),
  }));
  const mark = { openaiCompatible: { cache_control: { type: 'ephemeral' } } };
  return {
    ...maker,
    // The other makers' models cache unasked.
    cacheMark: isClaude(model) ? mark : undefined,
    complete: refusesEarlierThinking(model) ? undefined : withReasoningDetails,
  };
}
