// The details of a change as a client may see them, and the request as the person may.
import type { KnownValue, Masker, PageRequest, Safe, SourcedPassage } from '@chaperone/core';
import { isSecretField, readRequest, type Detail } from '@chaperone/policy';
import { safe, shorten } from '@chaperone/privacy';

const LONGEST_DETAIL = 600;
const LONGEST_LABEL = 80;
// Raw text is never cut, so a value too long to scan while the person waits is left out whole.
const LONGEST_SCANNED = 20_000;
const LONGEST_REQUEST = 50_000;

interface Masking {
  masker: Masker;
  url: string;
  request: PageRequest | undefined;
  entered: KnownValue[];
  signal: AbortSignal | undefined;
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
    return showsEntered ? safe`(text with a masked value)` : shorten(masked, LONGEST_DETAIL);
  };
  const lines = details
    .filter(({ isPrivate }) => !isPrivate)
    .map(async ({ label, value, was }) => {
      const context = { label, ...(was !== undefined && { field: { type: 'text' } }) };
      const [name, now] = [shorten(await mask(label), LONGEST_LABEL), await mask(value, context)];
      return was === undefined
        ? safe`${name}: ${now}`
        : safe`${name}: ${await mask(was, context)} → ${now}`;
    });
  const line =
    request &&
    mask(
      `${request.method.replace('MESSAGE', 'a message on the socket')} ${new URL(request.url).pathname}`,
      { isUrl: true },
    );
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
