import type { Span } from '@chaperone/core';
import { type LexiconEntry, fold, lookUp } from '@chaperone/lexicon';

export interface Word extends Span {
  text: string;
  folded: string;
  /** `none` is a script without capitals. */
  casing: 'lower' | 'title' | 'upper' | 'none';
  /** What stands between the word before and this one. */
  gap: string;
  entry: LexiconEntry;
}

/** For a character class: the scripts that put no space between a word and a number or a name. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
/** A letter of any other script. */
export const SPACED_LETTER = String.raw`[^\P{L}${UNSPACED}]`;

/** Takes in digits and joining marks, so that part of an identifier is never taken for a word. */
const WORD = /[\p{L}\d][\p{L}\p{M}\d_]*(?:(?:-|'(?![sS]\b))[\p{L}\d][\p{L}\p{M}\d_]*){0,3}/gu;

function casingOf(text: string): Word['casing'] {
  const [lower, upper] = [text.toLowerCase(), text.toUpperCase()];
  if (lower === upper) return 'none';
  if (text[0] === lower[0] && !/^(?:d'|al-|el-)\p{Lu}/u.test(text)) return 'lower';
  return text === upper ? 'upper' : 'title';
}

function entryOf(folded: string): LexiconEntry {
  if (!/['-]/.test(folded)) return lookUp(folded);
  // Anne-Marie, Smith-Jones and O'Brien are names if their parts are; "Follow-up" is English.
  if (folded.includes("'")) {
    return lookUp(/^[od]'/.test(folded) ? folded.replace("'", '') : folded.replace(/'.*/, ''));
  }
  const parts = folded.split('-').map(lookUp);
  const named = parts.filter(
    (part) => part.frequentSurname || (!part.english && (part.given || part.surname)),
  );
  const isPlain = parts.some(
    (part) => part.english && !part.frequentSurname && !part.frequentGiven,
  );
  if (isPlain) return { ...lookUp(''), english: true };
  return { ...lookUp(''), given: parts.every((part) => part.given), surname: named.length > 0 };
}

/** After a scheme, or by itself with a port. There its ending must be no label, as in `user.pin:4821`. */
const HOST =
  /:\/\/[\w.-]{1,253}(?::\d{1,5})?|(?<![\w.-])(?:(?:[a-z\d-]{1,63}\.){1,8}(?:(?!pw|id|no|nr)[a-z]{2}|com|org|net|dev|app|test|example|local(?:host)?|internal)|localhost|\d{1,3}(?:\.\d{1,3}){3}):\d{2,5}(?![\w:-])/g;

/** Blanks the host and port of each web address. What they spell is neither a label, a value nor a name. */
export const withoutHosts = (text: string): string =>
  text.replace(HOST, (host) => '/'.repeat(host.length));

/** Whether an everyday English word stands next to this one. */
export const isInEnglish = (words: Word[], at: number): boolean =>
  [words[at - 1], words[at + 1]].some(
    (other) => other?.casing === 'lower' && other.entry.everyday && !other.entry.foreignGrammar,
  );

export function wordsOf(text: string): Word[] {
  let last = 0;
  return Array.from(text.matchAll(WORD), ({ 0: word, index: start }) => {
    const folded = fold(word);
    const gap = text.slice(last, start);
    last = start + word.length;
    const entry = entryOf(folded);
    return { text: word, folded, start, end: last, casing: casingOf(word), gap, entry };
  });
}

export const isCapitalised = ({ casing }: Word): boolean =>
  casing === 'title' || casing === 'upper';
