// The details of a change as a client may see them, and the request as the person may.
import type { KnownValue, Masker, PageRequest, Safe, SourcedPassage } from '@chaperone/core';
import { isSecretField, readRequest, type Detail } from '@chaperone/policy';
import { safe, shorten, whereTheyDiffer } from '@chaperone/privacy';

const LONGEST_DETAIL = 600;
const LONGEST_LABEL = 80;
// Raw text is never cut, so a value too long to scan while the person waits is left out whole.
const LONGEST_SCANNED = 50_000;
const LONGEST_REQUEST = 50_000;

interface Masking {
  masker: Masker;
  url: string;
  request: PageRequest | undefined;
  entered: KnownValue[];
  signal: AbortSignal | undefined;
}

function requestLineOf({ method, url }: PageRequest): string {
  const { pathname, search } = new URL(url);
  return method === 'MESSAGE'
    ? `a message on the socket ${pathname}`
    : `${method} ${pathname}${search}`;
}

export async function maskedDetails(details: Detail[], masking: Masking): Promise<Safe[]> {
  const { masker, url, request, entered, signal } = masking;
  const mask = async (text: string, context?: SourcedPassage['context']): Promise<Safe> => {
    if (text.trim() === '') return safe`(empty)`;
    if (text.length > LONGEST_SCANNED) return safe`(${text.length} characters)`;
    const [passage] = await masker.maskPassages([{ text, context, url, echoed: true }], signal);
    const masked = passage?.excerpt() ?? safe``;
    // A value as short as a month is masked only in the field that got it.
    const words = new Set(masked.replace(/\[[\w.]+\]/g, ' ').split(/[^\p{L}\p{N}]+/u));
    const showsEntered = !context?.isUrl && entered.some(({ value }) => words.has(value));
    return showsEntered ? safe`(text with a masked value)` : masked;
  };
  const brief = (text: Safe): Safe => shorten(text, LONGEST_DETAIL);
  const lines = details
    .filter(({ isPrivate }) => !isPrivate)
    .map(async ({ label, value, was }) => {
      const context = { label, ...(was !== undefined && { field: { type: 'text' } }) };
      const [name, now] = [shorten(await mask(label), LONGEST_LABEL), await mask(value, context)];
      if (was === undefined) return safe`${name}: ${brief(now)}`;
      const [before, after] = whereTheyDiffer(await mask(was, context), now);
      return safe`${name}: ${brief(before)} → ${brief(after)}`;
    });
  const line = request && mask(requestLineOf(request), { isUrl: true }).then(brief);
  return [...(await Promise.all(lines)), ...(line ? [safe`Request: ${await line}`] : [])];
}

export function exactRequest(request: PageRequest): string {
  const { method, url, body = '' } = request;
  const secrets = readRequest(request).fields.filter(
    (field) => isSecretField(field) && field.value.length > 2,
  );
  const spellings = secrets.flatMap(({ value }) => [
    value,
    encodeURIComponent(value.replace(/\p{Cs}/gu, '')),
    new URLSearchParams({ value }).toString().slice('value='.length),
    JSON.stringify(value).slice(1, -1),
  ]);
  const whole = spellings.reduce(
    (text, secret) => text.replaceAll(secret, '••••'),
    `${method} ${url}\n\n${body}`.trim(),
  );
  const left = whole.length - LONGEST_REQUEST;
  return left > 0 ? `${whole.slice(0, LONGEST_REQUEST)}\n\n(and ${left} more characters)` : whole;
}
