// Menus that a page keeps in its markup, hidden until their button is pressed.
import { referredTo } from './menus.ts';
import { squash } from './names.ts';

const ENTRY = 'a,button,[role="option"],[role^="menuitem"],label';
const MOST_PARTS = 400;
const LONGEST_ENTRY = 80;

function mayBeMenu(element: Element): boolean {
  return (
    element.matches('[role="menu"],[role="listbox"]') ||
    getComputedStyle(element).position === 'absolute'
  );
}

function isClosedMenu(element: Element): boolean {
  if (element.childElementCount === 0) return false;
  if (element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  return mayBeMenu(element);
}

/** Leaves out what would stay hidden in the open menu. */
function partsOf(element: Element): Node[] {
  return [...element.childNodes].filter(
    (node) =>
      node instanceof Text ||
      (node instanceof HTMLElement && getComputedStyle(node).display !== 'none'),
  );
}

function wordsIn(node: Node): string {
  return node instanceof Element ? partsOf(node).map(wordsIn).join(' ') : (node.nodeValue ?? '');
}

function entriesIn(holder: Element): Element[] {
  return partsOf(holder).flatMap((part) => {
    if (!(part instanceof Element)) return [];
    const isEntry = part.matches(ENTRY) || getComputedStyle(part).cursor === 'pointer';
    return isEntry && !part.matches('ul,ol') ? [part] : entriesIn(part);
  });
}

/** Whether it is the button of a drawn menu, open or closed, or the list that follows such a button. */
export function showsAChoice(element: Element): boolean {
  const isPair = (button: Element | null, list: Element | null): boolean =>
    !!button &&
    !!list &&
    list.childElementCount > 0 &&
    mayBeMenu(list) &&
    getComputedStyle(button).cursor === 'pointer' &&
    entriesIn(list).length > 1;
  return (
    isPair(element, element.nextElementSibling) ||
    isPair(element, element.lastElementChild) ||
    isPair(element.previousElementSibling, element)
  );
}

/** What a control would offer if it were pressed. Empty where the markup does not tell. */
export function closedMenuOf(control: Element): string[] {
  const menu = [
    ...referredTo(control, 'aria-controls'),
    control.nextElementSibling,
    control.lastElementChild,
  ].find((each) => each && isClosedMenu(each));
  if (!menu || menu.getElementsByTagName('*').item(MOST_PARTS)) return [];
  const entries = entriesIn(menu)
    .map((entry) => squash(wordsIn(entry)))
    .filter((words) => /[\p{L}\p{N}]/u.test(words));
  const isMenu = entries.length > 1 && entries.every(({ length }) => length <= LONGEST_ENTRY);
  return isMenu ? entries : [];
}
