import { withoutFormulaGuard } from '@chaperone/runs';
import { CsvError, parse } from 'csv-parse/sync';
import { keyOf, MOST_TITLE_LINES, refusal, widestOf, type Line, type Sheet } from './sheet.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const NO_DELIMITER = '\0';
const CODE_FENCE = '```';
const BARE_DITTO =
  'A lone " stands in a cell. If it is a ditto mark, write the value out: in CSV it starts a quote that swallows what follows.';

/** Excel writes ="00710" to keep the zeros. */
const unwrapped = (cell: string): string =>
  /^="([^"]*)"$/.exec(cell)?.[1] ?? withoutFormulaGuard(cell);

function linesOf(text: string, delimiter: string, firstNumber: number): Line[] {
  const lines: Line[] = [];
  let number = firstNumber;
  parse(text, {
    delimiter,
    record_delimiter: '\n',
    trim: true,
    relax_quotes: true,
    relax_column_count: true,
    on_record(cells, { lines: read }) {
      if (cells.some((cell) => cell.trim() && cell !== CODE_FENCE))
        lines.push({ number, cells: cells.map(unwrapped) });
      number = firstNumber + read;
      return undefined;
    },
  });
  return lines;
}

/** The line and delimiter that name the most inputs. Whatever stands above is a title. */
function findHeader(
  lines: string[],
  keys: string[],
): { index: number; delimiter: string } | undefined {
  let best: { index: number; delimiter: string; score: number; width: number } | undefined;
  for (const [index, line] of lines.slice(0, MOST_TITLE_LINES).entries()) {
    // One column needs no delimiter, and its values may then hold any.
    const candidates = DELIMITERS.filter((each) => line.includes(each));
    for (const delimiter of candidates.length > 0 ? candidates : [NO_DELIMITER]) {
      const headings = line.split(delimiter).map(keyOf);
      const score = keys.filter((key) => headings.includes(key)).length;
      // A title can be an input's name too. The header then follows it, and has other columns.
      const followsTitle =
        score === best?.score &&
        headings.length !== best.width &&
        index > best.index &&
        !keyOf(lines.slice(best.index + 1, index).join(''));
      if (score > (best?.score ?? 0) || followsTitle)
        best = { index, delimiter, score, width: headings.length };
    }
  }
  return best;
}

/** Where no line names an input, the person can still match the columns of the widest. */
function guessHeader(lines: string[]): { index: number; delimiter: string } {
  const guesses = lines.slice(0, MOST_TITLE_LINES).flatMap((line, index) =>
    [NO_DELIMITER, ...DELIMITERS].map((delimiter) => ({
      index,
      delimiter,
      width: line.split(delimiter).filter(keyOf).length,
    })),
  );
  return widestOf(guesses, ({ width }) => width) ?? { index: 0, delimiter: NO_DELIMITER };
}

/** Two ditto marks read as one quoted cell, which begins and ends at the edges of other cells. */
function swallowsCells({ cells }: Line, delimiter: string, width: number): boolean {
  const isEdge = (sign = ''): boolean => sign === delimiter || sign === '\n';
  return cells.some((cell) => {
    const inner = cell.replace(/^ +| +$/g, '');
    const tookCells = inner.includes('\n')
      ? inner.includes(delimiter) || width === 1
      : cells.length < width;
    return isEdge(inner[0]) && isEdge(inner.at(-1)) && tookCells;
  });
}

/** Reads CSV as spreadsheets and people write it. Every cell stays the text that it is. */
export function parseCsv(file: string, text: string, names: string[]): Sheet {
  const textLines = text.split('\n');
  const { index: first, delimiter } =
    findHeader(textLines, names.map(keyOf)) ?? guessHeader(textLines);
  const hasLoneQuote = (line = ''): boolean =>
    line.split(delimiter).some((cell) => cell.trim() === '"');
  let lines: Line[];
  try {
    lines = linesOf(textLines.slice(first).join('\n'), delimiter, first + 1);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // The library's message quotes the cell, which may be personal.
    const unpaired = textLines.findIndex(
      (line, index) => index >= first && line.split('"').length % 2 === 0,
    );
    const line = unpaired >= 0 ? unpaired + 1 : first + Number(error.lines);
    const problem = hasLoneQuote(textLines[line - 1])
      ? BARE_DITTO
      : 'A quote is not closed, or text follows it. Write a quote inside a cell as "".';
    throw refusal(file, line, problem);
  }
  const [header = { number: 1, cells: [] }, ...body] = lines;
  const swallowing = body.find(
    (line) =>
      hasLoneQuote(textLines[line.number - 1]) &&
      swallowsCells(line, delimiter, header.cells.length),
  );
  if (swallowing) throw refusal(file, swallowing.number, BARE_DITTO);
  return { file, header, body, delimiter, notes: [] };
}
