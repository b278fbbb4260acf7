import { ChaperoneError } from '@chaperone/core';

export interface Line {
  /** Where it starts in its file. */
  number: number;
  cells: string[];
}

/** A table as a file holds it, from its header on and without its blank rows. */
export interface Sheet {
  file: string;
  header: Line;
  body: Line[];
  /** Absent for a workbook. */
  delimiter?: string;
  /** How the file was read, where that could have been otherwise. */
  notes: string[];
}

export const MOST_ROWS_BYTES = 10_000_000;
export const MOST_TITLE_LINES = 30;

/** "First Name", "first_name" and "FIRST-NAME *" are one column. */
export const keyOf = (heading: string): string =>
  heading
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

export function refusal(file: string, line: number, why: string): ChaperoneError {
  return new ChaperoneError('bad-input', `${file}:${line}: ${why}`);
}

/** The widest of the first lines, for a file in which none names an input. */
export function widestOf<Item>(items: Item[], widthOf: (item: Item) => number): Item | undefined {
  return items.toSorted((a, b) => widthOf(b) - widthOf(a))[0];
}
