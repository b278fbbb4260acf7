// What a result need not say, because the page map that follows it does.
import type { Safe } from '@chaperone/core';
import { joinSafe, linesOf, replaceInSafe, safe } from '@chaperone/tools';
import { withoutRepeats } from './repeats.ts';

const LINES_REPEATED = 3;
const CONTROL = /^\s*\[e\d+\]/;
const EMPTIED_LIST =
  /\nGone from view:(?:\n…)?(?:\n\(and \d+ more lines\))?(?=\nSent |\nThe focus |$)/g;

/** What an action brought into view is in the page map that follows, or has gone again. A few lines will do. */
export function inBrief(text: Safe, pageMap: Safe | undefined, tool: string): Safe {
  // What a batch returns is what its code chose to read, so only whole stretches of the map go.
  if (tool === 'batch') return pageMap ? withoutRepeats(text, pageMap) : text;
  const inMap = new Set(pageMap?.split('\n').map((line) => line.trim()));
  const isSpare = (line: Safe): boolean =>
    inMap.has(line.trim()) || (tool !== 'scroll' && CONTROL.test(line));
  const lines = linesOf(text);
  const spare = lines.flatMap((line, at) => (isSpare(line) ? [at] : [])).slice(LINES_REPEATED);
  if (spare.length < 2) return text;
  const kept = lines.map((line, at) => (at === spare[0] ? safe`…` : !spare.includes(at) && line));
  return replaceInSafe(joinSafe(kept), EMPTIED_LIST, () => safe``);
}

/** The page now comes in any case, so a snapshot keeps only the stretch of lines that it adds to it. */
export function besides(text: Safe, pageMap: Safe | undefined): Safe {
  const inMap = new Set(pageMap?.split('\n'));
  const lines = linesOf(text);
  const isNew = (line: Safe): boolean => !inMap.has(line);
  const added = lines.slice(Math.max(lines.findIndex(isNew), 0), lines.findLastIndex(isNew) + 1);
  if (added.length === lines.length) return text;
  return added.length > 0
    ? joinSafe([safe`Besides what is in the page now:`, ...added])
    : safe`It is all in the page now.`;
}
