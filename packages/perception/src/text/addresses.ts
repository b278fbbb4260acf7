import type { Finding, Span } from '@chaperone/core';
import { BARE_STREET, GRAMMARS, POSTCODE, PREMISES, UNIT } from './address-grammars.ts';
import { findLabels } from './labels.ts';
import { fold, lookUp } from '@chaperone/lexicon';
import { COUNTRIES, NOT_PEOPLE, PARTICLES } from './name-words.ts';

const LONGEST_TAIL = 16;
const HEAD = new RegExp(
  String.raw`(?<![\p{L}\d.,:/$€£₹-])(?:(?:${UNIT})[,\s]{1,3})?(?:\d{1,5} )?$`,
  'u',
);
const LINE_BEFORE =
  /(?<![\p{L}\d-])(?:[\p{Lu}\d][\p{L}\d/-]{0,20} ){0,3}[\p{Lu}\d][\p{L}\d/-]{0,20}, $/u;
const TAIL_PART = new RegExp(
  String.raw`(?<gap>[.)]?(?:[ ,]{0,3}(?:\n[^\p{L}\d\n]{0,12}){1,2}| ?, {0,2}| - | \(| {1,2}))(?:(?<unit>${UNIT})|(?<postcode>${POSTCODE})(?! \d{3})|(?<word>\p{L}[\p{L}\p{M}'-]{0,30}))(?![\p{L}\d@]|[-./:]\d| ?:)`,
  'uy',
);
const ENDS_IN_POSTCODE = /(?:[A-Z]{2} \d{5}|\d[A-Z]{2}|[A-Z]\d)$/;
const ABBREVIATION = /\b(?:st|rd|ave?|dr|str|blvd|ln|u|\d+)$/i;
/** A town and its postcode, in either order. */
const TOWN_AND_POSTCODE =
  /(?<![\p{L}\d$€£₹#.,/-])(?:(?:\d{5}|\d{4} ?[A-Z]{2}|\d\d-\d{3}|\d{4}-\d{3}) (\p{Lu}[\p{L}-]{2,30})|(\p{Lu}\p{L}{2,30})(?: - |,? )[1-8]\d{5}(?![\d.,]\d))/gu;
const WHERE_SOMEONE_IS =
  /\b(?:(?:liv(?:es?|ed|ing)|resid\w{1,4}|located|situated|stay\w{0,3}|arriv\w{1,3}|meet \w{1,4}|pick \w{1,4} up|off) (?:at|on|in)|(?:mov|ship|deliver|sen[dt]|mail|post|taxi|directions)\w{0,4}(?: \w{1,10}){0,2} to|address(?: is| to)?|corner of|wohne? in)[: ]{1,3}$/i;

/** After one of these, a number is an amount or a result, and no house number. */
const MEASURE = /^ ?(?:[$€£₹%]|(?:EUR|USD|GBP|CHF|kr|[mμnk]?g|m[lL]|mmol|mmHg|I?U)\b)/;

interface Tail {
  end: number;
  /** How many flats, postcodes, known towns and countries it holds. */
  landmarks: number;
}

/** Whether a word in the tail surely belongs, may belong if more follows, or ends the address. */
function judgeWord(word: string, line: string): 'landmark' | 'sure' | 'maybe' | 'ends' {
  const folded = fold(word);
  const entry = lookUp(folded);
  if (COUNTRIES.has(line) || COUNTRIES.has(folded)) return 'landmark';
  if (findLabels(word).some(({ label }) => label.shape && label.kind !== 'ADDRESS')) return 'ends';
  if ((entry.town || entry.wellKnownPlace) && !entry.everyday && !entry.foreignGrammar)
    return 'landmark';
  if (word[0] === word[0]?.toLowerCase()) {
    return PARTICLES.has(folded) || !(entry.english || entry.foreignGrammar) ? 'maybe' : 'ends';
  }
  return /^[A-Z]{2,3}$/.test(word) || !entry.english ? 'sure' : 'maybe';
}

/** What follows the street that ends at `from`: flat, town, region, postcode and country. */
function tailFrom(text: string, from: number): Tail {
  const tail = { end: from, landmarks: 0 };
  let hasPostcode = ENDS_IN_POSTCODE.test(text.slice(Math.max(0, from - 8), from));
  let [at, line, doubtful] = [from, '', 0];
  for (let count = 0; count < LONGEST_TAIL && doubtful < 4; count++) {
    TAIL_PART.lastIndex = at;
    const part = TAIL_PART.exec(text);
    if (!part) break;
    const { gap = '', postcode, word } = part.groups ?? {};
    const isAbbreviated = ABBREVIATION.test(text.slice(Math.max(0, at - 6), at));
    line = word && /^ +$/.test(gap) ? `${line} ${fold(word)}`.trim() : fold(word ?? '');
    let verdict = word ? judgeWord(word, line) : 'landmark';
    if (word === 'in' && count === 0) verdict = 'maybe';
    // Past a full stop, a blank line or the postcode's line, it takes more to go on.
    const isBreak = /^\. *$|\n.*\n/.test(gap) || (hasPostcode && gap.includes('\n'));
    if (/^\. *$/.test(gap) && (!isAbbreviated || verdict === 'maybe')) break;
    if (verdict === 'ends' || (postcode && hasPostcode)) break;
    at += part[0].length;
    if (verdict === 'maybe' || (verdict === 'sure' && (isBreak || doubtful > 1))) {
      doubtful += isBreak ? 2 : 1;
      continue;
    }
    hasPostcode ||= postcode !== undefined;
    tail.landmarks += Number(verdict === 'landmark');
    [tail.end, doubtful] = [at, 0];
  }
  return tail;
}

/** Where the address starts: its flat, and any lines before it that name premises. */
function headBefore(text: string, core: number): number {
  const before = (at: number): string => text.slice(Math.max(0, at - 60), at);
  let start = core - (HEAD.exec(before(core))?.[0].length ?? 0);
  for (let count = 0; count < 4; count++) {
    const [line] = LINE_BEFORE.exec(before(start)) ?? [];
    if (!line || !(PREMISES.test(line) || /^[A-Z]-\d/.test(line))) break;
    start -= line.length;
  }
  return start;
}

const isForeignOrName = (word: string): boolean => {
  const entry = lookUp(fold(word));
  return !entry.english && !entry.capitalised && !NOT_PEOPLE.has(fold(word)) && word.length > 2;
};

const isSentenceWord = (word: string): boolean =>
  /^\p{Ll}{3}/u.test(word) && lookUp(fold(word)).foreignGrammar && !PARTICLES.has(word);

function coresIn(text: string): Span[] {
  const cores: Span[] = [];
  for (const grammar of GRAMMARS) {
    grammar.lastIndex = 0;
    for (let match = grammar.exec(text); match; match = grammar.exec(text)) {
      // "Brigade 2", "Hattie 5": it only ends like a street.
      const entry = lookUp(fold(/^(\p{L}+) \d+$/u.exec(match[0])?.[1] ?? ''));
      if (entry.english || entry.frequentGiven) continue;
      const fullStop = match[0].endsWith('.') ? 1 : 0;
      cores.push({ start: match.index, end: grammar.lastIndex - fullStop });
    }
  }
  for (const { 0: line, 1: after, 2: before, index } of text.matchAll(TOWN_AND_POSTCODE)) {
    const entry = lookUp(fold(after ?? before ?? ''));
    if ((entry.town || entry.wellKnownPlace) && !entry.english) {
      cores.push({ start: index, end: index + line.length });
    }
  }
  // In much of the world a street is just a name and a number. Its surroundings have to tell.
  for (const { 0: street, index: start, groups } of text.matchAll(BARE_STREET)) {
    if (!groups?.before && !groups?.after) continue;
    const end = start + street.length;
    if (street.split(' ').some(isSentenceWord) || MEASURE.test(text.slice(end, end + 9))) continue;
    const isUnusual = street.match(/[\p{L}\p{M}]+/gu)?.some(isForeignOrName) ?? false;
    const isPointedAt = WHERE_SOMEONE_IS.test(text.slice(Math.max(0, start - 48), start));
    const { landmarks } = tailFrom(text, end);
    const hasTwoNumbers = groups.before !== undefined && groups.after !== undefined;
    const signs = Number(isUnusual) + Number(hasTwoNumbers) + 2 * Number(isPointedAt);
    if (signs + Math.min(landmarks, 2) >= 3) cores.push({ start, end });
  }
  return cores;
}

/** Postal addresses in running text. */
export function findAddresses(text: string): Finding[] {
  if (!/\d/.test(text)) return [];
  return coresIn(text).map(({ start, end }) => ({
    kind: 'ADDRESS',
    start: headBefore(text, start),
    end: tailFrom(text, end).end,
    detector: 'address rules',
    confidence: 0.68,
    reason: 'It reads as a postal address',
  }));
}

const END_OF_VALUE =
  /[\n\t<|;"&。\uFFFC]|(?<=[\p{L}\d]{5})\. |(?<=, \p{L}{3,4})\. (?=\p{Lu}\p{Ll}+ \p{Ll})|\*\*|,? [\p{L}-]{1,30}:| (?:and|but|so|which|please) /u;

/** After "Address:" any line will do that has a number and words, whatever its country. */
export function addressAfterLabel(
  text: string,
  start: number,
  closingQuote: number,
): Span | undefined {
  const isQuoted = closingQuote > start;
  const rest = text.slice(start, isQuoted ? closingQuote : undefined);
  const [line = ''] = rest.split(isQuoted ? '\uFFFC' : END_OF_VALUE);
  const value = line.replace(/[\s.,]{1,9}$/, '');
  const words = value.match(/[\p{L}\p{M}]{2,}/gu) ?? [];
  const plain = words.filter((word) => /^\p{Ll}/u.test(word) && lookUp(fold(word)).everyday);
  const isNetworkAddress = /@|:\/\/|^0x|^[\da-f:.]+$|^[!-~]{26,}$/i.test(value);
  const hasParts = /[\d,]/.test(value) || (PREMISES.test(value) && words.length > 2);
  if (words.length === 0 || !hasParts || isNetworkAddress || plain.length > 2) return undefined;
  return { start, end: tailFrom(text, start + value.length).end };
}

/** As long as the "です" that closes a sentence. */
const LONGEST_CLOSING = 3;

/** "…, phone 555 0132": an address that ran on to the end of another value stops before that value and its label. */
export function endedBeforeValues(text: string, findings: Finding[]): Finding[] {
  const isOtherValue = ({ kind, confidence }: Finding): boolean =>
    kind !== 'ADDRESS' && kind !== 'NAME' && confidence >= 0.8;
  const startsByEnd = new Map(findings.filter(isOtherValue).map(({ start, end }) => [end, start]));
  return findings.map((finding) => {
    if (finding.kind !== 'ADDRESS') return finding;
    for (let end = finding.end; end >= finding.end - LONGEST_CLOSING; end--) {
      const before = text.slice(finding.start, startsByEnd.get(end) ?? finding.start);
      const [, address, label] = /^(.*\d.*)[,、]([^,、\d]*)$/s.exec(before) ?? [];
      if (address && findLabels(label ?? '').some(({ start }) => start <= 1))
        return { ...finding, end: finding.start + address.length };
      // What stands after the comma may be the town, so it stays in the address.
      if (address) return { ...finding, end: finding.start + before.trimEnd().length };
    }
    return finding;
  });
}
