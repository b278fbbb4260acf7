import { PLACEHOLDER, type Span } from '@chaperone/core';

const REF = /\[e\d{1,5}\]/g;
// oxlint-disable-next-line no-control-regex -- these are the characters to remove
const INVISIBLE = /[\p{Cf}\p{DI}\u0000-\u0008\u000b\u000c\u000e-\u001f\u007f-\u009f]/gu;

export function placeholderSpans(text: string): Span[] {
  return [...text.matchAll(PLACEHOLDER)].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
  }));
}

/** The text with placeholders and refs blanked in place, so that no value is matched in or across one. */
export function withoutTokens(text: string): string {
  const blank = (token: string): string => '\u0000'.repeat(token.length);
  return text.replace(PLACEHOLDER, blank).replace(REF, blank);
}

/** Removes what a person cannot see and a model can: hidden instructions, reversed text. */
export function withoutInvisible(text: string): string {
  return text.replace(INVISIBLE, '');
}

/** A page's own `[EMAIL_1]` becomes `(EMAIL_1)`, which stands for nothing. */
export function escapePlaceholders(text: string): string {
  return text.replace(PLACEHOLDER, (found) => `(${found.slice(1, -1)})`);
}

const WORD = new RegExp(`(?:${PLACEHOLDER.source}|[\\p{L}\\p{M}\\p{N}\\p{Cf}\\p{DI}])+`, 'gu');

/** Words such as `x[NAME_1]x`, in which a value would no longer stand out as itself. */
export function wordsAroundPlaceholders(text: string): string[] {
  const words = text.match(WORD) ?? [];
  return words.filter((word) => word.match(PLACEHOLDER)?.some((each) => each !== word));
}
