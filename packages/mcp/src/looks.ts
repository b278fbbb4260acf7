import type { Safe } from '@chaperone/core';
import { joinSafe, littleThatChanged, type ToolResult, type ToolSession } from '@chaperone/tools';
import type { Request } from './long-calls.ts';

/**
 * Calls tools for a client. On a new page and after a batch, its next call would be `snapshot`,
 * so the page comes with the result.
 */
export function withLooks(
  session: Pick<ToolSession, 'call' | 'look'>,
): (request: Request, signal: AbortSignal) => Promise<ToolResult> {
  /** The map that came with the last result, which is then all that the client knows of the view. */
  let known: Safe | undefined;
  return async ({ name, input }, signal) => {
    const earlier = known;
    known = undefined;
    const result = await session.call(name, input, signal);
    const { wantsLook, fault, pageReplaced } = result;
    if (name === 'snapshot' && !fault) known = result.text;
    if (!wantsLook && (fault || !pageReplaced)) return result;
    // The action has happened whether or not the look works, and `snapshot` will say why it does not.
    const [look] = await Promise.allSettled([session.look({ signal, followsCall: !wantsLook })]);
    if (look.status === 'rejected' || !look.value) return result;
    known = look.value.pageMap;
    const changes = earlier && !pageReplaced && littleThatChanged(earlier, known);
    return { ...result, text: joinSafe([result.text, changes || known], '\n\n') };
  };
}
