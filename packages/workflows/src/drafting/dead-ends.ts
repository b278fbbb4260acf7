import type { RecordedStep } from '@chaperone/tools';

const ENTERS = new Set(['type', 'select', 'check']);
const MOVES = new Set(['navigate', 'back', 'forward', 'reload', 'scroll', 'hover']);

function onlyMoves({ tool, input }: RecordedStep): boolean {
  return MOVES.has(tool) || (tool === 'click' && input.target?.role === 'link');
}

/** The entries next to the one at `index`, up to the nearest step of another kind or page. */
export function entriesAround(recorded: RecordedStep[], index: number): RecordedStep[] {
  const isBeside = (step: RecordedStep | undefined): boolean =>
    step !== undefined && ENTERS.has(step.tool) && step.url === recorded[index]?.url;
  let [first, last] = [index, index];
  while (isBeside(recorded[first - 1])) first--;
  while (isBeside(recorded[last + 1])) last++;
  return recorded.slice(first, last + 1);
}

/** A choice stands for the clicks and the search that led to it. */
function withoutWaysToChoices(recorded: RecordedStep[]): RecordedStep[] {
  const kept: RecordedStep[] = [];
  for (const step of recorded) {
    const leadsToIt = (before: RecordedStep | undefined): boolean =>
      before?.menu === step.menu && before?.url === step.url && before.tool !== 'select';
    if (step.tool === 'select' && step.menu) while (leadsToIt(kept.at(-1))) kept.pop();
    kept.push(step);
  }
  return kept;
}

/** Of several entries in one field before anything is pressed, only the last counts. */
function withoutCorrections(recorded: RecordedStep[]): RecordedStep[] {
  const fieldOf = ({ input, group }: RecordedStep): string => group ?? JSON.stringify(input.target);
  const kept: RecordedStep[] = [];
  for (const step of recorded) {
    kept.push(step);
    if (!ENTERS.has(step.tool) || step.adds) continue;
    const corrected = entriesAround(kept, kept.length - 1).find(
      (each) => each !== step && fieldOf(each) === fieldOf(step),
    );
    if (corrected) kept.splice(kept.indexOf(corrected), 1);
  }
  return kept;
}

/** Where the excursion that ends with `recorded[index]` began: one that only followed links, and then turned back. */
function startOfExcursion(
  recorded: RecordedStep[],
  index: number,
  arrival: string | undefined,
): number | undefined {
  if (!/^(back|navigate)$/.test(recorded[index]?.tool ?? '')) return undefined;
  let start: number | undefined;
  for (let at = index - 1, step = recorded[at]; step && onlyMoves(step); step = recorded[--at]) {
    if (step.url === arrival && recorded[at + 1]?.url !== arrival) start = at;
  }
  return start;
}

/** Leaves out what was typed over, pages that were left for another address at once, and excursions. */
export function withoutDeadEnds(recorded: RecordedStep[]): RecordedStep[] {
  const kept: RecordedStep[] = [];
  const corrected = withoutCorrections(withoutWaysToChoices(recorded));
  for (const [index, step] of corrected.entries()) {
    kept.push(step);
    const arrival =
      corrected[index + 1]?.url ??
      (typeof step.input.url === 'string' ? step.input.url : undefined);
    const start = startOfExcursion(kept, kept.length - 1, arrival);
    if (start !== undefined) kept.length = start;
    else if (
      /^https?:/.test(String(step.input.url)) &&
      step.tool === 'navigate' &&
      kept.at(-2)?.tool === 'navigate'
    )
      kept.splice(-2, 1);
  }
  return kept;
}
