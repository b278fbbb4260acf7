import type { PageWrite } from '@chaperone/browser';
import {
  oneAtATime,
  type MaskedWrite,
  type ProtectedClass,
  type Safe,
  type Watcher,
} from '@chaperone/core';
import { joinSafe, safe, shorten } from '@chaperone/privacy';
import type { Viewer } from './viewer.ts';

const MOST_LINES = 8;
const LONGEST_ADDRESS = 120;
const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;

const NAMES: Partial<Record<ProtectedClass, Safe>> = {
  buy: safe`a purchase`,
  delete: safe`a deletion`,
  send: safe`a message or a post`,
  account: safe`a change to an account`,
  'sign-in': safe`a sign-in`,
  'run-code': safe`code to run`,
  deploy: safe`a deployment`,
};

function sentenceFor({ state, answer, method, classes }: PageWrite, request: Safe): Safe {
  if (state === 'held-back') return safe`Held back, and not sent: ${request}.`;
  if (state === 'abandoned') {
    return safe`Approved, but not sent, because the page had stopped waiting: ${request}. Do the step again, and the same request will go at once.`;
  }
  const names = joinSafe(
    classes.map((each) => NAMES[each]),
    ', ',
  );
  const sent = names ? safe`Sent ${request} (${names}).` : safe`Sent ${request}.`;
  if (method === 'MESSAGE') return sent;
  if (answer === undefined) return safe`${sent} The server has not answered yet.`;
  if (answer === 'no-answer')
    return safe`${sent} No answer came, so it may or may not have been stored.`;
  return answer >= 400
    ? safe`${sent} The server rejected it with ${answer}.`
    : safe`${sent} The server answered ${answer}.`;
}

/** Masks a session's writes, tells the watcher of each, and keeps them for the next tool result. */
export class WriteReports {
  readonly #viewer: Viewer;
  readonly #watcher: Watcher | undefined;
  readonly #untold = new Map<number, MaskedWrite>();
  readonly #reasons = new Set<string>();
  readonly #inTurn = oneAtATime();

  constructor(viewer: Viewer, watcher: Watcher | undefined) {
    this.#viewer = viewer;
    this.#watcher = watcher;
  }

  add(write: PageWrite): void {
    void this.#inTurn(async () => {
      const { url, method, because, ...outcome } = write;
      const address = await this.#viewer.address(url.replace(/^ws(.*?)(?:\?.*)?$/, 'http$1')).then(
        (masked) => shorten(masked, LONGEST_ADDRESS),
        () => safe`an address that could not be masked`,
      );
      const verb =
        method === 'MESSAGE'
          ? 'a socket message to'
          : (METHODS.find((each) => each === method) ?? 'a request to');
      const request = safe`${verb} ${address}`;
      const masked = { ...outcome, request, text: sentenceFor(write, request) };
      if (because) this.#reasons.add(because);
      this.#untold.set(write.number, masked);
      this.#watcher?.write?.(masked);
    });
  }

  /** Why writes were held back since the last result. Raw. The person's note on a card is among these. */
  takeReasons(): string[] {
    const reasons = [...this.#reasons];
    this.#reasons.clear();
    return reasons;
  }

  /** The writes that no result has told of yet, and those that have been answered since. */
  take(): Promise<MaskedWrite[]> {
    return this.#inTurn(async () => {
      const writes = [...this.#untold.values()];
      this.#untold.clear();
      return writes;
    });
  }
}

export function describeWrites(writes: MaskedWrite[]): Safe {
  const counts = new Map<Safe, number>();
  for (const { text } of writes) counts.set(text, (counts.get(text) ?? 0) + 1);
  const lines = [...counts].map(([text, count]) =>
    count > 1 ? safe`${text} (${count} times)` : text,
  );
  const more = lines.length > MOST_LINES && safe`(and ${lines.length - MOST_LINES} more writes)`;
  return joinSafe([...lines.slice(0, MOST_LINES), more]);
}
