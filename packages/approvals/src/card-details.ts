// The details of a change as a client may see them, and the request as the person may.
import {
  vouchFor,
  type Cell,
  type KnownValue,
  type Masker,
  type PageRequest,
  type Safe,
  type SourcedPassage,
} from '@chaperone/core';
import {
  changesByItself,
  isSecretField,
  readRequest,
  stepsOfPath,
  type Detail,
  type Phrase,
} from '@chaperone/policy';
import { joinSafe, replaceInSafe, safe, shorten, whereTheyDiffer } from '@chaperone/privacy';

/** With its title and reasons, a card then has twelve lines at most. */
const MOST_LINES = 7;
const LONGEST_DETAIL = 400;
const LONGEST_LABEL = 80;
const LONGEST_IN_ADDRESS = 60;
// Raw text is never cut, so a value too long to scan while the person waits is left out whole.
const LONGEST_SCANNED = 50_000;
const LONGEST_REQUEST = 50_000;

export interface Masking {
  masker: Masker;
  url: string;
  /** The address of the page that the text is from. */
  heldBy?: string | undefined;
  /** The masked values that the model has entered anywhere. */
  entered?: KnownValue[] | undefined;
  signal?: AbortSignal | undefined;
}

async function mask(
  text: string,
  context: SourcedPassage['context'],
  masking: Masking,
): Promise<Safe> {
  const { masker, url, heldBy, entered = [], signal } = masking;
  if (text.trim() === '') return safe`(empty)`;
  if (text.length > LONGEST_SCANNED) return safe`(${text.length} characters)`;
  const [passage] = await masker.maskPassages(
    [{ text, context, url, heldBy, echoed: true }],
    signal,
  );
  const masked = passage?.excerpt() ?? safe``;
  // A value as short as a month is masked only in the field that got it.
  const words = new Set(masked.replace(/\[[\w.]+\]/g, ' ').split(/[^\p{L}\p{N}]+/u));
  const showsEntered = !context?.isUrl && entered.some(({ value }) => words.has(value));
  return showsEntered
    ? safe`(text with a masked value)`
    : replaceInSafe(masked, /\s*\n\s*/g, () => safe` / `);
}

/** A cell is masked by its heading, as it is on the page. */
export async function maskedCell(
  { text, heading, context }: Cell,
  masking: Masking,
): Promise<Safe> {
  return shorten(
    await mask(text, context ?? (heading ? { label: heading } : undefined), masking),
    LONGEST_LABEL,
  );
}

export async function maskedPhrase(phrase: Phrase, masking: Masking): Promise<Safe> {
  const parts = phrase.map(async (part) =>
    typeof part === 'string' ? part : maskedCell(part, masking),
  );
  return masking.masker.remask(vouchFor((await Promise.all(parts)).join('')));
}

function requestLineOf({ method, url }: PageRequest): string {
  const { pathname, search } = new URL(url);
  return method === 'MESSAGE'
    ? `a message on the socket ${pathname}`
    : // A token or a cache-buster tells a person nothing.
      `${method} ${pathname}${search.replace(/^\?\d{10,}$/, '').replace(/=[\w~-]{64,}(?=&|$)/g, '=…')}`;
}

async function lineOf(
  { label, value, was, cells, owner, context: given }: Detail,
  masking: Masking,
): Promise<Safe> {
  const brief = (text: Safe): Safe => shorten(text, LONGEST_DETAIL);
  const name = await maskedPhrase(
    [{ text: label }, ...(owner ? [' of ‘', owner, '’'] : [])],
    masking,
  );
  if (cells) {
    const parts = await Promise.all(cells.map((cell) => maskedCell(cell, masking)));
    return safe`${name}: ${brief(joinSafe(parts, '; '))}`;
  }
  const context = given ?? { label, ...(was !== undefined && { field: { type: 'text' } }) };
  const now = await mask(value, context, masking);
  if (was === undefined) return safe`${name}: ${brief(now)}`;
  const [before, after] = whereTheyDiffer(await mask(was, context, masking), now);
  return safe`${name}: ${brief(before)} → ${brief(after)}`;
}

export async function maskedDetails(
  details: Detail[],
  request: PageRequest | undefined,
  masking: Masking,
): Promise<Safe[]> {
  const shown = details.length > MOST_LINES - 1 ? details.slice(0, MOST_LINES - 2) : details;
  const lines = await Promise.all(shown.map((detail) => lineOf(detail, masking)));
  const rest = details.slice(shown.length).map(({ label }) => maskedCell({ text: label }, masking));
  if (rest.length > 0)
    lines.push(
      shorten(
        safe`And ${rest.length} more: ${joinSafe(await Promise.all(rest.slice(0, 20)), ', ')}`,
        LONGEST_DETAIL,
      ),
    );
  if (request)
    lines.push(
      safe`Request: ${shorten(await mask(requestLineOf(request), { isUrl: true }, masking), 2 * LONGEST_LABEL)}`,
    );
  return lines;
}

/** `isSecret` knows the secrets whose fields' names do not give them away. */
export function exactRequest(request: PageRequest, isSecret: (value: string) => boolean): string {
  const { method, url, body = '' } = request;
  const secrets = readRequest(request).fields.filter(
    (field) => (isSecretField(field) || isSecret(field.value)) && field.value.length > 2,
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

/** For the person: an address that names a thing, without its tokens and clocks. */
export function tellingAddress(
  { method, url }: PageRequest,
  isSecret: (value: string) => boolean,
): string | undefined {
  if (method === 'MESSAGE') return undefined;
  const { path, steps, fields } = readRequest({ method: 'GET', url });
  const query = fields
    .filter((field) => field.value !== '' && field.value.length <= LONGEST_IN_ADDRESS)
    .filter((field) => !isSecretField(field) && !isSecret(field.value) && !changesByItself(field))
    .map((field) => `${field.path}=${field.value}`);
  const namesThing =
    steps.includes('') || (/^(?:PUT|PATCH|DELETE)$/.test(method) && steps.length > 1);
  if (query.length === 0 && !namesThing) return undefined;
  const shown = stepsOfPath(path).map((step) =>
    step.length > LONGEST_IN_ADDRESS || isSecret(step) ? '…' : step,
  );
  return [`/${shown.join('/')}`, query.join('&')]
    .filter(Boolean)
    .join('?')
    .slice(0, LONGEST_DETAIL);
}
