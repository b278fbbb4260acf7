// Menus that a page draws itself, as ARIA describes them.
import { isField } from './fields.ts';
import { idOf } from './ids.ts';
import { attribute, closest, descendantsOf, focusedElement, holds, isRendered } from './tree.ts';

const OPENS_A_LIST = '[role="combobox"]:not(select),[aria-haspopup="listbox"]';
const SEARCHES_A_LIST = '[aria-autocomplete],[type="search"],[role="searchbox"],[role="combobox"]';

export const isSearchBox = (element: Element): boolean =>
  isField(element) && element.localName !== 'select' && element.matches(SEARCHES_A_LIST);
export const isOption = (element: Element): boolean => attribute(element, 'role') === 'option';
export const isList = (element: Element): boolean => attribute(element, 'role') === 'listbox';
export const isExpanded = (menu: Element): boolean => attribute(menu, 'aria-expanded') === 'true';

export function menuAround(element: Element): Element | undefined {
  return closest(element, (each) => each.matches(OPENS_A_LIST));
}

/** The elements that an attribute names by their ids. */
export function referredTo(element: Element, name: string): Element[] {
  const root = element.getRootNode();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return [];
  return attribute(element, name)
    .split(/\s+/)
    .flatMap((id) => root.getElementById(id) ?? []);
}

function partsOf(menu: Element): Element[] {
  return [menu, ...referredTo(menu, 'aria-controls'), ...referredTo(menu, 'aria-owns')];
}

export function offers(menu: Element, option: Element): boolean {
  return partsOf(menu).some((part) => holds(part, option));
}

/** The search box that an open menu has put the focus in. */
export function searchBoxOf(menu: Element): string | undefined {
  const focus = focusedElement();
  return focus && isExpanded(menu) && isSearchBox(focus) ? idOf(focus) : undefined;
}

/** The options on show that the markup ties to this menu, and whether it says that it is shut. */
export function menuState(menu: Element): { options: string[]; isShut: boolean } {
  const options = partsOf(menu)
    .flatMap((part) => [...descendantsOf(part)])
    .filter((each) => isOption(each) && isRendered(each));
  return { options: options.map(idOf), isShut: attribute(menu, 'aria-expanded') === 'false' };
}
