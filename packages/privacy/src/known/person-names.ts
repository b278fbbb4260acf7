// The ways in which one person's name is written.
import { lookUp } from '@chaperone/lexicon';
import { wordsOfName } from './name-words.ts';

export const TITLE =
  /^(?:(?:mr|mrs|ms|miss|mx|dr|prof|sir|shri|smt|herr|frau|mme|mlle|sr|sra)\.?\s+)+/i;
export const SUFFIX = /,?\s+(?:jr|sr|ii|iii|iv|phd|md|esq)\.?$/i;
const BETWEEN_UNSPACED =
  /(?<=[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]) (?=\p{Lo})/gu;
const SHORTEST_HANDLE = 4;

/** A comma, or capitals for the first word alone, says that the surname comes first. */
export function givenNameFirst(name: string): string {
  const [suffix = ''] = SUFFIX.exec(name) ?? [];
  const bare = name.slice(0, name.length - suffix.length);
  const [, family, given] =
    /^([^,]+?)\s*,\s*([^,]+)$/.exec(bare) ??
    /^(\p{Lu}[\p{Lu}'-]{2,})\s+(\p{Lu}\p{Ll}.*)$/u.exec(bare) ??
    [];
  return family ? `${given} ${family}${suffix}` : name;
}

/** What is the same in every order and case. Accents stay, since they can tell two people apart. */
export function identityOfName(name: string): string {
  return givenNameFirst(name.normalize('NFKC'))
    .toLowerCase()
    .replace(/[\s,]+/g, ' ')
    .replace(BETWEEN_UNSPACED, '');
}

/** Other orders of a name that nothing marks as turned. "James Thomas" has none: he is not Thomas James. */
export function otherOrdersOf(name: string): string[] {
  const words = givenNameFirst(name).split(/\s+/);
  const [first = '', last = ''] = [words[0], words.at(-1)];
  if (words.length < 2 || words.length > 3) return [];
  const isEither = (word: string): boolean => {
    const { given, surname } = lookUp(wordsOfName(word).join(''));
    return given && surname;
  };
  if (isEither(first) && isEither(last)) return [];
  return [[...words.slice(1), first].join(' '), [last, ...words.slice(0, -1)].join(' ')];
}

const wordsInOrder = (name: string): string[] => wordsOfName(givenNameFirst(name));

/** The words that are written out, of a name that has an initial in place of its first or last one. */
export function wordsBesideInitials(name: string): string[] {
  const words = wordsInOrder(name);
  const isShort = [words[0], words.at(-1)].some((word) => /^\p{Ll}$/u.test(word ?? ''));
  return isShort ? words.filter((word) => word.length > 1) : [];
}

/** "I. Halvorsen", "Halvorsen I." and "Ingrid H." are all short for Ingrid Halvorsen. */
export function isShortFor(short: string, name: string): boolean {
  const [brief, full] = [wordsInOrder(short), wordsInOrder(name)];
  if (full.length < 2 || wordsBesideInitials(name).length > 0) return false;
  const ends = [full[0] ?? '', full.at(-1) ?? ''];
  const words = brief.length === 2 ? ends : full;
  const fits = (order: string[]): boolean =>
    order.length === words.length &&
    order.every((word, at) => word === words[at] || word === words[at]?.[0]);
  return fits(brief) || fits([...brief.slice(1), ...brief.slice(0, 1)]);
}

/** The letters of the user names that firms make from a name: `tgreen`, `tessg`, `greent`. */
export function handlesOf(name: string): string[] {
  const spellings = new Set([name, name.replace(/[äöü]/gi, (vowel) => `${vowel}e`)]);
  const handles = [...spellings].flatMap((spelling) => {
    const [first = '', ...rest] = wordsInOrder(spelling.replace(SUFFIX, ''));
    const last = rest.at(-1);
    if (!last || first.length < 2 || last.length < 2) return [];
    const [f, l] = [first.charAt(0), last.charAt(0)];
    const initials = [first, ...rest.slice(0, -1)].map((word) => word.charAt(0)).join('');
    const surnames = [last, last.slice(0, 7), rest.join(''), rest[0] ?? ''];
    const turned = [last + f, last + first];
    return [...surnames.map((each) => f + each), initials + last, first + l, ...turned];
  });
  return [...new Set(handles)].filter(
    (each) => /^[a-z]+$/.test(each) && each.length >= SHORTEST_HANDLE,
  );
}

/** What an avatar shows in place of a picture. */
export function isInitialsOf(word: string, name: string): boolean {
  const initials = wordsInOrder(name).map((each) => each.charAt(0).toUpperCase());
  const ways = [initials.join(''), `${initials[0]}${initials.at(-1)}`];
  return initials.length > 1 && ways.includes(word);
}
