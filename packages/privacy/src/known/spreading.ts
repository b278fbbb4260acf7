import type { Finding, SourcedPassage } from '@chaperone/core';
import { fold, lookUp } from '@chaperone/lexicon';
import { hostOf } from '../hosts.ts';

const AREA_LABEL =
  /city|town|county|state|province|region|country|address-level|\b(?:ort|stadt|ville|ciudad|cidade|citt|plaats)/i;
/** The confidence up to which each detector that goes by wording alone is unsure. */
const UNSURE: Record<string, number> = { 'name model': 0.48, 'name rules': 0.5 };
/** A button, a menu item or a heading is no longer. */
const LONGEST_LABEL = 60;

const isGuess = ({ detector }: Finding): boolean => detector in UNSURE;

/** On a button or in a menu, the app's own words are often taken for a name. */
function isDoubtfulLabel(value: string, finding: Finding, { text, url }: SourcedPassage): boolean {
  if (url === undefined || text.length > LONGEST_LABEL) return false;
  const words = (value.match(/[\p{L}\p{M}]+/gu) ?? []).map((word) => lookUp(fold(word)));
  if (words[0]?.frequentGiven && words.at(-1)?.surname) return false;
  if (words.every(({ english }) => english)) return true;
  const isUnsure = finding.confidence <= (UNSURE[finding.detector] ?? 0);
  return isUnsure && !words.every(({ given, surname }) => given || surname);
}

/**
 * Whether a value says too little by itself to be masked wherever else it stands. A town is part of
 * one person's address in a form, and nobody's in a column of towns.
 */
export function staysInItsPlace(value: string, finding: Finding, passage: SourcedPassage): boolean {
  if (finding.onlyHere) return true;
  const isModelsWords = passage.echoed && passage.url === undefined;
  if (finding.kind === 'NAME' && isGuess(finding))
    return isModelsWords || passage.joined === true || isDoubtfulLabel(value, finding, passage);
  if (finding.kind !== 'ADDRESS' || /[\d,\n]/.test(value)) return false;
  const { label = '', field } = passage.context ?? {};
  const isOneWord = /^[\p{sc=Latin}\p{M}'-]+$/u.test(value) && !/street|address-line/i.test(label);
  return isOneWord || AREA_LABEL.test(`${label} ${field?.autocomplete} ${field?.hints}`);
}

/** The word that a site is called by, which is in its address and in no list of names. */
export function namesTheSite(value: string, finding: Finding, { url }: SourcedPassage): boolean {
  if (finding.kind !== 'NAME' || !isGuess(finding) || /\s/.test(value)) return false;
  const word = fold(value);
  const { given, surname } = lookUp(word);
  const host = hostOf(url) ?? '';
  return !given && !surname && [host, ...host.split('.')].includes(word);
}
