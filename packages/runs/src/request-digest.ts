import { createHash } from 'node:crypto';

// What differs each time that the same thing is sent: tokens by their name or their look, and times.
const TOKEN_NAME = String.raw`[\w.-]*(?:csrf|xsrf|token|nonce|idempotency|timestamp|request.?id)[\w.-]*`;
const NAMED_TOKEN = new RegExp(
  String.raw`(?<![\w.-])${TOKEN_NAME}(?:=[^&]*|"\s*:\s*(?:"[^"]*"|[\d.]+)|"\r\n\r\n[^\r]*)`,
  'gi',
);
const FORM_BOUNDARY = /^--[\w-]+/gm;
const TIME = /\b1\d{9}(?:\d{3})?\b|\d{4}-\d\d-\d\dT[\d:.%A]+Z/g;
const RANDOM_RUN = /[\w-]{20,}/g;

export function digestOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64url').slice(0, 22);
}

/** The same for a request that is sent again, even from a page that was loaded afresh. */
export function requestDigest({
  method,
  url,
  body = '',
}: {
  method: string;
  url: string;
  body?: string;
}): string {
  const steady = (text: string): string =>
    text.replace(NAMED_TOKEN, '').replace(FORM_BOUNDARY, '').replace(TIME, '');
  // In an address, a random run is usually the record that is meant.
  const steadyBody = steady(body).replace(RANDOM_RUN, (run) => (/\d/.test(run) ? '' : run));
  return digestOf(method.toUpperCase(), steady(url), steadyBody);
}
