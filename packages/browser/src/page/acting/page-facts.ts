// What the page round an element says about the change that it would make.
import type { PageFacts } from '@chaperone/core';
import { squash, textOf } from '../names.ts';
import { isDialog } from '../reading/dialogs.ts';
import { closest, isRendered } from '../tree.ts';

const MOST_TEXTS = 400;
const MOST_COUNTS = 10;
const MOST_ITEMS = 1000;
const LONGEST_LINE = 400;
const ROW = 'tr,li,[role="row"],[role="listitem"]';
const MENU = 'nav,[role="menu"],[role="menubar"],[role="toolbar"],[role="tablist"]';
const SELECTED = 'tbody :checked:not(option),li > :checked,[aria-selected="true"],tr.selected';
const COUNT = /^[^\d:]{2,40}: ?\d{1,6}$/;
const TOTAL =
  /total|amount|to pay|summe|gesamt|betrag|montant|importe|totaal|razem|итого|合计|合計|합계/i;
const PRICE = /\p{Sc}\s?\d|\d\s?(?:\p{Sc}|[A-Z]{3}\b|kr\b|zł|円|元)/u;

/** The text of the line that holds a text node: its table row, or else its nearest block. */
function lineOf(node: Node, mustHold = /(?:)/): string {
  const start = node.parentElement;
  if (!start?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return '';
  const block = closest(start, (each) => getComputedStyle(each).display !== 'inline');
  const lines = [start, block, block?.parentElement].flatMap((each) =>
    each && each.textContent.length <= 4 * LONGEST_LINE ? textOf(each) : [],
  );
  const fitting = lines.slice(1).find((line) => mustHold.test(line)) ?? lines[0] ?? '';
  return fitting.length <= LONGEST_LINE ? fitting : '';
}

function* textsBefore(element: Element, scope: Node): Generator<Text> {
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  walker.currentNode = element;
  for (let count = 0; count < MOST_TEXTS && walker.previousNode(); count++) {
    const node = walker.currentNode;
    if (
      node instanceof Text &&
      !node.parentElement?.closest('script,style,textarea,a,button,option,[contenteditable]')
    )
      yield node;
  }
}

function priceBeside({ parentElement: around }: Element): string {
  const text = around && around.textContent.length <= LONGEST_LINE ? textOf(around) : '';
  return PRICE.test(text) ? text : '';
}

/** The ticked rows of a list that is drawn with plain boxes. Its checkboxes are alike, and have no label. */
function tickedBoxRows(): Element[] {
  const boxes = [...document.querySelectorAll<HTMLInputElement>('input[type="checkbox"][class]')]
    .slice(0, MOST_ITEMS)
    .filter((box) => !box.labels?.length && isRendered(box));
  const hasTwin = (box: Element): boolean =>
    boxes.some((other) => other !== box && other.className === box.className);
  return boxes
    .filter((box) => box.checked && hasTwin(box))
    .flatMap((box) => closest(box, ({ textContent }) => textContent.trim() !== '') ?? []);
}

function itemsFor(element: Element): string[] {
  const own = element.closest(MENU) ? null : element.closest(ROW);
  const selected = [...document.querySelectorAll(SELECTED)]
    .slice(0, MOST_ITEMS)
    .filter((each) => !each.closest(`${MENU},[role="tree"]`))
    .flatMap((each) => each.closest(ROW) ?? []);
  const isOnlyAButton = own && squash(own.textContent) === squash(element.textContent);
  const rows =
    own && !isOnlyAButton ? [own] : [...new Set(selected.length > 0 ? selected : tickedBoxRows())];
  return rows.map((row) => squash(row.textContent.slice(0, LONGEST_LINE)));
}

export function pageFactsOf(element: Element): PageFacts {
  const dialog = closest(element, isDialog);
  const scope = dialog ?? element.closest('main') ?? element.getRootNode();
  let [question, total, price] = ['', '', ''];
  const counts: string[] = [];
  for (const node of textsBefore(element, scope)) {
    const text = node.data.trim();
    if (!question && /[?？]/.test(text)) question = lineOf(node);
    if (!question && COUNT.test(text) && counts.length < MOST_COUNTS) counts.unshift(lineOf(node));
    if (!total && TOTAL.test(text))
      total = [lineOf(node, PRICE)].find((line) => PRICE.test(line)) ?? '';
    if (!price && !total && PRICE.test(text)) price = lineOf(node);
  }
  const headings = (dialog ?? document).querySelectorAll(
    dialog ? 'h1,h2,h3,[role="heading"]' : 'h1',
  );
  const heading = [...headings].findLast(isRendered);
  return {
    heading: heading ? textOf(heading) : '',
    title: document.title,
    question,
    counts: question ? counts.filter(Boolean) : [],
    // A basket's total in the page's header must not stand in for the price beside the button.
    total: (total.includes(price) ? total : `${price} ${total}`.trim()) || priceBeside(element),
    items: itemsFor(element),
  };
}
