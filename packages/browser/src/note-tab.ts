// A tab of the person's Chrome in which the product speaks to them. No run owns it, and it has no
// address, so no tool can list it, read it or drive it.
import { ChaperoneError, unlessAborted } from '@chaperone/core';
import type { Protocol } from 'devtools-protocol';
import { ignoreLostTarget, type Session } from './cdp/connection.ts';
import type { Note } from './page/note.ts';
import noteScript from './page/note.ts?page-script';

export type { Note };

export interface NoteAnswer {
  text?: string;
  files?: string[];
}

const ANSWER = { label: 'The person’s answer', ms: 30 * 60_000 };

async function answerIn(
  session: Session,
  { value, objectId }: Protocol.Runtime.RemoteObject,
): Promise<NoteAnswer> {
  if (!objectId) return { text: String(value) };
  const { result } = await session.send('Runtime.getProperties', { objectId, ownProperties: true });
  const files = result
    .flatMap((each) => each.value?.objectId ?? [])
    .map(async (file) => (await session.send('DOM.getFileInfo', { objectId: file })).path);
  return { files: await Promise.all(files) };
}

/** A note that only tells stays open. One that asks is closed when it is answered or no longer needed. */
export async function showNote(
  browser: Session,
  note: Note,
  {
    browserContextId,
    signal,
  }: { browserContextId: string | undefined; signal: AbortSignal | undefined },
): Promise<NoteAnswer> {
  // During a hand-over the person needs the run's tab in front.
  const blank = { url: 'about:blank', background: note.wants === 'done', browserContextId };
  const { targetId } = await browser.send('Target.createTarget', blank);
  const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: true });
  const session = browser.child(sessionId);
  try {
    const expression = `${noteScript}.show(${JSON.stringify(note)})`;
    const shown = session.send('Runtime.evaluate', { expression, awaitPromise: true }, ANSWER);
    const answer = await unlessAborted(shown.catch(ignoreLostTarget), signal);
    if (!answer || answer.exceptionDetails)
      throw new ChaperoneError('needs-person', 'The person closed the tab without an answer.');
    return await answerIn(session, answer.result);
  } finally {
    await (
      note.wants
        ? browser.send('Target.closeTarget', { targetId })
        : browser.send('Target.detachFromTarget', { sessionId })
    ).catch(ignoreLostTarget);
  }
}
