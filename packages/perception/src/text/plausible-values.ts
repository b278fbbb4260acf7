import type { Span } from '@chaperone/core';
import { PREMISES, UNIT } from './address-grammars.ts';
import { ARABIC } from './arabic-names.ts';
import { isLabel } from './labels.ts';
import { type LexiconEntry, fold, lookUp } from '@chaperone/lexicon';
import { COUNTRIES, NOT_PEOPLE, PARTICLES } from './name-words.ts';

const entriesOf = (words: string[]): LexiconEntry[] => words.map((word) => lookUp(fold(word)));

/** `parseEnvelope` or `VaultFile`, but not `AnnLee` or `McAllister`. */
function isIdentifier(value: string): boolean {
  if (!/^[a-z]+$/i.test(value) || !/[a-z]{2}[A-Z]/.test(value)) return false;
  const parts = entriesOf(value.split(/(?<=[a-z])(?=[A-Z])/));
  return parts.every((part) => part.english && !part.frequentGiven && !part.topSurname);
}

/** "van de maand" opens as "van de Berg" does, and goes on in apps' own words. */
function isSmallWords(value: string): boolean {
  const [first = '', ...rest] = value.split(' ');
  const isWord = (word: LexiconEntry): boolean =>
    word.foreignGrammar || (word.ofInterfaces && !word.surname);
  return PARTICLES.has(first) && value === value.toLowerCase() && entriesOf(rest).every(isWord);
}

export function isPlausibleName(value: string): boolean {
  const phrase = fold(value);
  const isDateFormat = /^(?:yy|dd|mm|hh)+(?:-|$)/.test(phrase);
  const isKnownOther = NOT_PEOPLE.has(phrase) || COUNTRIES.has(phrase) || isLabel(value);
  const isSmall = /^[a-z]$/.test(phrase) || isSmallWords(value);
  return !isDateFormat && !isKnownOther && !isSmall && !isIdentifier(value);
}

/** An everyday word that has its capital only because it opens a line: a "Star" button, "Re: Winter". */
export function opensAsWord(text: string, { start, end }: Span): boolean {
  const value = text.slice(start, end);
  const { everyday, topSurname, frequentGiven } = lookUp(fold(value));
  const opens =
    /^\p{Lu}/u.test(value) && /(?:^|\n|: )$/.test(text.slice(Math.max(0, start - 2), start));
  const isSeason = /^(?:summer|autumn)$/i.test(value);
  return opens && everyday && !topSurname && (!frequentGiven || isSeason);
}

/** An English word in lower case, among lines that end as those of a program do. */
export function isWordInCode(text: string, { start, end }: Span): boolean {
  const value = text.slice(start, end);
  if (!/^[a-z]+$/.test(value)) return false;
  const { english, given, surname } = lookUp(value);
  const around = text.slice(Math.max(0, start - 120), end + 120);
  return english && !given && !surname && /(?:[\w)\]];|\) \{)\n/.test(around);
}

const IN_UNIT = new RegExp(`\\b(?:${UNIT}|[Bb]ox|BOX)`, 'u');

/** A number beside one word that names no place: "501 Jeans", "Port 587". */
function isNumberedThing(value: string): boolean {
  if (!/^(?:\d{1,4} [a-z]+|[a-z]+\s\d{1,4})$/i.test(value)) return false;
  if (PREMISES.test(value) || IN_UNIT.test(value)) return false;
  const word = fold(value.replace(/[\d\s]/g, ''));
  // An event and its year, though the word may name a town too.
  if (/\s20\d\d$/.test(value) && lookUp(word).english) return true;
  const { everyday, town, frequentSurname } = lookUp(word);
  return NOT_PEOPLE.has(word) || (everyday && !town && !frequentSurname);
}

export const mayBeAddress = (value: string): boolean =>
  /\p{L}{3}/u.test(value) &&
  /\d|\S \S+ \S/.test(value) &&
  !/\/\/|\?\w+=/.test(value) &&
  !/^\d\. \p{L}+$/u.test(value) &&
  !isNumberedThing(value);

const LONGEST_LABEL = 48;
const SENTENCE_END = /[.!?。।]\s*$/;

/** In plain text, what parts the items of a menu and the cells of a row. */
const BETWEEN_CELLS = /[\n\t|]| {2}/;

/** Whether a span is in a line or a cell as short as a button. */
function isInShortCell(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - LONGEST_LABEL), start).split(BETWEEN_CELLS);
  const [after = ''] = text.slice(end, end + LONGEST_LABEL).split(BETWEEN_CELLS);
  return (before.at(-1) ?? '').length + end - start + after.length <= LONGEST_LABEL;
}

const isListed = ({ given, surname }: LexiconEntry): boolean => given || surname;
const isCommonName = (word: LexiconEntry): boolean => word.frequentGiven || word.topSurname;

/** The odds that a name needs in a text as short as a button. They are highest for words that apps use themselves. */
export function oddsAskedInLabel(text: string, span: Span): number {
  const value = text.slice(span.start, span.end);
  if (ARABIC.test(value) || !isInShortCell(text, span)) return 0;
  const words = entriesOf(value.match(/[\p{L}\p{M}]{3,}|\p{sc=Hangul}{2}/gu) ?? []);
  // The model is as sure of a word that it has not seen as of a rare name, so no odds are enough.
  if (words.length > 0 && words.every((word) => word.ofInterfaces && !isListed(word)))
    return Infinity;
  const isAppsWord = (word: LexiconEntry): boolean =>
    word.ofInterfaces || (word.english && !isListed(word) && /^\p{Lu}/u.test(value));
  const areAppsWords = words.length > 0 && words.every(isAppsWord);
  // Whoever opens a line with a capital mostly gives a name one too.
  const lacksCapital = /^\p{Lu}/u.test(text) && !/[\p{Lu}\p{Lo}]/u.test(value);
  const least = (lacksCapital || areAppsWords) && !words.some(isCommonName) ? 0.8 : 0;
  if (text.length > LONGEST_LABEL || SENTENCE_END.test(text)) return least;
  if (!areAppsWords) return Math.max(least, 0.45);
  if (words.every(isCommonName)) return 0.7;
  return words.every(isListed) ? 0.9 : 0.99;
}

const KATAKANA = /[\p{sc=Katakana}ー]{2}/u;
const HANGUL = /\p{sc=Hangul}{2}/u;

/** The model reads these scripts in pieces. A name is all of a run of katakana, and opens a Korean word. */
export function isPieceOfWord(text: string, { start, end }: Span): boolean {
  const across = (at: number): string => text.slice(Math.max(0, at - 1), at + 1);
  return KATAKANA.test(across(start)) || KATAKANA.test(across(end)) || HANGUL.test(across(start));
}

/** "is" or "and" between two names, which are not one for that. */
export function isLinkingWord(word: string): boolean {
  if (!/^[a-z]{2,4}$/.test(word) || PARTICLES.has(word)) return false;
  const { everyday, given, surname } = lookUp(word);
  return everyday && !given && !surname;
}
