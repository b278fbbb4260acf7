// Stretches of text that a model has read already are named, and not sent again.
import type { Safe } from '@chaperone/core';
import { linesOf, replaceInSafe, safe, shorten } from '@chaperone/tools';

/** In characters. A shorter stretch costs about as much as the line that names it. */
const SHORTEST_STRETCH = 100;
const FEWEST_LINES = 3;
const LONGEST_QUOTE = 30;

const refNumberOf = (line: string): string | undefined => /^\s*\[e(\d+)\]/.exec(line)?.[1];

/** A control's line is known by its ref, whatever it says. */
const keyOf = (line: string): string => /^\s*\[e\d+\]/.exec(line)?.[0] ?? line;

function nameOf(line: Safe): Safe {
  const number = refNumberOf(line);
  return number
    ? safe`e${Number(number)}`
    : safe`"${shorten(
        replaceInSafe(line, /^\s+/g, () => safe``),
        LONGEST_QUOTE,
      )}"`;
}

/** Where each line was last seen. It is left out if it stood there twice, since it then marks no one place. */
function placesIn(texts: Safe[]): Map<string, { lines: Safe[]; at: number } | undefined> {
  const places = new Map<string, { lines: Safe[]; at: number } | undefined>();
  for (const lines of texts.map(linesOf)) {
    const met = new Set<string>();
    for (const [at, key] of lines.map(keyOf).entries()) {
      places.set(key, met.has(key) ? undefined : { lines, at });
      met.add(key);
    }
  }
  return places;
}

/**
 * The text, with one line in place of each long stretch that the last of `known` to have its first
 * line has too, word for word. The heading always stays.
 */
export function withoutRepeats(text: Safe, known: Safe[], where: Safe): Safe {
  const [lines, places] = [linesOf(text), placesIn(known)];
  const kept = lines.slice(0, 1);
  for (let at = 1; at < lines.length;) {
    // A note on the map, in brackets, is no place on the page.
    const place = lines[at]?.startsWith('(') ? undefined : places.get(keyOf(lines[at] ?? ''));
    let end = at;
    while (place && end < lines.length && lines[end] === place.lines[place.at + end - at]) end++;
    const stretch = lines.slice(at, Math.max(end, at + 1));
    const [first, last] = [stretch[0], stretch.at(-1)];
    const isLong = stretch.length >= FEWEST_LINES && stretch.join('').length >= SHORTEST_STRETCH;
    if (first !== undefined && last !== undefined && isLong)
      kept.push(safe`(${stretch.length} lines ${where}, from ${nameOf(first)} to ${nameOf(last)})`);
    else kept.push(...stretch);
    at += stretch.length;
  }
  // `joinSafe` would drop the empty lines.
  return kept.reduce((all, line) => safe`${all}\n${line}`);
}
