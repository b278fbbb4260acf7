import { ChaperoneError, type Masker, type Safe } from '@chaperone/core';
import { joinSafe, safe, tableLines } from '@chaperone/privacy';
import { CsvError, parse, type Options } from 'csv-parse/sync';

const SEPARATORS = ['\t', ';', ',', '|'];
const SAMPLED_ROWS = 30;

function recordsOf(text: string, options: Options): string[][] {
  return parse(text, {
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
    ltrim: options.delimiter !== '\t',
    ...options,
  });
}

/** The width that most rows have, and how many have it. */
function shapeOf(records: string[][]): { width: number; rows: number } {
  const widths = records.map(({ length }) => length).filter((width) => width > 1);
  const shapes = widths.map((width) => ({
    width,
    rows: widths.filter((each) => each === width).length,
  }));
  return (
    shapes.toSorted((a, b) => b.rows - a.rows || b.width - a.width)[0] ?? { width: 1, rows: 0 }
  );
}

/** A spreadsheet uses the separator of its locale, and may put a title above the header. */
function tableIn(whole: string): { titles: string[]; records: string[][] } {
  const text = whole.replace(/^sep=.\r?\n/i, '');
  const [best] = SEPARATORS.map((each) => {
    const sample = recordsOf(text, {
      delimiter: each,
      to: SAMPLED_ROWS,
      skip_records_with_error: true,
    });
    return { delimiter: each, ...shapeOf(sample) };
  }).toSorted((a, b) => b.rows - a.rows);
  const { delimiter, width } = best ?? { delimiter: ',', width: 1 };
  const records = recordsOf(text, { delimiter });
  const isHeader = (record: string[]): boolean => record.filter(Boolean).length > width / 2;
  const header = Math.max(0, records.slice(0, SAMPLED_ROWS).findIndex(isHeader));
  const titles = records.slice(0, header).map((record) => record.filter(Boolean).join(' '));
  return { titles, records: records.slice(header) };
}

/** A CSV file as a table. Each cell is masked with its column's heading for a label. */
export async function csvLines(
  text: string,
  { masker, url, signal }: { masker: Masker; url: string; signal: AbortSignal | undefined },
): Promise<Safe[]> {
  let table: ReturnType<typeof tableIn>;
  try {
    table = tableIn(text);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const message = `The file is cut off, or a quote is not closed, by line ${String(error.lines)}.`;
    throw new ChaperoneError('failed', message);
  }
  const { titles, records } = table;
  const [headings] = records;
  if (!headings) return [];
  const cells = records.flatMap((record, row) =>
    record.map((cell, column) => {
      const label = row === 0 ? '' : (headings[column] ?? '').replaceAll('_', ' ');
      return { text: cell, url, context: { label } };
    }),
  );
  const passages = [...titles.map((title) => ({ text: title, url })), ...cells];
  const masked = (await masker.maskPassages(passages, signal)).values();
  const next = (): Safe => masked.next().value?.excerpt() ?? safe``;
  const above = joinSafe([...titles.map(next), safe`${records.length} rows:`]);
  return [above, ...tableLines(records.map((record) => record.map(next)))];
}
