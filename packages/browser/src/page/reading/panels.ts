// Text behind an opaque panel is not in the pixels, and its box would cover what is in front.
// Wherever there is any doubt that the panel hides it, the box stays.
import type { Rect } from '@chaperone/core';
import { boundsOf, centreOf, intersect, pad, viewportRect } from '../rects.ts';
import { closest, holds, parentOf } from '../tree.ts';
import { isOpaque } from './colours.ts';
import { remembered } from './slices.ts';
import type { Survey } from './survey.ts';

const SMALLEST_PANEL = 40;
const ONLY_SHIFTS = /^(none|matrix\(1, 0, 0, 1, .*)$/;
const PLAIN_STYLE = {
  opacity: '1',
  'mix-blend-mode': 'normal',
  'clip-path': 'none',
  'mask-image': 'none',
  rotate: 'none',
  scale: 'none',
  zoom: '1',
};

const isDrawnPlainly = remembered((element: Element | undefined): boolean => {
  if (!element) return true;
  const style = getComputedStyle(element);
  return (
    Object.entries(PLAIN_STYLE).every(([name, value]) => style.getPropertyValue(name) === value) &&
    /^(none|drop-shadow\((rgba?\([^)]*\))?[^()]*\))$/.test(style.filter) &&
    ONLY_SHIFTS.test(style.transform) &&
    element.getAnimations().every(({ playState }) => playState !== 'running') &&
    isDrawnPlainly(parentOf(element))
  );
});

/** The part of an element that its background is sure to fill, if it floats over other things. */
function solidAreaOf(element: Element): Rect | undefined {
  const style = getComputedStyle(element);
  const isBox =
    /^(block|flex|grid|flow-root)$/.test(style.display) && element instanceof HTMLElement;
  if (!isBox || !isOpaque(style) || style.backgroundClip !== 'border-box') return undefined;
  const floats = (each: Element): boolean => getComputedStyle(each).position !== 'static';
  if (style.visibility !== 'visible' || style.borderRadius.includes('%')) return undefined;
  if (!closest(element, floats) || !isDrawnPlainly(element)) return undefined;
  const radius = Math.max(0, ...(style.borderRadius.match(/[\d.]+/g) ?? []).map(Number));
  const area = pad(boundsOf(element), -radius / 3);
  return Math.min(area.width, area.height) >= SMALLEST_PANEL ? area : undefined;
}

const panelsOf = remembered((survey: Survey) =>
  [...survey.relevant].flatMap((element) => {
    const area = solidAreaOf(element);
    const shown = area && intersect(area, viewportRect());
    return shown ? [{ element, area: shown }] : [];
  }),
);

/** Only the browser knows what it drew on top, and whether something has clipped the panel there. */
function liesOver(panel: Element, element: Element, overlap: Rect): boolean {
  const { x, y, width, height } = pad(overlap, -0.5);
  const corners = [x, x + width].flatMap((across) =>
    [y, y + height].map((down) => [across, down] as const),
  );
  if (!corners.every((corner) => document.elementsFromPoint(...corner).includes(panel)))
    return false;
  const middle = centreOf(overlap);
  const layers = document.elementsFromPoint(middle.x, middle.y);
  const above = layers.indexOf(panel);
  if (above < 0 || layers.includes(element)) return above >= 0 && layers.indexOf(element) > above;
  // What lies behind a modal dialog is inert, and so is not among the layers.
  return (
    panel.closest(':modal') !== null &&
    !closest(element, (each) => each.matches(':modal,:popover-open'))
  );
}

/** What is left of a rectangle, where that is one rectangle. */
function outside(rect: Rect, hidden: Rect): Rect | undefined {
  const [left, top] = [hidden.x - rect.x, hidden.y - rect.y];
  const [right, bottom] = [rect.width - hidden.width - left, rect.height - hidden.height - top];
  const strips = [
    left > 0.01 && { ...rect, width: left },
    right > 0.01 && { ...rect, x: hidden.x + hidden.width, width: right },
    top > 0.01 && { ...rect, height: top },
    bottom > 0.01 && { ...rect, y: hidden.y + hidden.height, height: bottom },
  ].filter((strip) => strip !== false);
  return strips.length > 1 ? rect : strips[0];
}

/** The part of `rect`, in which `element` draws, that no panel hides. */
export function clearOfPanels(rect: Rect, element: Element, survey: Survey): Rect | undefined {
  if (survey.scope !== 'viewport') return rect;
  let left: Rect | undefined = rect;
  for (const { element: panel, area } of panelsOf(survey)) {
    const overlap: Rect | undefined = left && intersect(left, area);
    if (!left || !overlap || holds(panel, element) || holds(element, panel)) continue;
    if (liesOver(panel, element, overlap)) left = outside(left, overlap);
  }
  return left;
}
