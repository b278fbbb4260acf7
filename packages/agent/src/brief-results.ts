// What a result need not say, because the page map that follows it does.
import { literalPattern, type Safe } from '@chaperone/core';
import { joinSafe, linesOf, replaceInSafe, safe } from '@chaperone/tools';

const LINES_REPEATED = 3;
const MOST_PASSING_LINES = 6;
const CONTROL = /^\s*\[e\d+\]/;
const NO_MESSAGE = /^\s*(options: |\(|dialog "|\| )/;
const EMPTIED_LIST =
  /\nGone from view:(?:\n…)?(?:\n\(and \d+ more lines\))?(?=\nSent |\nThe focus |$)/g;

/** What an action brought into view is in the page map that follows, or has gone again. A few lines will do. */
export function inBrief(text: Safe, pageMap: Safe | undefined, tool: string): Safe {
  const inMap = new Set(pageMap?.split('\n').map((line) => line.trim()));
  const isSpare = (line: Safe): boolean =>
    inMap.has(line.trim()) || (tool !== 'scroll' && CONTROL.test(line));
  const lines = linesOf(text);
  const spare = lines.flatMap((line, at) => (isSpare(line) ? [at] : [])).slice(LINES_REPEATED);
  if (spare.length < 2) return text;
  const kept = lines.map((line, at) => (at === spare[0] ? safe`…` : !spare.includes(at) && line));
  return replaceInSafe(joinSafe(kept), EMPTIED_LIST, () => safe``);
}

/**
 * Beside a map that shows what changed, an action's own account of that keeps only words that came and
 * have gone again, such as a complaint about a field.
 */
export function besideChanges(text: Safe, accounts: Safe[], pageMap: Safe): Safe {
  // The edge of the view can cut a line that the map has in full.
  const isInMap = (line: Safe): boolean => pageMap.includes(line.trim());
  return accounts.reduce((rest, account) => {
    const [heading, ...lines] = linesOf(account);
    const passed = lines.filter(
      (line) => !isInMap(line) && !CONTROL.test(line) && !NO_MESSAGE.test(line),
    );
    const isNews = heading === 'New or changed:' && passed.length > 0;
    const more = passed.length > MOST_PASSING_LINES && safe`…`;
    const brief = joinSafe([
      safe`\nShown for a time:`,
      ...passed.slice(0, MOST_PASSING_LINES),
      more,
    ]);
    return replaceInSafe(rest, new RegExp(`\n?${literalPattern(account)}`), () =>
      isNews ? brief : safe``,
    );
  }, text);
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
