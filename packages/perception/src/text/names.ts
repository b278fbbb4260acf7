import type { Finding, Span } from '@chaperone/core';
import { isLabel } from './labels.ts';
import { fold } from '@chaperone/lexicon';
import {
  ENOUGH,
  isDictionaryWord,
  isInitial,
  isListed,
  mayBeName,
  standOutAsPair,
  standsOutAsName,
  weightOf,
} from './name-weights.ts';
import * as lists from './name-words.ts';
import { isCapitalised, type Word, wordsOf } from './words.ts';

const LONGEST_NAME = 5;
const CUE = { certain: 3.5, introduced: 2.5, listed: 2, hinted: 1 };

/** The words from `at` on that are written as one name would be. */
function runAt(words: Word[], at: number): Word[] {
  const run: Word[] = [];
  for (const word of words.slice(at, at + LONGEST_NAME)) {
    const [first, last] = [run[0], run.at(-1)];
    if (first && last) {
      const joined = /^ {1,2}$/.test(word.gap) || (isInitial(last) && /^\. ?$/.test(word.gap));
      const alike =
        isCapitalised(word) === isCapitalised(first) || lists.PARTICLES.has(word.folded);
      // "Ana Ruiz NIF 1234": the next label is no part of the name.
      if (!joined || !alike || (/.\p{Lu}/u.test(word.text) && isLabel(word.text))) break;
    }
    run.push(word);
  }
  return run;
}

function cueBefore(words: Word[], at: number): number {
  const [gap = '', before] = [words[at]?.gap, words[at - 1]];
  if (!before) return 0;
  if (lists.HONORIFICS.has(before.folded) && /^\.? ?$/.test(gap)) {
    return before.casing === 'lower' && !/^(?:mrs?|dr)$/.test(before.folded)
      ? CUE.hinted
      : CUE.certain;
  }
  // "I, Hina, agree…"
  if (before.text === 'I' && gap === ', ') return CUE.introduced;
  if (!/^[,:!]?\*{0,2}\s{1,4}["']?$/.test(gap)) return 0;
  let phrase = '';
  let cue = 0;
  for (const word of words.slice(Math.max(0, at - 3), at).reverse()) {
    phrase = word.folded + phrase;
    if (lists.INTRODUCTIONS.has(phrase)) return CUE.introduced;
    if (lists.LEAD_INS.has(phrase)) cue = CUE.hinted;
    phrase = word.gap + phrase;
  }
  return cue;
}

/** "Ann, Bo and Cy": what is joined to a name is likely one too. */
function continuesList(words: Word[], at: number, last: Finding | undefined): boolean {
  const [item, link, word] = [words[at - 2], words[at - 1], words[at]];
  if (!last || !link || !word) return false;
  if (link.end === last.end) return /^(?:, | & )$/.test(word.gap) && !word.entry.wellKnownPlace;
  return item?.end === last.end && /^(?:and|or)$/.test(link.folded) && word.gap === ' ';
}

function cueAfter(next: Word | undefined): number {
  if (!next) return 0;
  if (next.gap === ' ' && lists.HUMAN_ACTS.has(next.folded)) return CUE.introduced;
  const acts = /^,? $/.test(next.gap) && lists.SPEECH_AND_LIFE.has(next.folded);
  return acts || (next.gap === "'" && next.folded === 's') ? CUE.hinted : 0;
}

/** Part of a path, an address on the web or a line of code. */
const isInToken = (word: Word, next: Word | undefined): boolean =>
  /[@#\\]$|^[./]$/.test(word.gap) || /^[.@(]$/.test(next?.gap ?? '');

function namesSomethingElse(words: Word[], at: number, length: number): boolean {
  const [before, first, next] = [words[at - 1], words[at], words[at + length]];
  const after = next && /^(?: |, | & )$/.test(next.gap) && isCapitalised(next) ? next : undefined;
  if (after && lists.NOT_A_PERSON_AFTER.has(after.folded)) {
    return after.gap !== ', ' || /^(?:inc|ltd|llc|llp)$/.test(after.folded);
  }
  if (length > 1 && /^(?:san|santa|sao|rio|los|las)$/.test(first?.folded ?? '')) return true;
  if (!before || !first || !/^\.? $/.test(first.gap)) return false;
  return isCapitalised(before) && lists.NOT_A_PERSON_BEFORE.has(before.folded);
}

/** How many words from `at` on make a name, and how sure that is. */
function nameAt(
  words: Word[],
  at: number,
  cue: number,
): { length: number; weight: number } | undefined {
  const run = runAt(words, at);
  for (let length = run.length; length > 0; length--) {
    const name = run.slice(0, length);
    const [first, last, next] = [name[0], name.at(-1), words[at + length]];
    if (!first || !last) break;
    const phrase = name.map(({ folded }) => folded).join(' ');
    if (length > 1 && (lists.NOT_PEOPLE.has(phrase) || lists.COUNTRIES.has(phrase))) {
      return { length, weight: 0 };
    }
    // An initial at either end needs its full stop: "Plan B", "A Smith".
    if (isInitial(first) && name[1]?.gap.startsWith('.') !== true) return undefined;
    if (isInitial(last) && next?.gap.startsWith('.') === false) continue;
    if (length > 1 && lists.PARTICLES.has(last.folded) && last.casing === 'lower') continue;
    if (
      first.casing === 'lower' &&
      (first.folded.length < 3 || name.some((word) => word.entry.foreignGrammar))
    )
      continue;
    const isWordy =
      first.casing === 'lower' &&
      name.some(
        (word) => isDictionaryWord(word) && !word.entry.frequentGiven && !word.entry.topSurname,
      );
    const standsOut = length === 1 ? standsOutAsName(words, at) : standOutAsPair(words, at, length);
    const weight = weightOf(name) + cue + cueAfter(next) + (standsOut ? 1 : 0) - (isWordy ? 2 : 0);
    if (weight < ENOUGH || isInToken(first, isInitial(last) ? undefined : next)) continue;
    if (cue < CUE.introduced && namesSomethingElse(words, at, length)) return { length, weight: 0 };
    const suffixed = next && /^,? $/.test(next.gap) && lists.SUFFIXES.has(next.folded);
    return { length: length + (suffixed ? 1 : 0), weight };
  }
  return undefined;
}

/** People's names in running text, by word lists and by the words around them. */
export function findNames(words: Word[]): Finding[] {
  const findings: Finding[] = [];
  const parts = new Set<string>();
  const add = (name: Word[], confidence: number, reason: string): void => {
    const [start = 0, end = 0] = [name[0]?.start, name.at(-1)?.end];
    findings.push({ kind: 'NAME', start, end, detector: 'name rules', confidence, reason });
  };
  for (let at = 0, word = words[0]; word; word = words[++at]) {
    const cue = Math.max(
      cueBefore(words, at),
      continuesList(words, at, findings.at(-1)) ? CUE.listed : 0,
    );
    if (!isCapitalised(word) && !word.entry.given && cue < CUE.introduced) continue;
    const found = nameAt(words, at, cue);
    if (!found) continue;
    const name = words.slice(at, at + found.length);
    at += found.length - 1;
    // "Ann Lee, IBAN …"
    const isNextLabel = name.length === 1 && word.casing === 'upper' && isLabel(word.text);
    if (found.weight < ENOUGH || isNextLabel) continue;
    const isSure = found.weight > ENOUGH && (found.length > 1 || cue >= CUE.introduced);
    add(name, isSure ? 0.65 : 0.5, "It reads as a person's name");
    if (isSure) for (const part of name) if (part.folded.length > 2) parts.add(part.text);
  }
  for (const word of words) {
    if (parts.has(word.text) && isCapitalised(word) && !word.entry.everyday) {
      add([word], 0.5, 'It is part of a name nearby');
    }
  }
  return findings;
}

/** In Korean and Japanese, "The name is" mostly goes on to a rule about names. "Is" alone follows a real one. */
const ENDS_IN_VERB = /(?<!입)니다$|(?:ません|ます|ください)$/;
/** No name has the particle that marks an object, or ends as a plain verb does. */
const JAPANESE_CLAUSE = /を|\p{sc=Han}(?:する|しない)$/u;

/** The name that starts at `start`, after a label that is more or less sure to mean a person. */
export function nameAfterLabel(
  text: string,
  start: number,
  label: 'name' | 'likely-name' | 'person',
): Span | undefined {
  const [title = ''] = /^\p{L}{2,9}\.? /u.exec(text.slice(start)) ?? [];
  if (lists.HONORIFICS.has(fold(title).replace(/\W/g, ''))) {
    return nameAfterLabel(text, start + title.length, 'name');
  }
  const words = wordsOf(text.slice(start));
  const first = words[0];
  if (first?.start !== 0) return undefined;
  const spanOf = (length: number): Span => ({ start, end: start + (words[length - 1]?.end ?? 0) });
  const run = runAt(words, 0);
  const rest = text.slice(spanOf(run.length).end);
  const fillsValue = /^\.?(?:$|[\n\t"'<|,;*&)]| [ |])/.test(rest);
  const written = text.slice(start, spanOf(run.length).end);
  if (isLabel(written)) return undefined;

  // "Lee, Ann"
  const turned =
    rest.startsWith(', ') && run.length === 1 && words[1]?.entry.given && !words[1].entry.everyday;
  const named = run.filter((word) => !isInitial(word));
  const couldBeName = (word: Word): boolean =>
    mayBeName(word) && (isListed(word) || !word.entry.english);
  const isOpenScript = first.casing === 'none' && !/\d/.test(written);
  if (fillsValue && (label === 'name' || isOpenScript || turned) && named.some(couldBeName)) {
    const isSentence =
      ENDS_IN_VERB.test(written) ||
      JAPANESE_CLAUSE.test(written) ||
      (named.length > 1 && named.some((word) => word.casing === 'lower' && !couldBeName(word)));
    if (!isSentence) return spanOf(turned ? 2 : run.length);
  }
  const cue = label === 'name' ? CUE.certain : run.length > 1 && fillsValue ? 1.5 : CUE.hinted;
  const found = nameAt(words, 0, cue);
  return found && found.weight >= ENOUGH ? spanOf(found.length) : undefined;
}
