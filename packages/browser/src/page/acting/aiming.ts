import type { Point, Rect } from '@chaperone/core';
import { nameOf } from '../element-name.ts';
import { idOf } from '../ids.ts';
import { labelsOf } from '../names.ts';
import { isDialog } from '../reading/dialogs.ts';
import { boundsOf, encloses, intersect, rectOf, union, viewportRect } from '../rects.ts';
import { declaredRole, isDisabled } from '../roles.ts';
import { closest, elementAt, holds } from '../tree.ts';
import { activatedBy } from './facts.ts';
import { nextFrame } from './quiet.ts';

export interface Obstruction {
  role: string;
  name: string;
  /** A control in it that may dismiss it. */
  id: string | undefined;
}

export type Aim =
  | { state: 'ready'; point: Point; bounds: Rect; pressedId: string }
  | { state: 'covered'; cover: Obstruction }
  | { state: 'hidden' | 'disabled' | 'moving' };

// The middle first, then points that miss a badge or an inner button that sits there.
const SPOTS = [0.5, 0.2, 0.8, 0.05, 0.95];
const LARGE_PX = 150;
const ALIGNMENTS: ScrollLogicalPosition[] = ['center', 'end', 'start'];

/** What the pointer may land on to press an element: itself, or the label of a hidden input. */
function surfacesOf(element: Element): Element[] {
  const hasBox = (each: Element): boolean => {
    const { width, height } = boundsOf(each);
    return width > 1 && height > 1 && each.checkVisibility({ visibilityProperty: true });
  };
  const own = hasBox(element) ? [element] : [...element.querySelectorAll(':scope > *')];
  return [...own, ...labelsOf(element)].filter(hasBox);
}

function presses(element: Element, hit: Element | undefined): boolean {
  if (!hit) return false;
  const pressed = activatedBy(hit);
  if (pressed === element) return true;
  // A control inside the element would take the click for itself.
  return holds(element, hit) && !(pressed && holds(element, pressed));
}

/** A tag in a row can have a click of its own, though it is no control. The row's title leads where the row does. */
function isAside(element: Element, hit: Element | undefined): boolean {
  const inner = hit?.closest('a,[data-action],[onclick]');
  if (!inner || inner === element || !element.contains(inner)) return false;
  return !element.textContent.trim().startsWith(inner.textContent.trim() || '\n');
}

/** A title that is a link in all but its address. Only that is sure to open its row. */
function titlesOf(element: Element): Element[] {
  const title = element.querySelector('a:not([href])');
  const words = title?.textContent.trim();
  return title && words && element.textContent.trim().startsWith(words) ? [title] : [];
}

/** An upload button is often only artwork, under a see-through file input that takes the click. */
function isSeeThroughChooser(hit: Element | undefined): boolean {
  return hit?.matches('input[type="file"]') === true && Number(getComputedStyle(hit).opacity) < 0.1;
}

function freePoint(
  surfaces: Element[],
  accepts: (hit: Element | undefined) => boolean,
): Point | undefined {
  for (const rect of surfaces.flatMap((surface) => [...surface.getClientRects()])) {
    const visible = intersect(rectOf(rect), viewportRect());
    if (!visible) continue;
    for (const down of SPOTS) {
      for (const across of SPOTS) {
        const point = {
          x: visible.x + visible.width * across,
          y: visible.y + visible.height * down,
        };
        if (accepts(elementAt(point.x, point.y))) return point;
      }
    }
  }
  return undefined;
}

export function describeCover(hit: Element): Obstruction {
  const floats = (each: Element): boolean =>
    ['fixed', 'sticky'].includes(getComputedStyle(each).position);
  const cover =
    closest(hit, isDialog) ?? closest(hit, floats) ?? document.querySelector(':modal') ?? hit;
  const control = declaredRole(cover)
    ? cover
    : cover.querySelector('button,[role="button"],a[href]');
  return {
    role: isDialog(cover) ? 'dialog' : (declaredRole(cover) ?? 'element'),
    name: nameOf(cover),
    id: control ? idOf(control) : undefined,
  };
}

export interface AimOptions {
  /** Goes up with each try, to scroll the element to another part of the screen. */
  attempt: number;
  /** A parent frame hid the point last time, so scroll even if it looks free from here. */
  mustScroll: boolean;
  allowDisabled: boolean;
}

/** One try at finding a point where the pointer would press an element. */
export async function aim(element: Element, options: AimOptions): Promise<Aim> {
  const surfaces = surfacesOf(element);
  const [first] = surfaces;
  if (!first) return { state: 'hidden' };
  if (!options.allowDisabled && isDisabled(element)) return { state: 'disabled' };
  const find = (): Point | undefined =>
    freePoint(titlesOf(element), (hit) => presses(element, hit)) ??
    freePoint(surfaces, (hit) => presses(element, hit) && !isAside(element, hit)) ??
    freePoint(surfaces, (hit) => presses(element, hit)) ??
    // All of it is an inner control, which is then what gets judged and pressed.
    freePoint(surfaces, (hit) => hit !== undefined && holds(element, hit)) ??
    freePoint(surfaces, isSeeThroughChooser);
  // Scrolling to the middle of a long column would take the card that is dragged out of view.
  const inView = intersect(boundsOf(first), viewportRect());
  const showsEnough = inView !== undefined && Math.min(inView.width, inView.height) >= LARGE_PX;
  if (
    options.mustScroll ||
    !(showsEnough || encloses(viewportRect(), boundsOf(first))) ||
    !find()
  ) {
    const block = ALIGNMENTS[options.attempt % ALIGNMENTS.length];
    first.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    // Input is routed by what was last drawn.
    await nextFrame();
  }
  const before = JSON.stringify(boundsOf(first));
  await nextFrame();
  if (JSON.stringify(boundsOf(first)) !== before) return { state: 'moving' };

  const point = find();
  const hit = point && elementAt(point.x, point.y);
  if (point && hit) {
    const bounds = surfaces.includes(element)
      ? boundsOf(element)
      : surfaces.map(boundsOf).reduce(union);
    return { state: 'ready', point, bounds, pressedId: idOf(activatedBy(hit) ?? element) };
  }
  const anywhere = freePoint(surfaces, (each) => each !== undefined);
  const cover = anywhere && elementAt(anywhere.x, anywhere.y);
  // The pointer falls through to what holds it, which is how many pagers switch a link off.
  const isSwitchedOff = cover && cover !== document.documentElement && holds(cover, element);
  if (isSwitchedOff && getComputedStyle(element).pointerEvents === 'none')
    return { state: 'disabled' };
  return cover ? { state: 'covered', cover: describeCover(cover) } : { state: 'hidden' };
}

export function stillPresses(element: Element, { x, y }: Point): boolean {
  return presses(element, elementAt(x, y));
}

export type Landing = 'landed' | 'intercepted' | 'missed';

const POINTER_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'contextmenu',
];
let armed: { landing: Landing; stop: AbortController } | undefined;

/**
 * Checks the click again as it arrives, and swallows it if something else has slipped under the
 * pointer or if it comes after the host has given up on it.
 */
export function guardClick(element: Element, validForMs: number): void {
  releaseClick();
  const guard = { landing: 'missed' as Landing, stop: new AbortController() };
  const expiresAt = performance.now() + validForMs;
  const check = (event: Event): void => {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    if (guard.landing === 'missed') {
      const onTarget = stillPresses(element, { x: event.clientX, y: event.clientY });
      guard.landing = onTarget && performance.now() < expiresAt ? 'landed' : 'intercepted';
    }
    if (guard.landing === 'landed') return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of POINTER_EVENTS) {
    addEventListener(type, check, { capture: true, signal: guard.stop.signal });
  }
  // Chrome's own menu would open on the person's screen. A page's menu has had its event by then.
  addEventListener('contextmenu', (event) => event.preventDefault(), { signal: guard.stop.signal });
  // Queued input runs before timers, so a click that a busy page held back still meets the guard.
  setTimeout(() => setTimeout(() => guard.stop.abort(), 1000), validForMs);
  armed = guard;
}

export function releaseClick(): Landing {
  const landing = armed?.landing ?? 'missed';
  armed?.stop.abort();
  armed = undefined;
  return landing;
}
