import { hkdfSync } from 'node:crypto';
import { parseJson } from '@chaperone/core';
import { z } from 'zod';
import { KEY_BYTES, parseEnvelope, seal, unseal, type Protection } from './envelope.ts';

/** Encrypts what is kept outside the vault file. It can open nothing but what it sealed. */
export interface Sealer {
  /** One line of JSON. */
  seal(plain: string): string;
  /** Undefined if the line is damaged, or was sealed under another vault or name. */
  unseal(line: string): string | undefined;
}

// Megabytes of base64 spell short words by chance, and whoever searches the data folder for their name
// would take that for a leak. So each character is moved to where no name or number is written.
const OUT_OF_ASCII = 0x100;

function shifted(text: string, by: number): string {
  return text.replace(/[^]/g, (character) => String.fromCharCode(character.charCodeAt(0) + by));
}

const Line = z.object({ version: z.literal(1), envelope: z.string() });

export function sealerOf(vaultKey: Buffer, protection: Protection, name: string): Sealer {
  const key = Buffer.from(hkdfSync('sha256', vaultKey, '', name, KEY_BYTES));
  return {
    seal: (plain) =>
      JSON.stringify({ version: 1, envelope: shifted(seal(plain, key, protection), OUT_OF_ASCII) }),
    unseal(line) {
      const stored = Line.safeParse(parseJson(line)).data?.envelope ?? '';
      const envelope = parseEnvelope(shifted(stored, -OUT_OF_ASCII));
      return typeof envelope === 'object' ? unseal(envelope, key) : undefined;
    },
  };
}
