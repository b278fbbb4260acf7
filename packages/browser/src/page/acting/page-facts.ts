// What the page round an element says about the change that it would make.
import type { PageFacts } from '@chaperone/core';
import { isField } from '../fields.ts';
import { kindOf } from '../items.ts';
import { inputCaption, textOf } from '../names.ts';
import { isDialog } from '../reading/dialogs.ts';
import { closest, isRendered } from '../tree.ts';
import { columnOf, HEADING, itemsFor, rowAround } from './item-facts.ts';
import { ownerOf } from './owner-facts.ts';

const MOST_TEXTS = 400;
const MOST_COUNTS = 10;
const MOST_HIDDEN_FIELDS = 200;
const DEEPEST_IN_FORM = 7;
const SHORTEST_CARD = 120;
const LONGEST_LINE = 400;
const RECORD = 'tr,li,article,[role="row"],[role="listitem"]';
const SECTION = 'fieldset,section,article,aside,nav,details,form,td,li';
const RANDOM = /^(?=.*\d)(?=.*[a-z])[\w+/=\\-]{8,}$/i;
const TOKEN_NAME = /csrf|xsrf|nonce|tok|hash|key|sec|crumb/i;
const COUNT = /^[^\d:]{2,40}: ?\d{1,6}$/;
const TOTAL =
  /total|amount|to pay|summe|gesamt|betrag|montant|importe|totaal|razem|итого|合计|合計|합계/i;
const PRICE = /\p{Sc}\s?\d|\d\s?(?:\p{Sc}|[A-Z]{3}\b|kr\b|zł|円|元)/u;

/** Without the links and buttons at its end, which answer it and are no part of it. */
function withoutAnswers(line: string, holder: Element | null | undefined): string {
  const answers = [...(holder?.querySelectorAll('a,button') ?? [])].map((each) => textOf(each));
  return answers.reduceRight(
    (rest, answer) =>
      answer && rest.endsWith(answer) ? rest.slice(0, -answer.length).trim() : rest,
    line,
  );
}

/** The text of the nearest heading before an element, among those that `counts` accepts. */
export function headingBefore(
  element: Element,
  scope: ParentNode,
  counts: (heading: Element) => boolean = () => true,
): string {
  const heading = [...scope.querySelectorAll(`${HEADING},legend`)].findLast(
    (each) =>
      each.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING &&
      counts(each) &&
      isRendered(each),
  );
  return heading ? textOf(heading) : '';
}

/** Whether a heading is that of a card with buttons of its own, and the element is in the like card after it. */
function headsAnotherCard(heading: Element, element: Element): boolean {
  const card = closest(heading, (each) => each.parentElement?.contains(element) ?? true);
  const own = closest(element, (each) => each.parentElement === card?.parentElement);
  if (!card?.classList[0] || card === own || kindOf(card) !== kindOf(own)) return false;
  return card.querySelector('button') !== null && card.clientHeight >= SHORTEST_CARD;
}

/** The text of the line that holds a text node: its table row, or else its nearest block. */
function lineOf(node: Node, mustHold = /(?:)/): string {
  const start = node.parentElement;
  if (!start?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return '';
  const block = closest(start, (each) => getComputedStyle(each).display !== 'inline');
  const lines = [start, block, block?.parentElement].flatMap((each) =>
    each && each.textContent.length <= 4 * LONGEST_LINE ? textOf(each) : [],
  );
  // A label's value is in the next block, as in a list of terms.
  const next = block?.nextElementSibling;
  if (block && next && next.textContent.length <= LONGEST_LINE && isRendered(next))
    lines.splice(2, 0, `${textOf(block)} ${textOf(next)}`);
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

function buttonAfter(field: Element): string | undefined {
  if (!isField(field) && !field.matches('[role="radio"]')) return undefined;
  let group = field.parentElement;
  for (let level = 0; group && level < DEEPEST_IN_FORM; level++, group = group.parentElement) {
    const button = [...group.querySelectorAll('button,[type="submit"]')].find(
      (each) =>
        field.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING && isRendered(each),
    );
    if (button) return inputCaption(button) ?? textOf(button);
  }
  return undefined;
}

/** A token is told from an id by its field's name, or by standing in more than one form. */
function tokensOfPage(): string[] {
  const hidden = [...document.querySelectorAll<HTMLInputElement>('form input[type="hidden"]')]
    .slice(0, MOST_HIDDEN_FIELDS)
    .filter(({ value }) => RANDOM.test(value));
  const isShared = (field: HTMLInputElement): boolean =>
    !/id$/i.test(field.name) &&
    hidden.some(({ form, value }) => form !== field.form && value === field.value);
  const inLink = document.querySelector<HTMLAnchorElement>(
    'a[href*="token=" i],a[href*="nonce=" i]',
  );
  const tokens = [
    ...hidden
      .filter((field) => TOKEN_NAME.test(field.name) || isShared(field))
      .map(({ value }) => value),
    document.querySelector<HTMLMetaElement>('meta[name*="csrf" i][name*="token" i]')?.content,
    /(?:token|nonce)=([\w-]{8,})/i.exec(inLink?.href ?? '')?.[1],
  ];
  return [...new Set(tokens)].filter((token): token is string => !!token);
}

export function pageFactsOf(element: Element): PageFacts {
  const dialog = closest(element, isDialog);
  // Answers that stand one above the other look like a list.
  const isAnswer = dialog !== undefined && element.matches('button,[role="button"]');
  const around = rowAround(element);
  const row = isAnswer && around === element ? undefined : around;
  const scope = dialog ?? element.closest('main') ?? element.getRootNode();
  let [question, total, price] = ['', '', ''];
  const counts: string[] = [];
  for (const node of textsBefore(element, scope)) {
    const text = node.data.trim();
    // What the rows of a list say is not the page's question.
    const mayAsk = !question && !row && /[?？]/.test(text);
    if (mayAsk && (node.parentElement?.closest(RECORD)?.contains(element) ?? true))
      question = withoutAnswers(lineOf(node), node.parentElement?.parentElement);
    if (!question && COUNT.test(text) && counts.length < MOST_COUNTS) counts.unshift(lineOf(node));
    if (!total && TOTAL.test(text))
      total = [lineOf(node, PRICE)].find((line) => PRICE.test(line)) ?? '';
    if (!price && !total && PRICE.test(text)) price = lineOf(node);
  }
  const heading = dialog
    ? [...dialog.querySelectorAll(HEADING)].find(isRendered)
    : [...document.querySelectorAll('h1')].findLast(isRendered);
  return {
    heading: heading ? textOf(heading) : '',
    section: headingBefore(
      element,
      dialog ?? document,
      (each) =>
        (each.closest(SECTION)?.contains(element) ?? true) && !headsAnotherCard(each, element),
    ),
    title: document.title,
    question,
    counts: question ? counts.filter(Boolean) : [],
    // A basket's total in the page's header must not stand in for the price beside the button.
    total: (total.includes(price) ? total : `${price} ${total}`.trim()) || priceBeside(element),
    ...itemsFor(element),
    owner: ownerOf(element),
    nextButton: buttonAfter(element),
    ...columnOf(element),
    tokens: tokensOfPage(),
  };
}
