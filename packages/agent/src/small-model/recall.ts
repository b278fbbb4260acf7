import { PLACEHOLDER, type Masker, type Safe } from '@chaperone/core';
import { joinSafe, replaceInSafe, safe, shorten } from '@chaperone/tools';
import { groupsIn } from './plain-page.ts';

const LINES_RECALLED = 16;
const LONGEST_LINE = 200;
const LONGEST_LABEL = 30;

export const wordsOf = (text: string): string[] =>
  text
    .replace(PLACEHOLDER, '')
    .toLowerCase()
    .match(/\p{L}{4,}/gu) ?? [];

export function sharesAWord(one: string, other: string): boolean {
  const words = new Set(wordsOf(other));
  return wordsOf(one).some((word) => words.has(word));
}

/** The lines that share a word with `topic`. A short one may be a label, so it brings the next. */
export function linesAbout(topic: string, pages: Safe[][]): Safe {
  const found = pages.flatMap((lines) =>
    lines.flatMap((line, at) => {
      if (line.startsWith('#') || !sharesAWord(line, topic)) return [];
      const next = line.length <= LONGEST_LABEL && lines[at + 1];
      return shorten(next && !next.startsWith('#') ? safe`${line}: ${next}` : line, LONGEST_LINE);
    }),
  );
  return joinSafe([...new Set(found)].slice(-LINES_RECALLED));
}

/** A small model does not know that a placeholder has parts, so those that `topic` names are shown. */
export function withParts(text: Safe, topic: string, masker: Pick<Masker, 'partsOf'>): Safe {
  const wanted = new Set(wordsOf(topic));
  return replaceInSafe(text, PLACEHOLDER, (whole) => {
    const parts = (masker.partsOf(whole) ?? []).flatMap((part) => {
      const [name] = groupsIn(part, /\.(\w+)/);
      return name && wanted.has(name) ? [safe`${name}: ${part}`] : [];
    });
    return parts.length > 0 ? safe`${whole} (${joinSafe(parts, ', ')})` : whole;
  });
}
