// What a control is about, where it stands in no row of a list.
import type { Cell } from '@chaperone/core';
import { isField } from '../fields.ts';
import { kindOf } from '../items.ts';
import { squash, textOf } from '../names.ts';
import { isDialog } from '../reading/dialogs.ts';
import { attribute, closest, isRendered } from '../tree.ts';
import { HEADING } from './item-facts.ts';

const ARTICLE = 'article,[role="article"]';
const SWITCH = '[role="switch"],[role="checkbox"],input[type="checkbox"]';
const NO_VALUE = 'a,button,label,option,select,textarea,th,dt,legend,script,[contenteditable]';
const LONGEST_NAME = 120;
const MOST_TEXTS = 400;
const MOST_SWITCHES = 200;

const headingsIn = (holder: Element): Element[] =>
  [...holder.querySelectorAll(HEADING)].filter(isRendered);

/** Without icons, and what only a screen reader gets. */
function visibleTextsIn(root: Element): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  for (let count = 0; count < MOST_TEXTS && walker.nextNode(); count++) {
    const { currentNode: node } = walker;
    const holder = node.parentElement;
    if (!(node instanceof Text) || !holder || !/[\p{L}\p{N}]/u.test(node.data)) continue;
    const { width, height } = holder.getBoundingClientRect();
    const isDrawn = holder.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (isDrawn && width * height > 4 && !holder.closest('[aria-hidden="true"]')) texts.push(node);
  }
  return texts;
}

/** A button of an article, or in the title bar of one of several like panels. */
function headingOfPanel(control: Element): string | undefined {
  if (isField(control) || control.matches(SWITCH) || closest(control, isDialog)) return undefined;
  const bar = closest(control, (each) => headingsIn(each).length > 0);
  const [heading, ...others] = bar ? headingsIn(bar) : [];
  if (!bar || !heading || others.length > 0 || heading.contains(control)) return undefined;
  const isPanel = (each: Element): boolean =>
    each.matches(ARTICLE) ||
    (each !== bar &&
      each.classList.length > 0 &&
      [each.previousElementSibling, each.nextElementSibling].some(
        (other) => other && kindOf(other) === kindOf(each) && headingsIn(other).length > 0,
      ));
  const panel = closest(bar, isPanel);
  // An article that is the whole page has the page's heading.
  const isOwn = panel && headingsIn(panel)[0] === heading && !heading.matches('h1');
  return isOwn ? textOf(heading) : undefined;
}

/** Switches that read alike are told apart by the words beside each, or in the block above each. */
function wordsBySwitch(control: Element): string | undefined {
  if (!control.matches(SWITCH)) return undefined;
  const wordsOn = (each: Element): string =>
    attribute(each, 'aria-label') || textOf(each.closest('label') ?? each);
  const words = wordsOn(control);
  const all = [...document.querySelectorAll(SWITCH)]
    .slice(0, MOST_SWITCHES)
    .filter((each) => isRendered(each) && wordsOn(each) === words);
  if (!words || all.length < 2 || !all.includes(control)) return undefined;
  const lineOf = (one: Element): Element | undefined =>
    closest(one, ({ parentElement }) =>
      all.some((it) => it !== one && parentElement?.contains(it)),
    );
  const nameIn = (holder: Element | null | undefined): string | undefined =>
    (holder ? visibleTextsIn(holder) : [])
      .map(({ data }) => squash(data))
      .find((text) => text !== words && /\p{L}{2}/u.test(text));
  const line = lineOf(control);
  const above = all.map((each) => lineOf(each)?.previousElementSibling);
  const alternates = above.every(
    (each) => each && kindOf(each) === kindOf(above[0]) && !each.querySelector(SWITCH),
  );
  const isBare = above.every((each) => !each?.matches(SWITCH));
  return nameIn(line) ?? (alternates && isBare ? nameIn(line?.previousElementSibling) : undefined);
}

/** A form shows the key of its record as plain text, and has the same in its address. */
function keyShownByForm(control: Element): Cell | undefined {
  const form = control.closest('form');
  if (!form) return undefined;
  const keys = [...new URLSearchParams(location.search).values()].filter((key) =>
    /\p{L}{2}/u.test(key),
  );
  const texts = keys.length > 0 ? visibleTextsIn(form) : [];
  const at = texts.findIndex(
    ({ data, parentElement }) =>
      keys.includes(squash(data)) && !parentElement?.closest(`${NO_VALUE},${HEADING}`),
  );
  const [label, value] = [texts[at - 1], texts[at]];
  // The words before it are what the page map masks it by.
  return value && { text: squash(value.data), ...(label && { heading: squash(label.data) }) };
}

export function ownerOf(control: Element): Cell | undefined {
  const text = headingOfPanel(control) ?? wordsBySwitch(control);
  const owner = text ? { text } : keyShownByForm(control);
  return owner && owner.text.length <= LONGEST_NAME ? owner : undefined;
}
