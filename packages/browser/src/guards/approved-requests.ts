import { createHash } from 'node:crypto';
import type { Change, PageRequest } from '@chaperone/core';

/** Long enough for the model to repeat a step whose request the page gave up on. */
const LASTS_MS = 120_000;

export interface Approved {
  change: Change | undefined;
  wasSent: boolean;
}

function keyOf({ method, url, body = '' }: PageRequest): string {
  // A form gets a new boundary each time that it is sent.
  const content = body.replace(/-+WebKitFormBoundary\w+/g, '');
  return createHash('sha256')
    .update(`${method} ${url.split('#')[0]}\n${content}`)
    .digest('hex');
}

/** Parked requests that were let go. Each comes past the guard again, and may pass once. */
export class ApprovedRequests {
  #waiting: { key: string; ends: number; approved: Approved }[] = [];

  add(request: PageRequest, change: Change | undefined): Approved {
    const approved = { change, wasSent: false };
    this.#waiting.push({ key: keyOf(request), ends: Date.now() + LASTS_MS, approved });
    return approved;
  }

  take(request: PageRequest): Approved | undefined {
    this.#waiting = this.#waiting.filter(
      ({ ends, approved }) => ends > Date.now() && !approved.wasSent,
    );
    if (this.#waiting.length === 0) return undefined;
    const key = keyOf(request);
    const approved = this.#waiting.find((each) => each.key === key)?.approved;
    if (approved) approved.wasSent = true;
    return approved;
  }
}
