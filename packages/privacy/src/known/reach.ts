import type { TextKind } from '@chaperone/core';
import { fold, lookUp } from '@chaperone/lexicon';
import { lettersOf } from './skeleton.ts';

/**
 * How far a known value is looked for.
 * - `everywhere`: distinctive. Masked in any text, and the gate stops it.
 * - `pages`: a single word or a short number. Masked in page text, where it stands as a word. The
 *   product's own words could hold it by chance, so the gate ignores it.
 * - `echoes`: short or common, but the model has had it typed, and would read it back otherwise.
 * - `context`: so short or common that only its field or label marks it out.
 */
export type ValueReach = 'everywhere' | 'pages' | 'echoes' | 'context';

// Names, user names and weak passwords that are also everyday words on a page.
const EVERYDAY_WORDS = new Set(
  `account admin administrator amber april art august autumn baker ball bank banks bar bell best
  bill bird bishop black blue book bridge brook brown bush buy can card carter case chance chase
  check church city clay close code cook cross customer dale dawn day days dean dear default demo
  der des doctor drew early east email english example faith field fields ford forest fox frank
  free french front general gold good grace grant gray green grey guest guy hall hello help hidden
  high hill holly home hope house hunt hunter ivy jack job jobs joy july june key king lake lane
  last law light lily link list little login long love low main man march mark marsh mason max may
  member menu miles miller mobile money more name new news next night none north not null number
  order page park parks pass password pat pay penny phone place play pool port post power price
  profile rain ray read real reed required rice rich river rob root rose sale search secret service
  shop short sign sky small snow south spring star start state sterling stone store street strong
  sue summer sun support team test text the time token true unknown user username van view von wall
  ward water way web week welcome well west white will winter wise wood woods you young your`.split(
    /\s+/,
  ),
);

function reachOfNumber(digits: number, kind: TextKind): ValueReach {
  if (digits >= 7 || (digits === 6 && kind === 'PASSWORD')) return 'everywhere';
  return digits === 6 ? 'pages' : 'context';
}

function isEveryday(word: string, kind: TextKind): boolean {
  if (EVERYDAY_WORDS.has(word.toLowerCase())) return true;
  const { everyday, frequentGiven, frequentSurname } = lookUp(fold(word));
  return kind === 'NAME' && everyday && !frequentGiven && !frequentSurname;
}

function reachOfWords(value: string, letters: string, kind: TextKind): ValueReach {
  const words = value.split(/[^\p{L}\p{M}]+/u).filter(Boolean);
  if (words.every((word) => isEveryday(word, kind))) {
    return words.length > 1 ? 'pages' : 'context';
  }
  if (letters.length >= (words.length > 1 ? 6 : 16)) return 'everywhere';
  return letters.length >= (kind === 'NAME' ? 3 : 4) ? 'pages' : 'context';
}

function reachByShape(value: string, kind: TextKind): ValueReach {
  const letters = lettersOf(value);
  const symbols = value.replace(/[\p{L}\p{M}\p{N}\s]/gu, '');
  // A row of dots or stars is how a page draws a secret, and not the secret.
  if (letters === '' && new Set(symbols).size < 3) return 'context';
  if (kind === 'EMAIL' || kind === 'IP') return value.length >= 6 ? 'everywhere' : 'context';
  const isSecret = kind === 'PASSWORD' || kind === 'SECRET';
  if (isSecret && value.length >= 6 && /[^-_.:]/.test(symbols)) return 'everywhere';
  if (/^\d*$/.test(letters)) return reachOfNumber(letters.length, kind);
  if (!/\d/.test(letters)) return reachOfWords(value, letters, kind);
  return letters.length >= 6 ? 'everywhere' : letters.length === 5 ? 'pages' : 'context';
}

export function reachOf(value: string, kind: TextKind): ValueReach {
  // The same figure is a price elsewhere, and the same word a heading.
  if (kind === 'MONEY' || kind === 'HEALTH') return 'context';
  if (kind === 'CVV' || kind === 'EXPIRY') return 'context';
  const reach = reachByShape(value, kind);
  return kind === 'TERM' && reach === 'context' ? 'pages' : reach;
}
