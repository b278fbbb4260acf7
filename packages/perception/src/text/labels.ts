import type { Span } from '@chaperone/core';
import { type Label, LABELS } from './label-words.ts';
import { fold, listOf } from '@chaperone/lexicon';
import { UNSPACED } from './words.ts';

export interface LabelMatch extends Span {
  label: Label;
}

/** Words, with camelCase taken apart. In a script without spaces, each character. */
const WORD = new RegExp(
  String.raw`[${UNSPACED}]\p{M}*|\p{Lu}+(?![\p{Ll}\p{M}])|\p{Lu}?[[\p{Ll}\p{Lo}\p{M}]--[${UNSPACED}]]+|\d+`,
  'gv',
);
/** Brackets hold an ending that may not apply, as in "Né(e) le". */
const BETWEEN_WORDS = /^(?:[ _.'"/-]{0,3}|\(|\) )$/;
const LIST_FOLLOWS = /^["']?:\s*[[-]/;

const byWords = new Map<string, Label>();
const beginnings = new Set<string>();
for (const label of LABELS) {
  for (const phrase of label.words.split(',')) {
    const key = fold(phrase.normalize('NFKC')).replace(/[^\p{L}\d]/gu, '');
    byWords.set(key, label);
    for (let length = 1; length <= key.length; length++) beginnings.add(key.slice(0, length));
  }
}

/** Also everyday words in some language. They count in capitals, or when not part of a sentence. */
const ALSO_WORDS = listOf(
  'ac pan tin sin ein nie nip nir dl vid uid rib aba mob cell handy portable ur rut run kt cp',
);

const isOrdinaryUse = (key: string, text: string, { start, end }: Span): boolean =>
  ALSO_WORDS.has(key) && /^(?:\p{L}\p{Ll}+|AC) (?!n[ou])/u.test(text.slice(start, end + 3));

/** Hexadecimal spells "aba" and "cc" by chance. */
const isInHash = (text: string, { start, end }: Span): boolean =>
  /\d/.test(text[start - 1] ?? '') || /^\d{1,8}[a-f][\da-f]{4}/.test(text.slice(end, end + 13));

/** Arabic joins "and" and "then" to the next word, as in "وكلمة السر". */
function withoutConjunction(word: string): string {
  return /^[وف]/.test(word) && !beginnings.has(word) && word.length > 3 ? word.slice(1) : word;
}

/** The labels in a text, in order. `cardNumber`, `card_number` and "Card number" are all one. */
export function findLabels(text: string): LabelMatch[] {
  const words = Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    folded: withoutConjunction(fold(word)),
    start: index,
    end: index + word.length,
  }));
  const matches: LabelMatch[] = [];
  let covered = 0;
  for (const [first, { start }] of words.entries()) {
    let longest: LabelMatch | undefined;
    let [key, end] = ['', start];
    for (let at = first, word = words[at]; word; word = words[++at]) {
      key += word.folded;
      // "tokens": [...]
      const headsList = key.endsWith('s') && LIST_FOLLOWS.test(text.slice(word.end, word.end + 12));
      if (headsList && !byWords.has(key)) key = key.slice(0, -1);
      if (!beginnings.has(key) || !BETWEEN_WORDS.test(text.slice(end, word.start))) break;
      end = word.end;
      const label = byWords.get(key);
      if (label && !isOrdinaryUse(key, text, { start, end })) longest = { label, start, end };
    }
    if (longest && longest.end > covered && !isInHash(text, longest)) {
      matches.push(longest);
      covered = longest.end;
    }
  }
  return matches;
}

/** Whether the whole text is a label, as a table's header is. */
export function isLabel(text: string): boolean {
  return findLabels(text).some(({ start, end }) => start === 0 && end === text.length);
}
