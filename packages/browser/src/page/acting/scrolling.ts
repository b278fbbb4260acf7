import { isShownDialog } from '../reading/dialogs.ts';
import { overflowIsViewports, scrollOrigin } from '../reading/view.ts';
import { areaOf, boundsOf, intersect, viewportRect } from '../rects.ts';
import { closest } from '../tree.ts';

export type Direction = 'up' | 'down' | 'left' | 'right';

export interface Scrolled {
  moved: boolean;
  /** What is left in that direction, in lengths of the scrolling box. */
  remaining: number;
}

const SCROLLS = /auto|scroll/;
// A little of the old view stays, so that no line falls between two looks.
export const SHARE_OF_A_PAGE = 0.85;

function scrollsAlong(
  element: Element,
  vertical: boolean,
  style = getComputedStyle(element),
): boolean {
  if (!SCROLLS.test(vertical ? style.overflowY : style.overflowX)) return false;
  const hidden = vertical
    ? element.scrollHeight - element.clientHeight
    : element.scrollWidth - element.clientWidth;
  return hidden > 4 && !overflowIsViewports(element);
}

export function scrollsItself(element: Element, style: CSSStyleDeclaration): boolean {
  return scrollsAlong(element, true, style) || scrollsAlong(element, false, style);
}

function pagesLeft(element: Element): Record<Direction, number> {
  const along = (
    offset: number,
    size: number,
    total: number,
    fromFarEnd: boolean,
  ): [number, number] => {
    // Reversed and right-to-left boxes start at the far end, and count from it in negative numbers.
    const before = Math.max(0, fromFarEnd ? total - size + offset : offset);
    return size > 0 ? [before / size, Math.max(0, total - size - before) / size] : [0, 0];
  };
  const { fromBottom, fromRight } = scrollOrigin(element);
  const [up, down] = along(
    element.scrollTop,
    element.clientHeight,
    element.scrollHeight,
    fromBottom,
  );
  const [left, right] = along(
    element.scrollLeft,
    element.clientWidth,
    element.scrollWidth,
    fromRight,
  );
  return { up, down, left, right };
}

let latest: WeakRef<Element> | undefined;

export function lastScrolled(): Element | undefined {
  return latest?.deref();
}

export function leftToScroll(direction: Direction): number {
  const scroller = lastScrolled();
  return scroller ? pagesLeft(scroller)[direction] : 0;
}

export function scrollStates(element: Element): string[] {
  const { up, down, left, right } = pagesLeft(element);
  const states = up + down > 0.01 ? [`${up.toFixed(1)} pages above, ${down.toFixed(1)} below`] : [];
  return left + right > 0.1
    ? [...states, `${left.toFixed(1)} pages left, ${right.toFixed(1)} right`]
    : states;
}

/** What a person would scroll: an open dialog's box, else the document, else the largest box. */
export function mainScroller(inView: Iterable<Element>, vertical: boolean): Element | undefined {
  const root = document.scrollingElement ?? undefined;
  const { up = 0, down = 0, left = 0, right = 0 } = root ? pagesLeft(root) : {};
  const rootScrolls = (vertical ? up + down : left + right) > 0.05;
  const elements = [...inView];
  const dialog = elements.findLast(isShownDialog);
  if (rootScrolls && !dialog) return root;
  const area = (element: Element): number => areaOf(intersect(boundsOf(element), viewportRect()));
  const boxes = elements
    .filter((element) => scrollsAlong(element, vertical))
    .sort((a, b) => area(b) - area(a));
  const inDialog = dialog && boxes.find((box) => dialog.contains(box) || box.contains(dialog));
  return inDialog ?? (rootScrolls ? root : (boxes[0] ?? root));
}

export function pagesAround(inView: Iterable<Element>): { above: number; below: number } {
  const scroller = mainScroller(inView, true);
  const { up = 0, down = 0 } = scroller ? pagesLeft(scroller) : {};
  return { above: up, below: down };
}

export function isVertical(direction: Direction): boolean {
  return direction === 'up' || direction === 'down';
}

export function nearestScroller(element: Element, direction: Direction): Element | undefined {
  const box = closest(element, (each) => scrollsAlong(each, isVertical(direction)));
  return box ?? document.scrollingElement ?? undefined;
}

export function scrollPage(scroller: Element | undefined, direction: Direction): Scrolled {
  latest = scroller && new WeakRef(scroller);
  if (!scroller) return { moved: false, remaining: 0 };
  const { scrollTop, scrollLeft, clientHeight, clientWidth } = scroller;
  const step = (direction === 'up' || direction === 'left' ? -1 : 1) * SHARE_OF_A_PAGE;
  const by = isVertical(direction)
    ? { top: step * Math.min(clientHeight, innerHeight) }
    : { left: step * Math.min(clientWidth, innerWidth) };
  scroller.scrollBy({ ...by, behavior: 'instant' });
  const moved = scroller.scrollTop !== scrollTop || scroller.scrollLeft !== scrollLeft;
  return { moved, remaining: pagesLeft(scroller)[direction] };
}
