// Names that a model guessed before it had seen the page.
import { plainText } from '@chaperone/core';
import { classesWorded } from '@chaperone/policy';
import type { MaskedControl } from '@chaperone/privacy';

const MOST_WORDS_ADDED = 2;
/** These turn a name into its opposite, or widen it to other items. */
const CHANGES_THE_MEANING =
  /^(all|every\w*|other\w*|selected|no|not|don't|never|without|cancel|undo|stop)$/;

/** Icons, quotes and other marks are no part of a name, except the sign that tells issue #30 from April 30. */
const wordsIn = (text: string): string[] =>
  plainText(text).match(/[\p{L}\p{N}_]+(?:'[\p{L}\p{N}_]+)*|#/gu) ?? [];

/** A piece of a pattern starts a word, so "*read" is not "Unread". A number, a placeholder or a space ends one. */
function asSought(piece: string): string {
  const words = wordsIn(piece).join(' ');
  const start = /^[\p{Cased}\p{N}#]/u.test(words) ? ' ' : '';
  return words && `${start}${words}${/\s$|[\d\]][^\p{L}\p{N}]*$/u.test(piece) ? ' ' : ''}`;
}

function fitsAlternative(whole: string, alternative: string): boolean {
  const pieces = alternative.trim().split('*');
  const sought = pieces.map((piece, at) =>
    asSought(at === pieces.length - 1 ? `${piece} ` : piece),
  );
  let from = 0;
  // No regular expression is made of it: a model's pattern must not be able to hang the engine.
  const fits = sought.every((piece, index) => {
    const isLast = index === sought.length - 1;
    const at = isLast ? whole.length - piece.length : whole.indexOf(piece, from);
    const isInPlace = at >= from && whole.startsWith(piece, at);
    from = at + piece.trimEnd().length;
    return isInPlace && (index > 0 || !whole.slice(0, at).trim());
  });
  return fits && sought.some(Boolean);
}

export const isPattern = (words: string): boolean => /[*|]/.test(words);

/** What to type into a search in order to bring up a pattern's first choice. */
export function searchTextOf(pattern: string): string {
  const pieces = (pattern.split('|')[0] ?? '').split('*').map((piece) => piece.trim());
  return pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest));
}

/** Whether a name fits one of a pattern's alternatives, which `|` parts. `*` stands for any text. */
export function fitsPattern(name: string, pattern: string): boolean {
  const whole = ` ${wordsIn(name).join(' ')} `;
  // A glyph, such as ×, has no words, and is compared as it is.
  const isSameGlyph = (alternative: string): boolean =>
    name !== '' && plainText(alternative.replaceAll('*', '')) === plainText(name);
  return pattern
    .split('|')
    .some((alternative) => fitsAlternative(whole, alternative) || isSameGlyph(alternative));
}

/** Those that fit the first of a pattern's alternatives that any of them fits. */
export function bestFits<T>(all: T[], nameOf: (each: T) => string, pattern: string): T[] {
  const byAlternative = pattern
    .split('|')
    .map((alternative) => all.filter((each) => fitsPattern(nameOf(each), alternative)));
  return byAlternative.find(({ length }) => length > 0) ?? [];
}

/**
 * As `bestFits`. But a wildcard is a guess at what the model has not seen, so an alternative that fits
 * only what it has seen gives way to a later one that fits something new.
 */
export function bestGuesses<T extends { name: string }>(
  all: T[],
  pattern: string,
  isNew: (each: T) => boolean,
): T[] {
  const telling = pattern.split('|').filter((alternative) => {
    const fitting = all.filter(({ name }) => fitsPattern(name, alternative));
    return alternative.includes('*') ? fitting.some(isNew) : fitting.length > 0;
  });
  return bestFits(all, ({ name }) => name, telling[0] ?? pattern);
}

/**
 * "Add Practice Location" is what "Add Location" means. A word after the last is no near miss, as in
 * "Close issue" for "Close". Nor is an item of a list, which a word may tell from the one that was meant.
 */
export function isNearMiss(control: MaskedControl, wanted: string): boolean {
  return wanted.split('|').some((alternative) => nearlyReads(control, alternative));
}

function nearlyReads({ name, row }: MaskedControl, wanted: string): boolean {
  const [own, guessed] = [wordsIn(name), wordsIn(wanted)];
  if (row || guessed.length === 0 || own.at(-1) !== guessed.at(-1)) return false;
  const added = own.filter((word) => !guessed.includes(word));
  return (
    own.filter((word) => guessed.includes(word)).join() === guessed.join() &&
    added.length <= MOST_WORDS_ADDED &&
    !added.some((word) => CHANGES_THE_MEANING.test(word)) &&
    classesWorded(name).length === 0
  );
}
