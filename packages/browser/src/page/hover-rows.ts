import { textOf } from './names.ts';
import { boundsOf } from './rects.ts';
import { delegatesToChildren } from './roles.ts';

const ROW = 'tr,li,article,[role="row"],[role="listitem"]';
const BUTTON = 'button,[role="button"],a[href],[onclick],input[type="button"],input[type="submit"]';
// These are opened by a control of their own.
const OPENED_APART = 'ul,[role="menu"],dialog,[role="dialog"],details';
// What holds one of these is a part of the page, and no row.
const LARGER_THINGS = `${ROW},h1,h2,table,textarea,[contenteditable],input:not([type]),input[type="text"]`;
const LONGEST_ROW = 400;
const TALLEST_UNMARKED_ROW = 130;

const listeningForHover = new WeakSet<Element>();

export function setListeningForHover(element: Element): void {
  listeningForHover.add(element);
}

function isRow(element: Element): boolean {
  if (element.matches(ROW)) return true;
  if (!element.matches('div:not([role])')) return false;
  return [element.previousElementSibling, element.nextElementSibling].some(
    (other) => other?.localName === 'div' && other.classList[0] === element.classList[0],
  );
}

function hasHiddenButton(row: Element): boolean {
  return [...row.querySelectorAll(BUTTON)].some((button) => {
    const holder = button.closest(OPENED_APART);
    const isShown = button.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    return !isShown && !(holder && row.contains(holder));
  });
}

/**
 * A row whose buttons show only under the pointer needs a ref of its own, to be hovered by. Its
 * buttons are there and hidden, or a listener may make them.
 */
export function showsMoreOnHover(element: Element): boolean {
  const listens = listeningForHover.has(element) && !delegatesToChildren(element);
  if (!listens && !(element.firstElementChild && isRow(element))) return false;
  if (element.textContent.length > 5 * LONGEST_ROW || element.querySelector(LARGER_THINGS))
    return false;
  if (!(listens || hasHiddenButton(element)) || element === document.body) return false;
  if (!element.matches(ROW) && boundsOf(element).height > TALLEST_UNMARKED_ROW) return false;
  const { length } = textOf(element);
  return length > 0 && length < LONGEST_ROW;
}
