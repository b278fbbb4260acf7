import { nodesListeningFor } from '../capture/inspection.ts';
import { ignoreUnanswered } from '../cdp/connection.ts';
import type { Direction } from '../page/acting/scrolling.ts';
import type { Frame } from '../tab/frames.ts';
import type { Tab } from '../tab/tab.ts';
import type { World } from '../tab/world.ts';
import type { PageElement } from './element.ts';

export interface ScrollOutcome {
  moved: boolean;
  /** What is left that way, in lengths of the box. Asked later, it counts what has loaded since. */
  remaining(): Promise<number>;
}

const NEAR_THE_END = 0.5;
const MOST_LISTENERS = 20;
const FEED_MS = 300;

/** At the end of a box, a page that listens for the wheel loads more, or moves its content itself. */
async function offerWheel(
  world: World,
  direction: Direction,
  id: string | undefined,
): Promise<void> {
  const listeners = await nodesListeningFor(world);
  const nodes = [...listeners.wheel].slice(0, MOST_LISTENERS);
  const taught = nodes.map((node) =>
    world.teach('learnWheelListener', node).catch(ignoreUnanswered),
  );
  await Promise.all(taught);
  if (!(await world.call('sendWheel', direction, id))) return;
  await world.call('untilQuiet', {
    patienceMs: FEED_MS,
    awaitsFollowUp: true,
    limitMs: 2 * FEED_MS,
  });
}

async function scrollFrame(
  tab: Tab,
  frame: Frame,
  direction: Direction,
  element?: PageElement,
): Promise<ScrollOutcome> {
  const world = await frame.world();
  const { moved, remaining } = await (element
    ? element.call('scrollAround', direction)
    : world.call('scroll', direction));
  // An app that lives in one large frame scrolls there, and not in the page round it.
  if (!moved && !element && (await tab.frames.introduceChildren(frame)).length > 0) {
    const inner = tab.frames.get(await world.call('frameInTheMiddle'));
    if (inner && !inner.failed) return scrollFrame(tab, inner, direction);
  }
  if (remaining < NEAR_THE_END) {
    const offered = offerWheel(world, direction, element?.id).catch(ignoreUnanswered);
    await tab.signals.unless(() => tab.interrupted, offered);
  }
  const now = (): Promise<number | undefined> =>
    tab.signals.unless(
      () => tab.interrupted,
      world.call('leftToScroll', direction).catch(ignoreUnanswered),
    );
  return { moved, remaining: async () => (await now()) ?? remaining };
}

export function scrollIn(
  tab: Tab,
  direction: Direction,
  element?: PageElement,
): Promise<ScrollOutcome> {
  return scrollFrame(tab, element?.frame ?? tab.frames.main, direction, element);
}
