import { readFileSync } from 'node:fs';
import { shippedPath } from './shipped.ts';

/** The letters that models/names/lexicon.py puts after each word. */
const MARKS = {
  given: 'g',
  frequentGiven: 'G',
  surname: 's',
  frequentSurname: 'S',
  topSurname: 'T',
  english: 'w',
  everyday: 'W',
  town: 'p',
  wellKnownPlace: 'P',
  /** A word of any of several dozen languages. Their lists hold some names too. */
  foreign: 'f',
  /** An article, pronoun or the like in German, French, Spanish, Portuguese, Italian or Dutch. */
  foreignGrammar: 'F',
  /** Capitalised by rule: months, languages, nationalities. */
  capitalised: 't',
  /** A word of apps' own buttons and messages, in any of 22 languages. The name model is not told. */
  ofInterfaces: 'i',
  /** What apps say that a thing is: "locked", "gesperrt". */
  state: 'r',
} as const;

export type LexiconEntry = Record<keyof typeof MARKS, boolean>;

const UNACCENTED: Record<string, string> = {
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  ı: 'i',
  ß: 'ss',
  æ: 'ae',
};

/** Lower case without accents, as words are listed. */
export function fold(word: string): string {
  const lower = word.toLowerCase();
  if (/^[ -~]*$/.test(lower)) return lower;
  return lower
    .replace(/[øłđðıßæ]/g, (letter) => UNACCENTED[letter] ?? letter)
    .normalize('NFD')
    .replace(/\p{M}/gu, '');
}

const [LINE_BREAK, SPACE] = [10, 32];
let lexicon: Buffer | undefined;

/** The file is sorted and is searched where it lies: building a map of it would delay the first look. */
function marksOf(word: string): string {
  lexicon ??= readFileSync(shippedPath('packages/lexicon/data/lexicon.txt'));
  const wanted = Buffer.from(word);
  let [low, high] = [0, lexicon.length];
  while (low < high) {
    let start = (low + high) >>> 1;
    while (start > low && lexicon[start - 1] !== LINE_BREAK) start--;
    let same = 0;
    while (lexicon[start + same] !== SPACE && lexicon[start + same] === wanted[same]) same++;
    const listed = lexicon[start + same] ?? 0;
    const order = (listed === SPACE ? -1 : listed) - (wanted[same] ?? -1);
    if (order > 0) {
      high = start;
      continue;
    }
    let end = start + same;
    while (end < lexicon.length && lexicon[end] !== LINE_BREAK) end++;
    if (order === 0) return lexicon.toString('latin1', start + same + 1, end);
    low = end + 1;
  }
  return '';
}

const entriesByMarks = new Map<string, LexiconEntry>();
const recentWords = new Map<string, LexiconEntry>();
const MOST_RECENT_WORDS = 20_000;

function entryFor(marks: string): LexiconEntry {
  let entry = entriesByMarks.get(marks);
  if (!entry) {
    const pairs = Object.entries(MARKS).map(([name, mark]) => [name, marks.includes(mark)]);
    entriesByMarks.set(marks, (entry = Object.fromEntries(pairs) as LexiconEntry));
  }
  return entry;
}

/** What is known of a folded word. */
export function lookUp(word: string): LexiconEntry {
  if (/\d|.{21}/.test(word)) return entryFor('');
  let entry = recentWords.get(word);
  if (!entry) {
    if (recentWords.size >= MOST_RECENT_WORDS) recentWords.clear();
    // A copy: a slice of a page's text would keep all of that text in memory.
    recentWords.set(Buffer.from(word).toString(), (entry = entryFor(marksOf(word))));
  }
  return entry;
}

/** A set from a list that is written with spaces or, if it holds phrases, with commas. */
export function listOf(words: string): Set<string> {
  const items = words.trim().split(words.includes(',') ? /\s*,\s*/ : /\s+/);
  return new Set(items.map((item) => fold(item.replace(/\s+/g, ' '))));
}
