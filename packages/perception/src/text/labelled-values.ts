import type { Finding, Span } from '@chaperone/core';
import { addressAfterLabel } from './addresses.ts';
import { isLabel, type LabelMatch } from './labels.ts';
import { fold, lookUp } from '@chaperone/lexicon';
import { nameAfterLabel } from './names.ts';
import { type Shape, SHAPES, type ValueShape, withoutClosing } from './value-shapes.ts';
import { UNSPACED } from './words.ts';

const LOOK_AHEAD = 2200;
const NEAR = 160;
/** What joins a key to its value in prose forms, tables, Markdown, JSON, XML, SQL and code. */
const JOINT =
  /^(?:[ _-]?(?:number|num|no|nr|id|code|[123])\b\.?|[_-]{1,2}(?:[a-z]{1,12})(?<!type|length|count|date|format|status|at|url|size|policy|hint|label)(?=["'<>=:]| \w+=))?(?: ?\([^()\n]{1,30}\))?\.?["'`*\]]{0,3} {0,40}(?:=>|:=|[:=|\t?]|(?:\w{1,20}="[^"<>]{0,40}" ?){0,3}>(?:<[^<>]{1,40}>)?|<\/\w{1,20}>\s{0,20}<[^<>]{1,40}>|- |\s?value=)\*{0,2}[^\S\n]{0,40}(?:\n[^\S\n]{0,12}(?![-*\d][ .]))?(?:\*\*)?(?<quote>["'`])?/i;
const SPOKEN_JOINT =
  /^(?: number| code| (?:for|to|of|für|d[aeou]|del|pour|para|от|для)(?: [\p{L}\w'-]{1,20}){1,6}?)? (?:is|was|ist|lautet|est|es|é|è|है|är|er|on|это|هي|هو|—):?\s{1,3}(?:\*\*)?(?<quote>["'`])?|^ (?:to |as |of )?(?<opening>["'`])|^ ?(?:是|为|為|は|[은는]) ?[:、]? ?「?/iu;
/** A list of settings gives a name and its value as two fields, or as two columns. */
const LISTED_JOINT =
  /^["']?(?:,\s{0,20}|\n {0,20})["']?value["']?: ?(?<quote>["'])?|^ {2,60}(?=\S+$|\S+\n)/i;
/** `"tokens": ["a", "b"]`, or the same as the lines of a list. */
const LIST = /^["']?: ?(?:\s{0,20}\[[^\]{]*|(?:\n {0,20}- [^\n]{1,200}){1,50})/;
const ITEM = /(?<=["'])[^"'\n,\s][^"'\n]*(?=["'])|(?<=\n *- )[^"'\n]+|(?<=[[,]\s*)\d+/g;
/** A label does not reach past the end of its sentence, another value or its own markup. */
const OUT_OF_REACH =
  /(?<!\b(?:no|nr|num|tel|acct))[.!?]\s+\S|\n.*\S.*\n|\n.*:|[;。\uFFFC]|\d{3}|["'], |<\//i;

const WEB_ADDRESS = /^(?:[a-z]{2,8}:?\/\/|www\.)/;
/** A few words that fill the rest of the line. */
const PASSPHRASE = /^\p{L}{3,20}(?: [\p{L}\d!-]{1,20}){1,6}(?=$|\n)/u;
/** Three or more long words, with none of the small ones or the endings that a sentence has. */
const ONLY_NOUNS = /^(?:(?![a-z]*(?:ed|ly|ing)\b)[a-z]{4,20}(?: |$)){3,}$/;
/** Chinese or Japanese words with digits or letters at their end: 我爱北京2024. */
const UNSPACED_PASSWORD = new RegExp(`^[${UNSPACED}]{1,12}[!-~]{3,40}(?=$|[\\s。,、])`, 'u');
/** The end of a question in a chat, and the time and the speaker that open its answer. */
const REPLY =
  /^[^\n?:]{0,30}\?+ *\n(?:\[?\d[\d:/., ]{3,20}(?:[AP]M)?\]? (?:- )?)?(?:\p{L}[\p{L}\d ._-]{0,24}:|<[^<>\n]{1,24}>) /iu;

/** Under an empty field or "Forgot password?" comes the page's next text, such as "Secure Checkout". */
function isHeading(text: string): boolean {
  const [line = ''] = /^\p{Lu}[\p{L} ]*(?=$|\n)/u.exec(text) ?? [];
  const words = line.trim().split(' ');
  return words.length > 1 && words.every((word) => lookUp(fold(word)).english);
}

/** "The password is locked" gives no password. After a colon or in quotes, the same word may be one. */
const isState = (joint: string, value: string): boolean =>
  /\p{L} +$/u.test(joint) && lookUp(fold(/^\p{Ll}+(?=[!?]?$)/u.exec(value)?.[0] ?? '')).state;

function valueOf(
  shape: ValueShape,
  after: string,
  joint: RegExpExecArray | null,
): Span | undefined {
  const from = joint?.[0].length ?? 0;
  const search = new RegExp(shape.pattern, `${shape.pattern.flags}g`);
  search.lastIndex = from;
  for (const { 0: match, index } of after.matchAll(search)) {
    const gap = after.slice(from, index);
    const words = gap.match(/[\p{L}\p{M}']+/gu)?.length ?? 0;
    // A full stop straight after the label abbreviates it, unless a sentence follows.
    if (words > 0 && gap.startsWith('. ')) return undefined;
    if (words > shape.reach || gap.length > 60 || OUT_OF_REACH.test(`${gap.replace(/^\./, '')}x`))
      return undefined;
    const span = withoutClosing(after, { start: index, end: index + match.length });
    const value = after.slice(span.start, span.end);
    // "The password was changed on…": a word in mid-sentence is no value.
    const { english, foreignGrammar } = lookUp(fold(value));
    const goesOn =
      /^\p{L}+$/u.test(value) &&
      /^ (?!and |but |so |if )\p{Ll}+/u.test(after.slice(span.end)) &&
      (english || foreignGrammar);
    const stated = joint !== null && words === 0 && !goesOn && !isState(joint[0], value);
    if (value && (shape.accepts?.(value, stated) ?? true)) return span;
  }
  return undefined;
}

/** A quote that more of a word follows was escaped, and is part of the password: "ab\"cd". */
function closingQuote(text: string, first: number): number {
  if (first < 0) return first;
  const closing = new RegExp(String.raw`^[^\s]{0,200}?${text[first]}(?=$|[\s,;.)}\]/>])`);
  const length = closing.exec(text.slice(first))?.[0].length ?? 1;
  return first + length - 1;
}

function valueAfter(shape: Shape, after: string): Span | undefined {
  const joint = JOINT.exec(after) ?? SPOKEN_JOINT.exec(after) ?? LISTED_JOINT.exec(after);
  const start = joint?.[0].length ?? 0;
  const quote = joint?.groups?.quote ?? joint?.groups?.opening;
  const quoted = quote ? after.indexOf(quote, start) : -1;
  switch (shape) {
    case 'name':
    case 'likely-name':
    case 'person':
      // On an identity card or a form in a picture, the value stands under its label.
      if (!joint && after.startsWith('\n'))
        return nameAfterLabel(after.slice(0, NEAR), 1, 'person');
      return joint ? nameAfterLabel(after.slice(0, NEAR), start, shape) : undefined;
    case 'address':
      if (!joint || WEB_ADDRESS.test(after.slice(start))) return undefined;
      return addressAfterLabel(after.slice(0, 2 * NEAR), start, quoted);
    case 'password': {
      if (joint?.[0].includes('\n') && isHeading(after.slice(start))) return undefined;
      // In quotes it may hold spaces.
      const end = closingQuote(after, quoted);
      const value = after.slice(start, Math.max(start, end));
      if (/^[^\n\uFFFC]{3,200}$/.test(value) && SHAPES.password.accepts(value, true)) {
        return { start, end };
      }
      const [unspaced] = (joint && UNSPACED_PASSWORD.exec(after.slice(start))) ?? [];
      if (unspaced && /\d{3}/.test(unspaced) && /:/.test(joint?.[0] ?? ''))
        return { start, end: start + unspaced.length };
      const [phrase = ''] = (joint && PASSPHRASE.exec(after.slice(start))) ?? [];
      if (/ is /.test(joint?.[0] ?? '') && ONLY_NOUNS.test(phrase))
        return { start, end: start + phrase.length };
      // After "is", words are mostly the rest of a sentence, unless a number ends them.
      if (
        (joint?.[0].includes(':') || /\d!?$/.test(phrase)) &&
        phrase
          .split(' ')
          .every(
            (word) =>
              word.length > 1 &&
              (word.length < 3 ? /\d/.test(word) : SHAPES.password.accepts(word, true)),
          )
      ) {
        return { start, end: start + phrase.length };
      }
      return valueOf(SHAPES.password, after.slice(0, 2 * NEAR), joint);
    }
    default:
      return valueOf(SHAPES[shape], shape === 'secret' ? after : after.slice(0, 2 * NEAR), joint);
  }
}

/** A reply of one word is the value. In a longer one, the value has to look like one. */
function valueInReply(shape: Shape, after: string, from: number): Span | undefined {
  const [reply = ''] = after.slice(from).split('\n', 1);
  const lead = reply.trim().includes(' ') ? ' ' : ': ';
  const value = valueAfter(shape === 'likely-password' ? 'password' : shape, lead + reply);
  const shift = from - lead.length;
  return value && { start: value.start + shift, end: value.end + shift };
}

/** The value after a label, or each of a list of them. */
function valuesAfter(shape: Shape, after: string): Span[] {
  const [opening] = REPLY.exec(after) ?? [];
  const isAnswered = opening && !isLabel(/[\p{L} ]*(?=: $)/u.exec(opening)?.[0].trim() ?? '');
  if (isAnswered) return [valueInReply(shape, after, opening.length) ?? []].flat();
  const [list = ''] = LIST.exec(after) ?? [];
  const items = Array.from(list.slice(1).matchAll(ITEM)).flatMap(({ 0: item, index }) => {
    const value = valueAfter(shape, `: ${item}`);
    return value ? { start: index + value.start - 1, end: index + value.end - 1 } : [];
  });
  return items.length > 0 ? items : [valueAfter(shape, after) ?? []].flat();
}

/** Values that are known by the label before them. No checksum is asked for: people mistype. */
export function findLabelledValues(text: string, labels: LabelMatch[]): Finding[] {
  return labels.flatMap(({ label: { kind, shape, name }, end }, at) => {
    if (!kind || !shape) return [];
    return valuesAfter(shape, text.slice(end, end + LOOK_AHEAD)).flatMap((value) => {
      const span = { start: end + value.start, end: end + value.end };
      if (isLabel(text.slice(span.start, span.end))) return [];
      // "Phone for order 1234567": the nearer label owns the number.
      const next = labels[at + 1];
      if (next && next.end <= span.start && !next.label.kind) return [];
      const confidence = 0.85 - Math.min(value.start, 60) / 1000;
      // A "security code" of six digits came by text message.
      const meant = kind === 'CVV' && span.end - span.start > 4 ? 'OTP' : kind;
      return { kind: meant, ...span, detector: 'label', confidence, reason: `Labelled as ${name}` };
    });
  });
}
