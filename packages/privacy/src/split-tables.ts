// An editor draws each line of a CSV or Markdown table apart, so a row by itself knows no header.
import type { Finding, Passage } from '@chaperone/core';
import { LRUCache } from 'lru-cache';

type Detect = (passages: Passage[]) => Promise<Finding[][]>;

interface Row {
  /** Its place among the passages. */
  at: number;
  text: string;
}

interface Table {
  /** Its separator, and how many of those the first row has. */
  shape: string;
  rows: Row[];
}

const LONGEST_ROW = 20_000;
const REMEMBERED_HEADERS = 50;
/** A comma or semicolon with a space after it belongs to a sentence. */
const SEPARATORS = [/\|/g, /\t/g, /;(?! )/g, /,(?! )/g];
const LINE_NUMBER = /^\s*\d*\s*$/;

const mayBeHeader = (text: string): boolean => /\p{L}/u.test(text) && !/\d\d|[@=]/.test(text);

function shapeOf(text: string): string | undefined {
  if (text.length > LONGEST_ROW || text.includes('\n')) return undefined;
  const unquoted = text.replace(/"[^"]*"/g, '');
  for (const separator of SEPARATORS) {
    const found = unquoted.match(separator);
    if (found && found.length > 1) return `${found[0]}${found.length}`;
  }
  return undefined;
}

function tablesIn(passages: Passage[]): Table[] {
  const tables: Table[] = [];
  let open: Table | undefined;
  for (const [at, { text }] of passages.entries()) {
    if (LINE_NUMBER.test(text)) continue;
    const shape = shapeOf(text);
    if (!shape) open = undefined;
    else if (shape[0] === open?.shape[0]) open?.rows.push({ at, text });
    else tables.push((open = { shape, rows: [{ at, text }] }));
  }
  return tables;
}

/** Reads rows again under their header, which is remembered for when it has scrolled away. */
export class SplitTables {
  readonly #headers = new LRUCache<string, string>({ max: REMEMBERED_HEADERS });

  clear(): void {
    this.#headers.clear();
  }

  /** `found` with what the headers add. All the passages were shown at `url`. */
  async complete(
    passages: Passage[],
    found: Finding[][],
    url: string | undefined,
    detect: Detect,
  ): Promise<Finding[][]> {
    const readings = tablesIn(passages).flatMap(({ shape, rows }) => {
      const key = `${shape} ${url}`;
      const [first = '', known] = [rows[0]?.text, this.#headers.get(key)];
      return [
        ...(known && known !== first ? [{ key, header: known, rows }] : []),
        ...(rows.length > 1 && mayBeHeader(first)
          ? [{ key, header: first, rows: rows.slice(1) }]
          : []),
      ];
    });
    if (readings.length === 0) return found;
    const answers = await detect(
      readings.map(({ header, rows }) => ({
        text: [header, ...rows.map(({ text }) => text)].join('\n'),
      })),
    );
    const all = [...found];
    for (const [index, { key, header, rows }] of readings.entries()) {
      for (const [at, finding] of inRows(answers[index] ?? [], header, rows)) {
        const own = all[at] ?? [];
        if (own.some(({ start, end }) => start <= finding.start && end >= finding.end)) continue;
        all[at] = [...own, finding];
        // A row of plain words looks like a header too, but tells nothing about the rows under it.
        if (finding.detector === 'label') this.#headers.set(key, header);
      }
    }
    return all;
  }
}

/** Gives each finding in the joined text to its row's passage. */
function* inRows(findings: Finding[], header: string, rows: Row[]): Generator<[number, Finding]> {
  let [next, offset] = [0, header.length + 1];
  for (const finding of findings.toSorted((a, b) => a.start - b.start)) {
    let row = rows[next];
    for (; row && finding.start > offset + row.text.length; row = rows[++next])
      offset += row.text.length + 1;
    const [start, end] = [finding.start - offset, finding.end - offset];
    if (row && start >= 0 && end <= row.text.length) yield [row.at, { ...finding, start, end }];
  }
}
