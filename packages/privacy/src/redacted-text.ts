import { markSafe, parseJson, type MaskedSpan, type Safe, type Span } from '@chaperone/core';
import { substitute } from './masked-passage.ts';

type Replaced = Span & { placeholder: string };

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const ESCAPE = /\\(?:u.{4}|.)/g;

const isJson = (text: string): boolean => /^\s*[[{"]/.test(text) && parseJson(text) !== undefined;
const isJsonLines = (text: string): boolean =>
  text.split('\n').every((line) => line.trim() === '' || isJson(line));

/** The spans as they fall inside one string, with no escape cut in two. */
function insideString(text: string, token: Span, spans: Replaced[]): Replaced[] {
  const inEscape = new Uint8Array(token.end - token.start);
  for (const { 0: escape, index } of text.slice(token.start, token.end).matchAll(ESCAPE)) {
    inEscape.fill(1, index + 1, index + escape.length);
  }
  return spans.flatMap((span) => {
    let [start, end] = [Math.max(span.start, token.start + 1), Math.min(span.end, token.end - 1)];
    while (inEscape[start - token.start]) start--;
    while (inEscape[end - token.start]) end++;
    return start < end ? { ...span, start, end } : [];
  });
}

/** Spans stay inside strings, and a masked number becomes a string. */
function fittedToJson(text: string, spans: Replaced[]): Replaced[] {
  let first = 0;
  return Array.from(text.matchAll(STRING_OR_NUMBER)).flatMap(({ 0: written, index: start }) => {
    const token = { start, end: start + written.length };
    while ((spans[first]?.end ?? Infinity) <= start) first++;
    let last = first;
    while ((spans[last]?.start ?? Infinity) < token.end) last++;
    const touching = spans.slice(first, last);
    if (!touching[0]) return [];
    if (written.startsWith('"')) return insideString(text, token, touching);
    return { ...token, placeholder: `"${touching[0].placeholder}"` };
  });
}

/** A person's own document with its values replaced and every other character as it was. JSON stays JSON. */
export function redactedText(text: string, spans: MaskedSpan[]): Safe {
  const fitted = isJson(text) || isJsonLines(text) ? fittedToJson(text, spans) : spans;
  return markSafe(substitute(text, fitted, { start: 0, end: text.length }, String));
}
