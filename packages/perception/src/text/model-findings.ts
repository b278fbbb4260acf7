import type { Finding, Span, TextKind } from '@chaperone/core';
import type { NameModel, TaggedWord, Topic } from '../models/name-model.ts';
import { ARABIC, isArabicGivenName, isNoArabicName, mayBeArabicVerb } from './arabic-names.ts';
import { REFERENCE } from './label-words.ts';
import { findLabels } from './labels.ts';
import { fold, lookUp } from '@chaperone/lexicon';
import { HONORIFICS, OPENERS } from './name-words.ts';
import {
  isLinkingWord,
  isPieceOfWord,
  isWordInCode,
  mayBeAddress,
  isPlausibleName,
  oddsAskedInLabel,
  opensAsWord,
} from './plausible-values.ts';
import { sectionsOf, shifted, type ScannedText } from './sections.ts';
import type { Refine } from './text-finder.ts';
import { withoutHosts } from './words.ts';

interface SpanRule {
  kind: TextKind;
  /** Completes "It reads as …". */
  what: string;
  /** A word joins a span at these odds, but only if some word of the span reaches `starts`. */
  joins: number;
  starts: number;
  /** A guess of the rules is overruled if none of its words reaches these odds. */
  overrules: number;
  /** What a span may be made of. */
  part: RegExp;
  isPlausible(value: string): boolean;
}

const SPAN_RULES: Record<Topic, SpanRule> = {
  name: {
    kind: 'NAME',
    what: "a person's name",
    joins: 0.15,
    starts: 0.2,
    overrules: 0.05,
    part: /^[\p{L}\p{M}'.·・=-]+$/u,
    isPlausible: isPlausibleName,
  },
  address: {
    kind: 'ADDRESS',
    what: 'a postal address',
    joins: 0.2,
    starts: 0.6,
    overrules: 0.01,
    part: /[^\uFFFC"<>|]/,
    isPlausible: mayBeAddress,
  },
  health: {
    kind: 'HEALTH',
    what: 'a condition or a medicine',
    joins: 0.3,
    starts: 0.6,
    overrules: 0,
    part: /[\p{L}\d'-]/u,
    isPlausible: (value) => /\p{L}{2}/u.test(value),
  },
};
/** Without capitals to go by, the model's odds for a name run high, and highest in Arabic. */
const NAMES_IN_SCRIPTS = [
  { script: ARABIC, joins: 0.8, starts: 0.85 },
  { script: /\p{Lo}/u, joins: 0.15, starts: 0.25 },
];
const GUESSING = new Set(['name rules', 'address rules']);
/** Below these odds, a name of one word is masked where it stands, but not looked for elsewhere. */
const SURE = 0.8;
const BARELY = 0.03;
/** Enough for a listed Arabic given name, and for the family name after one. */
const LISTED_IN_ARABIC = 0.3;
const AMOUNT =
  /(?<![\d.,])\d{1,12}(?:(?:[.,]\d{3}){0,4}[.,]\d\d(?![.,]?\d)|(?:[.,]\d)? ?(?:%|[mμn]?g\/|mmol|mg\b))/g;
/** Where the cursor is in an editor or a sheet: "Ln 12, Col 4". */
const POSITION =
  /(?<!\p{L})(?:Ln|Line|Row|Zeile|Z|Ligne|L[ií]n(?:ea|ha)?|Riga|Строка)\.? \d{1,7},? (?:Col\p{L}{0,4}|Spalte|Sp|Столбец)\.? \d{1,5}/giu;

/** Marks what is known to be something else: an amount, a position, or a value that the rules are sure of. */
function takenIn({ text, findings }: ScannedText, topic: Topic): Uint8Array {
  const taken = new Uint8Array(text.length);
  // An address ends before "tracking" or "order".
  for (const { label, start, end } of topic === 'address' ? findLabels(text) : [])
    if (label === REFERENCE && text.endsWith(', ', start)) taken.fill(1, start, end);
  for (const { 0: other, index } of [...text.matchAll(AMOUNT), ...text.matchAll(POSITION)])
    taken.fill(1, index, index + other.length);
  for (const { kind, start, end, detector } of findings) {
    if (/^(?:label|pattern)$/.test(detector) && !/^(?:NAME|ADDRESS|HEALTH)$/.test(kind))
      taken.fill(1, start, end);
  }
  return taken;
}

/** A capitalised word that is in no dictionary, or an Arabic family name, beside a name is part of it. */
function completesName(text: string, words: TaggedWord[], at: number): boolean {
  const [before, word, next] = [words[at - 1], words[at], words[at + 1]];
  if (!word || word.name < BARELY) return false;
  const value = text.slice(word.start, word.end);
  const followsName = before?.end === word.start - 1 && before.name >= SURE;
  if (ARABIC.test(value)) {
    const followsGiven =
      before?.end === word.start - 1 && isArabicGivenName(text.slice(before.start, before.end));
    if (/^ال.{2,}ي$/.test(value)) return followsName || followsGiven;
    const isOther = isNoArabicName(value) || mayBeArabicVerb(value);
    return followsGiven && word.name >= LISTED_IN_ARABIC && !isOther;
  }
  const { english, foreign, foreignGrammar } = lookUp(fold(value));
  const isBeside = followsName || (next?.start === word.end + 1 && next.name >= SURE);
  return isBeside && /^\p{Lu}\p{L}{3}/u.test(value) && !english && !foreign && !foreignGrammar;
}

function runsOf(draft: ScannedText, words: TaggedWord[], topic: Topic): TaggedWord[][] {
  const { starts, part } = SPAN_RULES[topic];
  if (!words.some((word) => word[topic] >= starts)) return [];
  const [{ text }, taken] = [draft, takenIn(draft, topic)];
  const written = ({ start, end }: Span): string => text.slice(start, end);
  const reaches = (word: TaggedWord, level: 'joins' | 'starts'): boolean => {
    if (word[topic] < SPAN_RULES[topic][level]) return false;
    if (topic !== 'name') return true;
    const value = written(word);
    if (isLinkingWord(value) && word.name < 0.95) return false;
    if (ARABIC.test(value)) {
      if (isArabicGivenName(value)) return word.name >= LISTED_IN_ARABIC;
      if (isNoArabicName(value)) return false;
    }
    return word.name >= (NAMES_IN_SCRIPTS.find(({ script }) => script.test(value))?.[level] ?? 0);
  };
  const runs: TaggedWord[][] = [[]];
  for (const [at, word] of words.entries()) {
    const gap = text.slice(words[at - 1]?.end ?? 0, word.start);
    // Only an address goes on over a line break, and only if the model is sure that it does.
    const isBreak = /[^ ]/.test(gap) && (topic !== 'address' || word.address < starts);
    const joins = reaches(word, 'joins') || (topic === 'name' && completesName(text, words, at));
    const isPart = joins && !taken[word.start] && part.test(written(word));
    if (!isPart || isBreak || gap.length > 12) runs.push([]);
    if (isPart) runs.at(-1)?.push(word);
  }
  const isWord = (word: Span): boolean => /[\p{L}\d]/u.test(written(word));
  const mayLead = (word: Span): boolean =>
    isWord(word) &&
    !(topic === 'name' && [HONORIFICS, OPENERS].some((list) => list.has(fold(written(word)))));
  return runs
    .filter((run) => run.some(mayLead))
    .map((run) => run.slice(run.findIndex(mayLead), run.findLastIndex(isWord) + 1))
    .filter((run) => run.some((word) => reaches(word, 'starts')));
}

function foundBy(draft: ScannedText, words: TaggedWord[], topic: Topic): Finding[] {
  const reading = SPAN_RULES[topic];
  return runsOf(draft, words, topic).flatMap((run) => {
    const [start = 0, end = 0] = [run[0]?.start, run.at(-1)?.end];
    const value = draft.text.slice(start, end);
    if (!reading.isPlausible(value)) return [];
    const odds = run.reduce((most, word) => Math.max(most, word[topic]), 0);
    // A word all by itself is mostly a menu item or a button.
    const isAlone = value === draft.text.trim() && /^[\p{Lu}\p{Ll}]+$/u.test(value);
    const { given, surname, everyday, foreign } = lookUp(fold(value));
    if (topic === 'name' && isAlone && odds < ((given || surname) && !foreign ? 0.5 : 0.95))
      return [];
    const isWord = (span: Span): boolean =>
      isWordInCode(draft.text, span) ||
      odds < oddsAskedInLabel(draft.text, span) ||
      (odds < SURE && (opensAsWord(draft.text, span) || isPieceOfWord(draft.text, span)));
    if (topic === 'name' && isWord({ start, end })) return [];
    const isDoubtful = odds < SURE || everyday;
    return {
      kind: reading.kind,
      start,
      end,
      detector: 'name model',
      confidence: 0.6 * odds,
      reason: `It reads as ${reading.what}`,
      ...(isDoubtful && !value.includes(' ') && { onlyHere: true }),
    };
  });
}

/** The rules' findings, less the guesses that the model rules out and the lines that an address ran on to. */
function reviewed({ text, findings }: ScannedText, words: TaggedWord[], topic: Topic): Finding[] {
  const { kind, overrules } = SPAN_RULES[topic];
  const possible = new Uint8Array(text.length);
  for (const word of words) if (word[topic] >= overrules) possible.fill(1, word.start, word.end);
  return findings.flatMap((finding) => {
    if (finding.kind !== kind) return finding;
    const last = possible.subarray(finding.start, finding.end).lastIndexOf(1);
    if (last < 0) return GUESSING.has(finding.detector) ? [] : finding;
    // The rules take any capitalised neighbour for part of a name. The model knows where it ends.
    if (finding.detector === 'name rules') {
      const asked = oddsAskedInLabel(text, finding);
      const isSure = (word: TaggedWord): boolean =>
        word.start >= finding.start && word.end <= finding.end && word.name >= asked;
      if (asked > 0.5 && !words.some(isSure)) return [];
      const first = possible.subarray(finding.start, finding.end).indexOf(1);
      return { ...finding, start: finding.start + first, end: finding.start + last + 1 };
    }
    const toLineEnd = text.slice(finding.start + last, finding.end).indexOf('\n');
    return toLineEnd < 0 ? finding : { ...finding, end: finding.start + last + toLineEnd };
  });
}

function combined(draft: ScannedText, words: TaggedWord[], topics: Topic[]): Finding[] {
  let { findings } = draft;
  for (const topic of topics) findings = reviewed({ ...draft, findings }, words, topic);
  return [...findings, ...topics.flatMap((topic) => foundBy(draft, words, topic))];
}

/** Adds what the model finds to what the rules found, and drops the guesses that it rules out. */
export function refineWith(model: Pick<NameModel, 'tag'>): Refine {
  return async (drafts, optional, signal) => {
    const topics: Topic[] = ['name', 'address'];
    if (optional.includes('HEALTH')) topics.push('health');
    const refined: Finding[][] = drafts.map(() => []);
    for (const group of sectionsOf(drafts)) {
      const texts = group.map(({ text, lead }) => ({
        text: /\p{L}/u.test(text) ? withoutHosts(text) : '',
        lead,
      }));
      const tagged = await model.tag(texts, topics, signal);
      for (const [at, section] of group.entries()) {
        for (const finding of combined(section, tagged[at] ?? [], topics))
          refined[section.draft]?.push(shifted(finding, section.start));
      }
    }
    return refined;
  };
}
