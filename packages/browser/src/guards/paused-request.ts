// What can be read from a request that Chrome has paused, and what can be done with it.
import type { PageRequest } from '@chaperone/core';
import type { Protocol } from 'devtools-protocol';
import { ignoreLostTarget, ignoreUnanswered, type Session } from '../cdp/connection.ts';

export type Paused = Protocol.Fetch.RequestPausedEvent;

const SHOWN_IN_A_TAB =
  /^(text\/(html|plain|xml|css|javascript)|image\/|video\/|audio\/|application\/(pdf|json|xml|javascript|.*\+(xml|json)))/;
const PARKING_PLACE = '/held-by-chaperone';

export function requestOf({ request }: Paused): PageRequest {
  const { url, urlFragment = '', method, headers, postData, postDataEntries = [] } = request;
  const pieces = postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'));
  const body = pieces.length > 0 ? Buffer.concat(pieces).toString() : postData;
  return { url: url + urlFragment, method, headers, body };
}

export function isResponse(paused: Paused): boolean {
  return paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;
}

export function isParked({ request: { url } }: Paused): boolean {
  return url.startsWith('blob:') && url.endsWith(PARKING_PLACE);
}

/** The file's name, if a response is one that Chrome would save and not show. */
export function downloadName({
  request,
  responseHeaders = [],
  responseStatusCode = 0,
}: Paused): string | undefined {
  if (responseStatusCode !== 200) return undefined;
  const header = (wanted: string): string =>
    responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value.trim() ?? '';
  const disposition = header('content-disposition');
  const type = header('content-type').toLowerCase();
  if (!/^attachment/i.test(disposition) && (!type || SHOWN_IN_A_TAB.test(type))) return undefined;
  const named =
    /filename\*=[^']*'[^']*'([^;]+)/i.exec(disposition) ?? /filename="?([^";]+)/i.exec(disposition);
  const name = named?.[1] ?? new URL(request.url).pathname.split('/').at(-1) ?? '';
  return (
    new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get('name') ||
    'download'
  );
}

/** If this fails the request stays paused, which sends nothing. */
export function release(session: Session, { requestId }: Paused, watchAnswer = false): void {
  void session
    .send('Fetch.continueRequest', { requestId, ...(watchAnswer && { interceptResponse: true }) })
    .catch(ignoreUnanswered);
}

export async function stop(session: Session, paused: Paused, topLevel: boolean): Promise<void> {
  // An aborted navigation leaves the tab on its page, where any other failure shows an error page.
  const errorReason = topLevel ? 'Aborted' : 'BlockedByClient';
  await session
    .send('Fetch.failRequest', { requestId: paused.requestId, errorReason })
    .catch(ignoreLostTarget);
}

/**
 * Chrome sends a paused request as soon as our connection drops. So one that must wait for a person
 * is first pointed at an address that fails inside the browser, and it is that failure that is kept
 * paused. The address has the request's own origin, because any other would cost it its cookies.
 */
export async function park(session: Session, { requestId, request }: Paused): Promise<void> {
  const url = `blob:${new URL(request.url).origin}${PARKING_PLACE}`;
  await session.send('Fetch.continueRequest', { requestId, url, interceptResponse: true });
}

/** Answers a parked request with a redirect to its own address, so that Chrome sends it whole. */
export async function unpark(session: Session, { requestId, request }: Paused): Promise<void> {
  const headers = {
    location: request.url,
    'cache-control': 'no-store',
    'access-control-allow-origin': request.headers.Origin ?? '*',
    'access-control-allow-credentials': 'true',
  };
  await session.send('Fetch.fulfillRequest', {
    requestId,
    responseCode: 307,
    responseHeaders: Object.entries(headers).map(([name, value]) => ({ name, value })),
    body: '',
  });
}
