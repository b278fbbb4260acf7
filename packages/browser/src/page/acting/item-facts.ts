// The row or card that a control belongs to, from its visible text alone.
import type { Cell, Item, PageFacts } from '@chaperone/core';
import { isField } from '../fields.ts';
import { AGE, Items, kindOf } from '../items.ts';
import { fieldName, inputCaption, labelsOf, squash, textOf } from '../names.ts';
import { isDialog } from '../reading/dialogs.ts';
import { attribute, childrenOf, closest, isRendered, parentOf } from '../tree.ts';

const MENU =
  'nav,[role="menu"],[role="menubar"],[role="toolbar"],[role="tablist"],[role="listbox"]';
const ROW = 'tr,li,[role="row"],[role="listitem"]';
const CELL = 'td,th,[role="cell"],[role="gridcell"],[role="rowheader"]';
const TABLE = 'table,[role="table"],[role="grid"],[role="treegrid"]';
const SELECTED =
  'input[type="checkbox"]:checked,[role="checkbox"][aria-checked="true"],[aria-selected="true"],tr.selected';
const COMMAND =
  'button,select,textarea,input,svg,[role="button"],a[href^="#"],a[href^="javascript:"]';
const SUBMITS = '[type="submit"],button:not([type])';
const TAKES_TEXT = 'textarea,input[type="text"],input[type="password"],input:not([type])';
const TYPED_IN = `table :is(${TAKES_TEXT})`;
const VISIBLE_FIELD = `select,${TAKES_TEXT}`;
const FIELDS_OF_A_FORM = 4;
export const HEADING = 'h1,h2,h3,h4,h5,h6,[role="heading"]';
export const POP_UP = '[role="menu"],[role="listbox"],[popover],.modal,.dropdown-menu,.popover';
const NAMES_THE_ITEM = /title|subject|name|summary/i;
const MOST_NAMED = 30;
const MOST_SELECTED = 1000;
const MOST_CELLS = 12;
const LONGEST_CELL = 400;
/** A link as short as "No" shows one of the item's values. */
const LONGEST_FLAG = 3;
const MOST_LEVELS_UP = 6;

interface Piece extends Cell {
  holder: Element;
}

function isSeen(element: Element): boolean {
  if (getComputedStyle(element).display === 'contents') return true;
  const { width, height, right } = element.getBoundingClientRect();
  const isDrawn = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  return isDrawn && width * height > 4 && right + scrollX > 0;
}

/** The header that stands above a cell. */
function headingAbove(inner: Element): string | undefined {
  const cell = inner.closest(CELL);
  const headerRow = cell?.closest(TABLE)?.querySelector('tr,[role="row"]');
  if (!cell || !headerRow || headerRow.contains(cell)) return undefined;
  const { left, right } = cell.getBoundingClientRect();
  const header = [...headerRow.querySelectorAll('th,thead td,[role="columnheader"]')].find(
    (each) => {
      const bounds = each.getBoundingClientRect();
      return bounds.left <= (left + right) / 2 && (left + right) / 2 <= bounds.right;
    },
  );
  return header && textOf(header);
}

function piecesOf(holder: Element, leftOut: (element: Element) => boolean): Piece[] {
  const inner = childrenOf(holder).filter((child) => child instanceof Element);
  const isOneLine =
    !inner.some((child) => leftOut(child) || getComputedStyle(child).display !== 'inline') &&
    ![...holder.querySelectorAll(`${COMMAND},a`)].some(leftOut);
  if (isOneLine) return [{ text: textOf(holder), holder }];
  return childrenOf(holder).flatMap((child) => {
    if (child instanceof Text) return [{ text: squash(child.data), holder }];
    return child instanceof Element && !leftOut(child) && isSeen(child)
      ? piecesOf(child, leftOut)
      : [];
  });
}

function namesItem({ holder, heading = '' }: Piece): boolean {
  return (
    (holder.closest(HEADING) ?? holder.querySelector(HEADING)) !== null ||
    NAMES_THE_ITEM.test(`${heading} ${attribute(holder, 'class')}`)
  );
}

/** The first words of a row are its name even where they can be clicked, unless the next row has them too. */
function leadsItsRow(control: Element, row: Element, pieces: Piece[]): boolean {
  const first = pieces.find(({ text }) => /\p{L}{2}/u.test(text) && text.length > LONGEST_FLAG);
  const beside = [row.previousElementSibling, row.nextElementSibling].filter((it) => it !== null);
  return (
    first !== undefined &&
    control !== row &&
    !control.matches('button,[role="button"]') &&
    textOf(control).includes(first.text) &&
    beside.length > 0 &&
    !beside.some(({ textContent }) => textContent.includes(first.text))
  );
}

/** A message in a table may have a row of headers, and its text in one wide cell below. */
function bodyUnder(row: Element): Piece[] {
  const [body, ...others] = row.nextElementSibling?.children ?? [];
  const isBody = body?.matches('td[colspan]') && others.length === 0 && !row.querySelector('td');
  const text = body && isBody && isSeen(body) ? textOf(body) : '';
  return body && text && text.length <= LONGEST_CELL ? [{ text, holder: body }] : [];
}

function describeItem(row: Element, control?: Element): Item | undefined {
  const all = (leftOut: (element: Element) => boolean): Piece[] =>
    piecesOf(row, leftOut).filter(
      ({ text }) => /[\p{L}\p{N}]/u.test(text) && text.length <= LONGEST_CELL,
    );
  // A link that the next row has too, such as "Edit", is a command. Any other may be the item's name.
  const beside = [row.previousElementSibling, row.nextElementSibling].flatMap((other) => [
    ...(other?.querySelectorAll('td a,:not(tr,th) > a') ?? []),
  ]);
  const isCommand = (each: Element): boolean =>
    each.matches('a') && beside.length > 0
      ? beside.some(({ textContent }) => textContent === each.textContent) ||
        (each === control && each.matches(COMMAND))
      : each === control || each.matches(COMMAND);
  const isName =
    control &&
    leadsItsRow(
      control,
      row,
      all(() => false),
    );
  const others = all(
    (each) => each.matches(POP_UP) || (!(isName && each === control) && isCommand(each)),
  );
  // A card on a board is all one control.
  const isAllControl = others.length === 0 && control === row;
  const isOnlyAge = others.length > 0 && others.every(({ text }) => AGE.test(text));
  const found = isAllControl || isOnlyAge ? all(() => false) : others;
  const pieces = [...found, ...bodyUnder(row)]
    .slice(0, MOST_CELLS)
    .map((it) => ({ ...it, heading: headingAbove(it.holder) }));
  const worded = pieces.filter(({ text }) => /\p{L}{2}/u.test(text) && !AGE.test(text));
  const name =
    worded.find(({ holder, heading }) => /subject|title/i.test(`${heading} ${holder.className}`)) ??
    worded.find(namesItem) ??
    worded.find(({ holder }) => isName && control.contains(holder)) ??
    worded.find(
      ({ holder, text }) =>
        text.length > LONGEST_FLAG &&
        (holder.matches('a[href]') || holder.querySelector('a[href]')),
    ) ??
    worded.find(({ text }) => /\p{L} \S/u.test(text)) ??
    worded[0] ??
    pieces[0];
  const cellOf = ({ text, heading }: Cell): Cell => (heading ? { text, heading } : { text });
  return name && { name: cellOf(name), cells: pieces.map(cellOf) };
}

/** Whether the row beside has the same control, as the rows of a list do and the parts of a form do not. */
function isRepeated(
  control: Element,
  row: Element,
  others = [row.previousElementSibling, row.nextElementSibling],
): boolean {
  const sentAs = (each: Element): string => attribute(each, 'name').replace(/\d+/g, '');
  const wordsOn = (each: Element): string => inputCaption(each) ?? each.textContent;
  const isTwin = (other: Element): boolean => {
    if (isField(control))
      return (
        sentAs(other) === sentAs(control) &&
        (!labelsOf(control).some(isSeen) || fieldName(other) === fieldName(control))
      );
    if (wordsOn(other) === wordsOn(control)) return true;
    // The buttons of two different forms share their looks. A link that shows a value differs in its words.
    const kind = control.matches(SUBMITS) ? undefined : control.classList[0];
    return !!kind && other.classList.contains(kind);
  };
  return others.some(
    (beside) =>
      beside && (row === control || [...beside.querySelectorAll(control.localName)].some(isTwin)),
  );
}

/** The row or card round a control. A line of a form is none, and nor is a row that lays the page out. */
export function rowAround(control: Element, items = new Items()): Element | undefined {
  if (control.matches('[draggable="true"]:not(a,img)') && /\p{L}{2}/u.test(control.textContent))
    return control;
  const row = items.around(control);
  if (!row || row.closest(MENU) || closest(control, (it) => it === row || isDialog(it)) !== row)
    return undefined;
  if (
    row.matches('fieldset') ||
    row.closest('thead') ||
    row.querySelector('table tr + tr,fieldset,h1') ||
    (!row.matches(ROW) && row.querySelectorAll(TAKES_TEXT).length >= FIELDS_OF_A_FORM)
  )
    return undefined;
  if (isRepeated(control, row)) return row;
  // A form that is one button in a row, with nothing to fill in, acts on that row.
  const form = control.closest('form');
  const isOnlyButton =
    form && row.matches('tr') && row.contains(form) && !row.querySelector(VISIBLE_FIELD);
  if (isOnlyButton && control.matches(SUBMITS) && row.children.length > 2) return row;
  // The line of buttons under a form's fields.
  const fields = form?.querySelectorAll(TYPED_IN) ?? [];
  if (control.matches(SUBMITS) && [...fields].some((it) => !row.contains(it))) return undefined;
  // The last item of a list has no neighbour.
  const isUnderHeader = !!row.querySelector('td + td') && [...row.children].some(headingAbove);
  const selectsIt =
    control.matches('td:first-child:not(:last-child) [type="checkbox"]') &&
    !labelsOf(control).some(isSeen);
  return (
    row.matches('tr')
      ? isUnderHeader || selectsIt
      : !isField(control) && row.matches(`${ROW},article`)
  )
    ? row
    : undefined;
}

function selectedRows(): Element[] {
  const items = new Items();
  const marks = [...document.querySelectorAll(SELECTED)]
    .slice(0, MOST_SELECTED)
    .filter(
      (each) =>
        !each.closest(`${MENU},[role="tree"],thead,tfoot,[role="tab"],[role="option"]`) &&
        isRendered(each),
    );
  const rows = marks.flatMap((each) =>
    each.matches(ROW) ? each : (rowAround(each, items) ?? entryWithHeading(each) ?? []),
  );
  return [...new Set(rows)].filter((row) => row.querySelector('td') || !row.querySelector('th'));
}

/** A post or a product in a list, whose commands lie in a bar of their own below its heading. */
function entryWithHeading(control: Element): Element | undefined {
  // A box with no label selects its entry. Any other field makes it a section of a form.
  const selects =
    control.matches('[type="checkbox"]') && labelsOf(control).length === 0 && isSeen(control);
  if ((isField(control) && !selects) || control.closest(MENU)) return undefined;
  const entry = closest(control, (each) => isDialog(each) || each.querySelector(HEADING) !== null);
  if (!entry || isDialog(entry) || entry.querySelectorAll(HEADING).length > 1) return undefined;
  if (selects && entry.querySelectorAll('input,select,textarea').length > 1) return undefined;
  const wrapsIt = (each: Element): boolean => each.querySelectorAll(HEADING).length === 1;
  const outermost = closest(
    entry,
    (each) => !wrapsIt(each.parentElement ?? each) || !each.parentElement,
  );
  // An anchor or a rule may stand between two entries.
  const others = [...(outermost?.parentElement?.children ?? [])].filter(
    (each) => each !== outermost && wrapsIt(each),
  );
  const isOneOfSeveral =
    outermost && !control.matches(SUBMITS) && isRepeated(control, outermost, others.slice(0, 2));
  return isOneOfSeveral ? entry : undefined;
}

/** The control's own row or card, else the rows that are selected. */
export function itemsFor(element: Element): { items: Item[]; selected?: number } {
  const row = rowAround(element) ?? entryWithHeading(element);
  const own = row && describeItem(row, element);
  // A command for the selection sits in a bar, where its entry has only its own or its menu's name.
  const isInBar =
    own?.cells.length === 1 &&
    (element.closest(POP_UP) !== null ||
      (element.matches('a,button') && own.name.text === textOf(element)));
  const rows = own && !isInBar ? [] : selectedRows();
  if (own && rows.length === 0) return { items: [own] };
  const items = rows.slice(0, MOST_NAMED).flatMap((each) => describeItem(each) ?? []);
  return items.length > 0 ? { items, selected: rows.length } : { items: [] };
}

/** On a board: the heading of the column that an element is, or is in. */
export function columnOf(element: Element): Pick<PageFacts, 'column' | 'board'> {
  const above = headingAbove(element);
  if (above) return { column: above, board: 'table' };
  let at: Element | undefined = element;
  for (
    let level = 0;
    at && at !== document.body && level < MOST_LEVELS_UP;
    level++, at = parentOf(at)
  ) {
    const { left, top, height } = at.getBoundingClientRect();
    const standsBeside = [at.previousElementSibling, at.nextElementSibling].some((other) => {
      const bounds =
        other?.localName === at?.localName ? other?.getBoundingClientRect() : undefined;
      return bounds && bounds.left !== left && Math.abs(bounds.top - top) < height / 2;
    });
    const [first] = standsBeside
      ? piecesOf(at, (each) => each.matches(COMMAND)).filter(({ text }) => text)
      : [];
    if (first && (at === element || !element.contains(first.holder)) && at.childElementCount > 1)
      return { column: attribute(at, 'aria-label') || first.text, board: kindOf(at.parentElement) };
  }
  return {};
}
