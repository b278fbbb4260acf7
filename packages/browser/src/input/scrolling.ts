import type { Direction, Scrolled } from '../page/acting/scrolling.ts';
import type { Frame } from '../tab/frames.ts';
import type { Tab } from '../tab/tab.ts';
import type { PageElement } from './element.ts';

/** An app that lives in one large frame scrolls there, and not in the page round it. */
async function scrollFrame(tab: Tab, frame: Frame, direction: Direction): Promise<Scrolled> {
  const world = await frame.world();
  const scrolled = await world.call('scroll', direction);
  if (scrolled.moved) return scrolled;
  const children = await tab.frames.introduceChildren(frame);
  const inner =
    children.length > 0 ? tab.frames.get(await world.call('frameInTheMiddle')) : undefined;
  return inner && !inner.failed ? scrollFrame(tab, inner, direction) : scrolled;
}

export async function scrollIn(
  tab: Tab,
  direction: Direction,
  element?: PageElement,
): Promise<Scrolled> {
  return element
    ? element.call('scrollAround', direction)
    : scrollFrame(tab, tab.frames.main, direction);
}
