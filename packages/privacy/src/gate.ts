import { isUtf8 } from 'node:buffer';
import {
  ChaperoneError,
  markSafe,
  parseJson,
  PLACEHOLDER,
  type Gate,
  type LedgerEntry,
  type Masker,
  type Recipient,
} from '@chaperone/core';
import { holdsInlineImage } from './inline-images.ts';
import { mapContent } from './payload.ts';

export interface GateOptions {
  masker: Masker;
  /** Writes the ledger. If it rejects, nothing leaves. */
  record: (entry: LedgerEntry) => Promise<void>;
}

function parsedJson(text: string): object | undefined {
  return /^\s*[[{]/.test(text) ? (parseJson(text) as object | undefined) : undefined;
}

function stopped(recipient: Recipient, what: string): ChaperoneError {
  return new ChaperoneError(
    'refused',
    `A message to ${recipient.name} held ${what}, so the gate stopped it and nothing was sent.`,
  );
}

export function createGate({ masker, record }: GateOptions): Gate {
  // JSON is opened at each level, tool arguments too: its punctuation joins no values and its
  // escapes hide none.
  function inspect(recipient: Recipient, content: unknown): void {
    mapContent(content, (text) => {
      const inner = parsedJson(text);
      if (inner) {
        inspect(recipient, inner);
        return text;
      }
      if (holdsInlineImage(text)) throw stopped(recipient, 'an image that was not masked');
      const [known] = masker.knownIn(text);
      if (known) throw stopped(recipient, `the real value of ${known.placeholder}`);
      return text;
    });
  }

  async function pass(recipient: Recipient, body: string, url?: string): Promise<void> {
    const json = parsedJson(body);
    // The person chose the model's name, and "claude-sonnet" may well be somebody on the page.
    const isModelRequest = url !== undefined && recipient.kind === 'model';
    inspect(recipient, json && isModelRequest ? { ...json, model: undefined } : (json ?? body));
    await record({
      version: 1,
      time: new Date().toISOString(),
      recipient,
      ...(url === undefined ? {} : { url }),
      body: markSafe(body),
      masked: [...new Set(body.match(PLACEHOLDER))].filter((each) => masker.knows(each)),
    });
  }

  return {
    async send(recipient, payload) {
      await pass(recipient, typeof payload === 'string' ? payload : JSON.stringify(payload));
    },
    messages: (recipient) => (message) => pass(recipient, message),
    fetch: (recipient) => async (input, init) => {
      const request = new Request(input, init);
      const bytes = Buffer.from(await request.arrayBuffer());
      if (!isUtf8(bytes)) throw stopped(recipient, 'binary data that cannot be checked');
      const { origin, pathname, search } = new URL(request.url);
      inspect(recipient, search);
      await pass(recipient, bytes.toString(), origin + pathname);
      // A redirect would take the body to somebody whom the ledger does not name.
      const sendsBody = bytes.length > 0;
      return fetch(request.url, {
        method: request.method,
        headers: request.headers,
        signal: init?.signal ?? request.signal,
        ...(sendsBody ? { body: bytes.toString(), redirect: 'manual' } : {}),
      });
    },
  };
}
