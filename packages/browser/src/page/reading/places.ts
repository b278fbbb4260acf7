import type { Span, Surroundings } from '@chaperone/core';
import { showsAChoice } from '../closed-menus.ts';
import { hashOf, Items, kindOf, type ItemPrint } from '../items.ts';
import { squash } from '../names.ts';
import { closest, parentOf } from '../tree.ts';
import { isDialog } from './dialogs.ts';
import { isCurrent } from './emphasis.ts';
import { remembered } from './slices.ts';

/** Where a control is on its page, by which it is known again after a redraw. */
export interface ControlPlace extends Surroundings {
  item?: ItemPrint;
  /** For a control in no item: a hash of the markup round it, and of its dialog or heading. */
  section?: number;
  /** It is an entry of the site's navigation, which is the same thing on every page. */
  isWay?: boolean;
}

const MOST_GROUPS = 8;
const MOST_PARTS_OF_A_FORM = 2000;
const LONGEST_MESSAGE = 600;

const headingIn = remembered((part: Element) => part.querySelector('h1,h2')?.textContent);

/** A dialog or a toast is about one thing, which its words name. The next may be about another. */
const isMessage = remembered(
  (part: Element) =>
    isDialog(part) ||
    (getComputedStyle(part).position === 'fixed' &&
      squash(part.textContent).length < LONGEST_MESSAGE),
);

/** Kept for as long as the document, since on a page that it does not list a menu marks no entry. */
const currentKinds = new Set<string>();
const currentKindsIn = remembered((menu: Element): Set<string> => {
  for (const each of [...menu.querySelectorAll('*')].filter(isCurrent))
    currentKinds.add(kindOf(each));
  return currentKinds;
});

/** A toolbar may be marked as navigation too, but none of its buttons stands for the page that is open. */
function isWay(control: Element): boolean {
  const menu = control.closest('nav,[role="navigation"]');
  const isLikeCurrent = (each: Element | null): boolean =>
    !!menu && !!each && currentKindsIn(menu).has(kindOf(each));
  const { parentElement: holder } = control;
  return isLikeCurrent(control) || (holder?.childElementCount === 1 && isLikeCurrent(holder));
}

/** Without what its drawn menus show, which changes as a form in it is filled in. */
const wordsOfMessage = remembered((message: Element): string => {
  if (message.getElementsByTagName('*').item(MOST_PARTS_OF_A_FORM)) return message.textContent;
  const wordsIn = (node: Node): string => {
    if (!(node instanceof Element)) return node.nodeValue ?? '';
    const isMenu = node !== message && showsAChoice(node);
    return isMenu ? '' : [...node.childNodes].map(wordsIn).join('');
  };
  return wordsIn(message);
});

function sectionOf(control: Element): number {
  const message = closest(control, isMessage);
  const titled = isWay(control)
    ? undefined
    : closest(control, (each) => headingIn(each) !== undefined);
  const title = message ? wordsOfMessage(message) : titled && headingIn(titled);
  const parent = parentOf(control);
  const markup = [control.localName, kindOf(parent), kindOf(parent && parentOf(parent))];
  // A count in a heading, as in "Inbox (3)", changes while the section stays.
  return hashOf([...markup, squash(title ?? '').replace(/\(\d+\)/, '')].join());
}

/** Notes for each control its item, and the parts of the page that hold it. */
export class ControlPlaces {
  /** By the control's id. */
  readonly all: Record<string, ControlPlace> = {};
  readonly items: Items;
  /** The controls whose surroundings the reader has not left yet. */
  #open: { place: ControlPlace; item: Element | undefined; number: number }[] = [];
  #count = 0;

  constructor(shapes: number[] | undefined) {
    this.items = new Items(shapes);
  }

  /** Returns the control's item. One that `holdsItems`, such as a column, stays itself whatever is in it. */
  add(id: string, control: Element, holdsItems = false): Element | undefined {
    const item = holdsItems ? undefined : this.items.around(control);
    const print = item ? { item: this.items.printOf(item) } : { section: sectionOf(control) };
    const place = (this.all[id] = { ...print, ...(isWay(control) && { isWay: true }), groups: [] });
    this.#open.push({ place, item, number: this.#count++ });
    return item;
  }

  /** How many controls have been met. */
  get count(): number {
    return this.#count;
  }

  /** The reader has read an element, which holds these passages and the controls from `first` on. */
  leave(element: Element, passages: Span, first: number, standsApart: boolean): void {
    const from = this.#open.findLastIndex(({ number }) => number < first) + 1;
    const stillOpen = this.#open.splice(from).filter(({ place, item }) => {
      const last = place.groups.at(-1);
      const isLarger = !last || passages.start < last.start || passages.end > last.end;
      if (element === item) place.row = passages;
      if (isLarger && (standsApart || element === item)) place.groups.push(passages);
      return item ? element !== item : place.groups.length < MOST_GROUPS;
    });
    for (const each of stillOpen) this.#open.push(each);
  }
}
