import { withDeadline } from '@chaperone/core';
import { ignoreUnanswered, type Session } from '../cdp/connection.ts';
import type { Frame } from '../tab/frames.ts';
import type { Tab } from '../tab/tab.ts';

const FRAME_MS = 2000;

async function pause(frame: Frame): Promise<void> {
  const { session, contextId } = await frame.world();
  let stopListening = (): void => undefined;
  const paused = new Promise((resolve) => (stopListening = session.on('Debugger.paused', resolve)));
  try {
    // Sent together, so that thawing, which may come at any time, is always after all of them.
    const [, , evaluated] = [
      session.send('Animation.setPlaybackRate', { playbackRate: 0 }).catch(ignoreUnanswered),
      session.send('Debugger.enable', { maxScriptsCacheSize: 0 }).catch(ignoreUnanswered),
      // `Debugger.pause` never fires on an idle page. Where the process is already paused for
      // another frame, this returns at once and no event comes.
      session.send('Runtime.evaluate', { expression: 'debugger', contextId }),
    ];
    await Promise.race([paused, evaluated]);
  } finally {
    stopListening();
  }
}

function thaw(session: Session): Promise<unknown> {
  return Promise.all([
    session.send('Debugger.disable').catch(ignoreUnanswered),
    session.send('Animation.setPlaybackRate', { playbackRate: 1 }).catch(ignoreUnanswered),
  ]);
}

/**
 * Stops scripts and animations in every frame while `read` runs, so that geometry and pixels are of
 * one instant. `read` is told which sessions did stop.
 */
export async function whileFrozen<T>(
  tab: Tab,
  read: (frozen: Set<Session>) => Promise<T>,
): Promise<T> {
  const roots = tab.frames.all().filter((frame) => frame.sessionRoot === frame);
  const frozen = new Set<Session>();
  const freeze = async (frame: Frame): Promise<void> => {
    const deadline = { label: 'Pausing a frame', ms: FRAME_MS };
    // Installed first and apart: a world that came late would pause its frame after the thaw.
    await (frame.parent ? withDeadline(frame.world(), deadline) : frame.world());
    await (frame.parent ? withDeadline(pause(frame), deadline) : pause(frame));
    frozen.add(frame.session);
  };
  try {
    await Promise.all(
      roots.map((frame) => (frame.parent ? freeze(frame).catch(ignoreUnanswered) : freeze(frame))),
    );
    return await read(frozen);
  } finally {
    for (const { session } of roots) void thaw(session);
  }
}
