import { isUtf8 } from 'node:buffer';
import { ignoreUnanswered } from '../cdp/connection.ts';
import type { Tab } from './tab.ts';
import type { RecordedRequest } from './traffic.ts';

export async function responseBody({
  session,
  requestId,
}: RecordedRequest): Promise<string | undefined> {
  const answer = await session
    .send('Network.getResponseBody', { requestId })
    .catch(ignoreUnanswered);
  const bytes = answer && Buffer.from(answer.body, answer.base64Encoded ? 'base64' : 'utf8');
  return bytes && isUtf8(bytes) ? bytes.toString() : undefined;
}

/** Sends a recorded request again from the frame that sent it, with that frame's cookies. */
export async function replayRequest(
  tab: Tab,
  request: RecordedRequest,
): Promise<{ status: number; body: string }> {
  const { url, method, headers, body, frameId } = request;
  const world = await (tab.frames.get(frameId) ?? tab.frames.main).world();
  return world.call('send', url, { method, headers, body });
}
