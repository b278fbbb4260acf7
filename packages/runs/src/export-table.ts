import type { Table } from '@chaperone/core';

export type TableFormat = 'csv' | 'json' | 'markdown';

// A spreadsheet would run these. An amount is left as the number that it is.
const STARTS_LIKE_FORMULA = /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const NUMBER = String.raw`(?:\d+|\d{1,3}(?:[,.'’ \u00a0\u202f]\d{2,3})*[,.'’ \u00a0\u202f]\d{3})(?:[.,]\d+)?|\.\d+`;
// A plus before digits and spaces alone is a phone number, which would lose its sign.
const AMOUNT = new RegExp(
  String.raw`^(?:-|\+(?![\d ]{7,}$))\p{Sc}?(?:${NUMBER})(?:\s?(?:%|\p{Sc})|\s[A-Z]{3})?$|^-$`,
  'u',
);

function cellText(cell: unknown): string {
  if (cell === undefined || cell === null) return '';
  return typeof cell === 'string' ? cell : JSON.stringify(cell);
}

function csvCell(cell: unknown): string {
  const text = cellText(cell);
  const inert = STARTS_LIKE_FORMULA.test(text) && !AMOUNT.test(text) ? `'${text}` : text;
  // Where the list separator is a semicolon, an unquoted one would start a new cell.
  return /[",;\t\r\n]|^\s|\s$/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** A cell as it was before `csvCell` made it inert. */
export function withoutFormulaGuard(cell: string): string {
  return cell.startsWith("'") && STARTS_LIKE_FORMULA.test(cell) ? cell.slice(1) : cell;
}

export function csvOf(lines: unknown[][]): string {
  // Without the byte-order mark, Excel reads UTF-8 as the system's code page.
  return `\ufeff${lines.map((line) => `${line.map(csvCell).join(',')}\r\n`).join('')}`;
}

/** Escaped so that no cell becomes a link, an image or HTML. */
function markdownCell(cell: unknown): string {
  return cellText(cell)
    .replace(/[\\|[\]<>*_`]/g, '\\$&')
    .replace(/\r?\n/g, '<br>');
}

function restoreDeep(value: unknown, restore: (text: string) => string): unknown {
  if (typeof value === 'string') return restore(value);
  if (Array.isArray(value)) return value.map((item) => restoreDeep(item, restore));
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([key, item]) => [restore(key), restoreDeep(item, restore)]),
  );
}

export function restoreTable(masked: Table, restore: (text: string) => string): Table {
  return restoreDeep(masked, restore) as Table;
}

/** Values go back before cells are escaped, since a real value can itself start like a formula. */
export function exportTable(
  masked: Table,
  format: TableFormat,
  restore: (text: string) => string,
): string {
  const { columns, rows } = restoreTable(masked, restore);
  if (format === 'json') return `${JSON.stringify(rows, null, 2)}\n`;
  const cells = rows.map((row) => columns.map((column) => row[column]));
  if (format === 'csv') return csvOf([columns, ...cells]);
  const lines = [columns, columns.map(() => '---'), ...cells];
  return lines.map((line) => `| ${line.map(markdownCell).join(' | ')} |\n`).join('');
}
