import type { Passage } from '@chaperone/core';
import { fold, lookUp, type LexiconEntry } from '@chaperone/lexicon';
import { findLabels, isLabel } from './labels.ts';

const BARE_LABEL = /^\W*(?:display )?(?:name|nom|nombre|nome|naam)\W*$/i;

/** A field called "Name" also names flows, files and products: "Add VAT", "Winter sale 2". */
export function namesAThing({ text, context }: Passage): boolean {
  const isBare = [context?.label, context?.group].some((label) => BARE_LABEL.test(label ?? ''));
  if (/name/.test(context?.field?.autocomplete ?? '')) return false;
  const words = text.match(/[\p{L}\p{M}']+/gu) ?? [];
  const entries = words.map((word) => lookUp(fold(word)));
  // Under a label that is not known for a person's, such as "Location name", one word must be nobody's name.
  const label = (context?.label ?? '').replace(/[\s:*]+$/, '');
  const isPersons =
    isLabel(label) ||
    findLabels(label).some(
      (found) => found.label.shape === 'name' || found.label.shape === 'person',
    );
  const hasOtherWord = entries.some(({ given, surname }) => !given && !surname);
  const mayBeThing = isBare || (!isPersons && hasOtherWord);
  if (!mayBeThing || entries[0]?.frequentGiven) return false;
  // No name has a number or a slash beside an ordinary word, as "Aspirin 50mg tablet" has.
  const isOrdinary = ({ english, given, surname }: LexiconEntry): boolean =>
    english && !given && !surname;
  if (/[\d/]/.test(text) && entries.some(isOrdinary) && !entries.some((it) => it.frequentGiven))
    return true;
  return entries.every(
    ({ english }, index) => english || (/^[A-Z]{2,4}$/.test(words[index] ?? '') && index > 0),
  );
}

/** "Reading lamp 2" is written as a sentence is, which no name is. */
export function readsAsPhrase(text: string): boolean {
  const [first = '', ...rest] = text.trim().split(' ');
  const isWord = (word: string): boolean => /^[a-z]{4,}$/.test(word) && lookUp(word).everyday;
  return /^\p{Lu}\p{Ll}/u.test(first) && lookUp(fold(first)).everyday && rest.some(isWord);
}
