import { ChaperoneError } from '@chaperone/core';
import { keyOf, MOST_TITLE_LINES, widestOf, type Line, type Sheet } from './sheet.ts';

/** As many as Excel shows. Further digits are left over from binary arithmetic. */
const DIGITS = 15;
const AS_STORED =
  'Numbers were read without their cell format, so with no added zeros, % or currency, and dates as 2026-01-31. Save the sheet as CSV to send them as they are shown.';

function textOf(cell: unknown): string {
  if (typeof cell === 'number') return String(Number(cell.toPrecision(DIGITS)));
  if (!(cell instanceof Date)) return String((cell as string | boolean | null) ?? '');
  const toTheSecond = new Date(Math.round(cell.getTime() / 1000) * 1000);
  const [day = '', time = ''] = toTheSecond.toISOString().slice(0, 19).split('T');
  const clock = time.replace(/:00$/, '');
  // A time alone is stored as a moment of the calendar's day zero.
  if (day < '1900') return clock;
  return clock === '00:00' ? day : `${day} ${clock}`;
}

/** The sheet of an .xlsx file whose header names the most inputs. */
export async function readWorkbook(file: string, bytes: Buffer, names: string[]): Promise<Sheet> {
  const { default: readSheets } = await import('read-excel-file/node');
  const sheets = await readSheets(bytes).catch((cause: unknown) => {
    const problem = `${file} is damaged, or is no .xlsx file. Save it again as .xlsx, or from a spreadsheet as CSV.`;
    throw new ChaperoneError('bad-input', problem, { cause });
  });
  const scoreOf = ({ cells }: Line): number => {
    const headings = cells.map(keyOf);
    const named = names.filter((name) => headings.includes(keyOf(name))).length;
    // A title can be an input's name too, but it stands alone on its line.
    return named + 1 - 1 / headings.filter(Boolean).length;
  };
  const tables = sheets.flatMap(({ sheet: name, data }) => {
    const lines = data
      .map((row, index) => ({ number: index + 1, cells: row.map(textOf) }))
      .filter(({ cells }) => cells.some(Boolean));
    const header = widestOf(lines.slice(0, MOST_TITLE_LINES), scoreOf);
    return header ? [{ name, data, header, body: lines.slice(lines.indexOf(header) + 1) }] : [];
  });
  const table = widestOf(tables, ({ header }) => Math.floor(scoreOf(header)));
  if (!table) throw new ChaperoneError('bad-input', `${file} is empty. Add a header and rows.`);
  const notes: string[] = [];
  if (tables.length > 1) notes.push(`Of ${tables.length} sheets, only “${table.name}” was read.`);
  if (table.data.flat().some((cell) => typeof cell === 'number' || cell instanceof Date))
    notes.push(AS_STORED);
  return { file, header: table.header, body: table.body, notes };
}
