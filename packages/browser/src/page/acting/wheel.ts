import { elementOf } from '../ids.ts';
import { areaOf, boundsOf, centreOf, intersect, viewportRect } from '../rects.ts';
import { closest, elementAt } from '../tree.ts';
import { isVertical, lastScrolled, SHARE_OF_A_PAGE, type Direction } from './scrolling.ts';

let listeners: Node[] = [];

export function learnWheelListener(node: Node): void {
  listeners.push(node);
}

const inView = (element: Element): number => areaOf(intersect(boundsOf(element), viewportRect()));

/** Where a person would have the pointer: over the box that scrolled, else over what listens. */
function wheelTarget(listening: Element[]): Element | undefined {
  const box = lastScrolled();
  const [largest] = listening.filter(inView).toSorted((a, b) => inView(b) - inView(a));
  const over = box && box !== document.scrollingElement ? box : largest;
  const { x, y } = centreOf((over && intersect(boundsOf(over), viewportRect())) ?? viewportRect());
  const hit = elementAt(x, y);
  return !over || (hit && closest(hit, (each) => each === over)) ? hit : over;
}

/**
 * Says whether it was sent. The event is our own and not Chrome's, which would go on to scroll
 * the page round the box.
 */
export function sendWheel(direction: Direction, id: string | undefined): boolean {
  const listening = listeners.filter((node) => node instanceof Element);
  listeners = [];
  const target = id ? elementOf(id) : wheelTarget(listening);
  if (!target) return false;
  const { x: clientX, y: clientY } = centreOf(boundsOf(target));
  const step = (direction === 'up' || direction === 'left' ? -1 : 1) * SHARE_OF_A_PAGE;
  const box = closest(target, (each) => listening.includes(each)) ?? document.documentElement;
  const { clientHeight, clientWidth } = box;
  const by = isVertical(direction)
    ? { deltaY: step * Math.min(clientHeight || innerHeight, innerHeight) }
    : { deltaX: step * Math.min(clientWidth || innerWidth, innerWidth) };
  const flags = { bubbles: true, cancelable: true, composed: true };
  target.dispatchEvent(new WheelEvent('wheel', { ...by, ...flags, clientX, clientY }));
  return true;
}
