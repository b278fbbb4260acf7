import * as lists from './name-words.ts';
import { isInEnglish, type Word } from './words.ts';

/** Evidence adds up: each word of a name gives some, and so do the words around it. */
export const ENOUGH = 4;

export const isInitial = ({ text }: Word): boolean => /^(?![ai])[\p{Lu}a-z]$/u.test(text);
export const isListed = ({ entry }: Word): boolean => entry.given || entry.surname;
export const isDictionaryWord = ({ entry }: Word): boolean => entry.english || entry.foreignGrammar;

/** Whether the word could be part of anyone's name. */
export function mayBeName(word: Word): boolean {
  const { text, folded } = word;
  if (/[\d_]|\p{Ll}{3}\p{Lu}/u.test(text) && !/^(?:Fitz|Van)/.test(text)) return false;
  if (folded.endsWith("n't")) return false;
  return folded.length > 1 && !lists.NOT_PEOPLE.has(folded) && !lists.HONORIFICS.has(folded);
}

/** A word that no list has may be a rare name, unless it is shaped like an acronym or a term. */
function unlistedWeight(word: Word): number {
  const { entry, casing, folded } = word;
  if (isDictionaryWord(word) || entry.capitalised || lists.COUNTRIES.has(folded)) return -Infinity;
  if (casing === 'upper' && folded.length < 5) return -Infinity;
  return entry.foreign || entry.wellKnownPlace || casing !== 'title' ? 0.5 : 1.5;
}

function givenWeight(word: Word): number {
  const { entry, folded } = word;
  if (!mayBeName(word)) return -Infinity;
  if (lists.MOSTLY_WORDS.has(folded)) return folded.length > 2 ? 1.5 : 0;
  if (entry.frequentGiven) return isDictionaryWord(word) ? 2.5 : 3;
  if (!isListed(word)) return unlistedWeight(word);
  if (entry.everyday || entry.foreignGrammar) return entry.topSurname ? 0.5 : -1;
  if (entry.english) return entry.given ? 1 : 0.5;
  return entry.given && !entry.wellKnownPlace && !entry.capitalised ? 2.5 : 1.5;
}

function surnameWeight(word: Word): number {
  const { entry } = word;
  if (!mayBeName(word)) return -Infinity;
  if (!isListed(word)) return unlistedWeight(word);
  if (!isDictionaryWord(word) || entry.topSurname) return 2.5;
  if (entry.frequentSurname || entry.frequentGiven) return entry.everyday ? 1.5 : 2;
  return entry.everyday || entry.foreignGrammar ? 0.5 : 1;
}

/** One word alone is a name only if it is a given name and nothing else. */
function loneWeight(word: Word): number {
  const { entry, casing, folded } = word;
  const weight = Math.max(givenWeight(word), surnameWeight(word));
  const isPlace = entry.wellKnownPlace || lists.COUNTRIES.has(folded);
  // Victoria, Charlotte: a small hint decides.
  if (isPlace && entry.frequentGiven && !lists.COUNTRIES.has(folded)) return Math.min(weight, 3);
  if (isPlace || lists.MOSTLY_WORDS.has(folded) || lists.NOT_PEOPLE_ALONE.has(folded))
    return Math.min(weight, 1.5);
  if (casing === 'lower' && entry.frequentGiven && !isDictionaryWord(word) && folded.length > 3) {
    return mayBeName(word) && !entry.capitalised && !entry.foreign ? ENOUGH : weight;
  }
  if (casing !== 'title' || folded.length < 3 || !mayBeName(word)) return weight;
  if (entry.frequentGiven) return entry.everyday || entry.foreignGrammar ? 3 : ENOUGH;
  if (isDictionaryWord(word) || entry.capitalised || !isListed(word)) return weight;
  return entry.given && !entry.foreign && !entry.town && folded.length > 3 ? ENOUGH : 3;
}

/** In an English sentence a listed name that is no English word can hardly be anything else. */
export function standsOutAsName(words: Word[], at: number): boolean {
  const [before, word, next] = [words[at - 1], words[at], words[at + 1]];
  if (word?.casing !== 'title' || !isListed(word) || word.folded.length < 4) return false;
  const { entry } = word;
  const isPlace = entry.wellKnownPlace || entry.town || lists.COUNTRIES.has(word.folded);
  const isWord = entry.everyday || (entry.english && !entry.topSurname) || entry.capitalised;
  if ((isPlace && !entry.topSurname) || isWord || entry.foreignGrammar) return false;
  if (before && lists.PLACE_PREPOSITIONS.has(before.folded)) return false;
  const beside = [word.gap === ' ' ? before : undefined, next?.gap === ' ' ? next : undefined];
  if (beside.some((other) => other?.casing === 'title')) return false;
  return isInEnglish(words, at);
}

/** So can two capitalised words, neither of them English, with English on one side. */
export function standOutAsPair(words: Word[], at: number, length: number): boolean {
  const isStrange = (word: Word): boolean => word.casing === 'title' && !isDictionaryWord(word);
  const before = words[at - 1];
  if (before && (lists.PLACE_PREPOSITIONS.has(before.folded) || before.folded === 'the'))
    return false;
  return (
    length === 2 &&
    words.slice(at, at + 2).every(isStrange) &&
    (isInEnglish(words, at) || isInEnglish(words, at + 1))
  );
}

export function weightOf(name: Word[]): number {
  const initials = name.filter(isInitial);
  const [first, ...rest] = name.filter(
    (word, at) =>
      !isInitial(word) && !(at > 0 && at < name.length - 1 && lists.PARTICLES.has(word.folded)),
  );
  if (!first) return -Infinity;
  if (rest.length === 0) {
    if (initials.length === 0) return loneWeight(first);
    return (name[0] === first ? givenWeight(first) - 0.5 : surnameWeight(first)) + 1.5;
  }
  const weights = [givenWeight(first), ...rest.map(surnameWeight)];
  // "Ann Q. Lee" is a shape that little but names have.
  const hasMiddleInitial =
    initials.length > 0 && name[0] === first && rest.length === 1 && rest[0] === name.at(-1);
  if (
    hasMiddleInitial &&
    weights.some((weight) => weight >= 1.5) &&
    first.casing === 'title' &&
    weights[0] !== -Infinity
  )
    return ENOUGH + 1;
  // A further word has to look like a name by itself.
  if (weights.slice(2).some((weight) => weight < 1.5)) return -Infinity;
  const sum = weights.reduce((total, weight) => total + weight) - 1.5 * (weights.length - 2);
  // Without capitals to go by, both halves must be listed names that are not also words.
  if (first.casing !== 'lower') return sum;
  const isWord = (word: Word): boolean =>
    word.entry.foreign && !word.entry.frequentGiven && !word.entry.frequentSurname;
  return sum - 1 - 0.5 * [first, ...rest].filter(isWord).length;
}
