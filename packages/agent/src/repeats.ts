// Stretches of a result that the page map has too are named, and not sent twice.
import type { Safe } from '@chaperone/core';
import { linesOf, replaceInSafe, safe, shorten } from '@chaperone/tools';

/** In characters. A shorter stretch costs about as much as the line that names it. */
const SHORTEST_STRETCH = 100;
const FEWEST_LINES = 3;
const LONGEST_QUOTE = 30;

const refNumberOf = (line: string): string | undefined => /^\s*\[e(\d+)\]/.exec(line)?.[1];

function nameOf(line: Safe): Safe {
  const number = refNumberOf(line);
  return number
    ? safe`e${Number(number)}`
    : safe`"${shorten(
        replaceInSafe(line, /^\s+/g, () => safe``),
        LONGEST_QUOTE,
      )}"`;
}

/** The text, with one line in place of each long stretch that the map has word for word. The first line stays. */
export function withoutRepeats(text: Safe, pageMap: Safe): Safe {
  const [lines, inMap] = [linesOf(text), linesOf(pageMap)];
  const kept = lines.slice(0, 1);
  for (let at = 1; at < lines.length;) {
    const line = lines[at] ?? safe``;
    const place = inMap.indexOf(line);
    // A note in brackets, or a line that stands there twice, marks no one place on the page.
    const isPlace = place >= 0 && place === inMap.lastIndexOf(line) && !line.startsWith('(');
    let end = at;
    if (isPlace) while (end < lines.length && lines[end] === inMap[place + end - at]) end++;
    const stretch = lines.slice(at, Math.max(end, at + 1));
    const [first, last] = [stretch[0], stretch.at(-1)];
    const isLong = stretch.length >= FEWEST_LINES && stretch.join('').length >= SHORTEST_STRETCH;
    if (first !== undefined && last !== undefined && isLong)
      kept.push(
        safe`(${stretch.length} lines as in the page now, from ${nameOf(first)} to ${nameOf(last)})`,
      );
    else kept.push(...stretch);
    at += stretch.length;
  }
  // `joinSafe` would drop the empty lines.
  return kept.reduce((all, line) => safe`${all}\n${line}`);
}
