import type { Safe } from './brands.ts';

export interface Recipient {
  kind: 'model' | 'mcp-client' | 'connector';
  name: string;
}

/** Exactly what left, to whom and when. */
export interface LedgerEntry {
  version: 1;
  time: string;
  recipient: Recipient;
  /** The address with no query, for an HTTP request. */
  url?: string;
  body: Safe;
  /** The placeholders in the body. */
  masked: string[];
}

/** The one way out. A known value or a foreign image in the bytes stops the request. */
export interface Gate {
  /** Checks the payload and writes the ledger. Only when it resolves may the payload leave. */
  send<T>(recipient: Recipient, payload: Safe<T>): Promise<void>;
  /** An adapter on `send` for HTTP clients. */
  fetch(recipient: Recipient): typeof fetch;
  /** An adapter on `send` for a protocol library's serialised messages to a program. */
  messages(recipient: Recipient): (message: string) => Promise<void>;
}
