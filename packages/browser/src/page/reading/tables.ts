import { textOf } from '../names.ts';
import { boundsOf, centreOf } from '../rects.ts';
import { remembered } from './slices.ts';

const TABLE = 'table,[role="table"],[role="grid"],[role="treegrid"]';
const ROW = 'tr,[role="row"]';
const CELL = 'td,th,[role="cell"],[role="gridcell"],[role="columnheader"],[role="rowheader"]';
const HEADER_CELL = 'th,[role="columnheader"]';
// A row with more in it than this lays a page out, and holds no record.
const LONGEST_ROW = 1500;
const SAYS_NOTHING = /^(value|values|details?|data|info|information)?$/i;

export interface Column {
  name: string;
  left: number;
  right: number;
}

export interface TableFacts {
  element: Element;
  headerRow: Element | undefined;
  /** From the header row or, in a wide table that marks none, the first row. */
  columns: Column[];
}

export function isCell(element: Element): boolean {
  return element.matches(CELL);
}

function cellsOf(row: Element): Element[] {
  return [...row.querySelectorAll(CELL)];
}

const isOneHeadedColumn = remembered((table: Element | null): boolean => {
  const isHeaded = table?.querySelector(CELL)?.matches(HEADER_CELL) ?? false;
  return isHeaded && !table?.querySelector(':is(td,th) + :is(td,th),[role="row"] > * + *');
});

const cellText = remembered((cell: Element) => textOf(cell));

/** A lone cell is a record only in a table of one column with a header. Elsewhere it is a caption. */
function isRecordWidth(row: Element): boolean {
  return cellsOf(row).length > 1 || isOneHeadedColumn(row.closest(TABLE));
}

export function isHeaderRow(row: Element): boolean {
  const cells = cellsOf(row);
  const marked = (cell: Element): boolean => cell.matches(HEADER_CELL) || !cell.textContent.trim();
  return row.closest('thead') !== null || (isRecordWidth(row) && cells.every(marked));
}

/** The table that an element is a data row of. */
export function tableOfRow(element: Element): Element | undefined {
  if (!element.matches(ROW) || element.querySelector(TABLE)) return undefined;
  const table = element.closest(TABLE);
  if (!table || table.matches('[role="presentation"],[role="none"]')) return undefined;
  const isShort = element.textContent.length < LONGEST_ROW || textOf(element).length < LONGEST_ROW;
  return isShort && isRecordWidth(element) ? table : undefined;
}

export function describeTable(element: Element): TableFacts {
  const first = element.querySelector(ROW) ?? undefined;
  const headerRow =
    element.querySelector(':scope > thead > tr:last-child') ??
    (first && isHeaderRow(first) ? first : undefined);
  const named = headerRow ?? (first && cellsOf(first).length > 2 ? first : undefined);
  const columns = (named ? cellsOf(named) : []).map((cell) => {
    const { x, width } = boundsOf(cell);
    return { name: textOf(cell), left: x, right: x + width };
  });
  return { element, headerRow, columns };
}

/** Columns are matched by position, which stays true under row and column spans. */
export function cellLabel(cell: Element, { headerRow, columns }: TableFacts): string {
  const { x } = centreOf(boundsOf(cell));
  const column = columns.find(({ left, right }) => left <= x && x <= right)?.name ?? '';
  const before = cell.previousElementSibling;
  const keyed =
    before !== null &&
    (before.matches('th,[role="rowheader"]') ||
      before.textContent.trim().endsWith(':') ||
      cell.parentElement?.childElementCount === 2);
  if (keyed && (!headerRow || SAYS_NOTHING.test(column))) return cellText(before);
  return cell.textContent.includes(column.split(' ')[0] ?? '') && column === cellText(cell)
    ? ''
    : column;
}
