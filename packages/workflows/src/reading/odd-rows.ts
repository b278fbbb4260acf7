// What people add to a table for a reader's eye, and do not mean as data.
import type { Line } from './sheet.ts';

const TOTAL =
  /^(?:(?:grand|sub)[ -]?)?(?:totals?|sum|summe|gesamt(?:summe)?|zwischensumme|razem|suma|somme|totale|totaal|summa|итого|всего|合计|合計)(?: (?:general|général|due|amount))?\s*(?:\(.*\))?:?$/iu;
const NUMBER = /^[-+(]?(?:\p{Sc}|[A-Z]{3})? ?\d[\d.,'’\s]*(?:\p{Sc}|%|\p{L}{1,5})?\)?$/u;
const UNIT =
  /^(?:[([].{1,20}[)\]]|(?:in )?(?:\p{Sc}|%|°[CF]|[mk]?g|lbs?|oz|t|[mck]?m[²³23]?|in|ft|m?l|pcs?\.?|pieces|units?|each|ea|boxes|szt\.?|stk\.?|stück|h|hrs?|hours|min|s|days|years|k?wh?|eur|usd|gbp|pln|zł|chf|inr|jpy|[dmy]{2,4}(?:[-./][dmy]{2,4}){2}))$/iu;
const DITTO =
  /^(?:[-–—]* ?(?:["“”„〃″]|''|’’|,,) ?[-–—]*|[-–—]+ ?(?:\/\/|\|\||[«»]) ?[-–—]+|" ?"|jw\.|то же|同上|ditto|dito|do\.|idem|(?:same )?as above)$/i;

export const isDitto = (cell: string): boolean => DITTO.test(cell.trim());

const amountOf = (cell = ''): number => Number(cell.replace(/[^\d.-]/g, '') || NaN);

function isUnits({ cells }: Line, below: Line[]): boolean {
  // A dash stands for “no unit”, or rules the header off.
  if (cells.every((cell) => /^[-–—=]*$/.test(cell))) return true;
  const filled = [...cells.entries()].filter(([, cell]) => cell && cell !== '-');
  const standsOverNumbers = ([at]: [number, string]): boolean =>
    below.length > 0 && below.every((line) => /^$|\d/.test(line.cells[at] ?? ''));
  const units = filled.filter(
    ([at, cell]) => UNIT.test(cell) || (at === 0 && /^units?:?$/i.test(cell)),
  );
  const isOverNumbers = ([at]: [number, string]): boolean => below.some((line) => line.cells[at]);
  return (
    units.length === filled.length &&
    units.some((unit) => standsOverNumbers(unit) && isOverNumbers(unit))
  );
}

function isLabelledTotal({ cells }: Line): boolean {
  const [label, ...others] = cells.filter((cell) => cell && !NUMBER.test(cell));
  return label !== undefined && others.length === 0 && TOTAL.test(label) && cells.length > 1;
}

/** With no label: it has only numbers, lacks a cell that every other row has, and one is its column's sum. */
function isBareTotal({ cells }: Line, above: Line[]): boolean {
  const sumOf = (at: number): number =>
    above.reduce((sum, line) => sum + (amountOf(line.cells[at]) || 0), 0);
  return (
    above.length > 1 &&
    cells.every((cell) => !cell || NUMBER.test(cell)) &&
    cells.some((cell, at) => !cell && above.every((line) => line.cells[at])) &&
    cells.some((cell, at) => Math.abs(amountOf(cell) - sumOf(at)) < 0.005)
  );
}

/** What the row at `index` seems to be, if it is not data. */
export function oddityOf(body: Line[], index: number): 'totals' | 'units' | undefined {
  const line = body[index] as Line;
  if (index === 0) {
    const below = body.slice(1).filter(({ cells }) => !cells.some(isDitto));
    return isUnits(line, below) ? 'units' : undefined;
  }
  const isTotal =
    isLabelledTotal(line) || (index === body.length - 1 && isBareTotal(line, body.slice(0, -1)));
  return isTotal ? 'totals' : undefined;
}
