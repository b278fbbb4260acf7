import { createCipheriv, createDecipheriv, createHash, randomBytes, scrypt } from 'node:crypto';
import { z } from 'zod';
import { ChaperoneError, parseJson } from '@chaperone/core';

const VERSION = 1;
const TAG_BYTES = 16;
export const KEY_BYTES = 32;
const SHORTEST_PASSPHRASE = 8;

const Protection = z.discriminatedUnion('by', [
  z.object({ by: z.literal('keychain'), account: z.string() }),
  z.object({
    by: z.literal('passphrase'),
    salt: z.base64(),
    // Bounded, so that a file cannot ask for all the memory there is.
    N: z.literal([2 ** 15, 2 ** 16, 2 ** 17, 2 ** 18]),
    r: z.literal(8),
    p: z.int().min(1).max(8),
  }),
]);
export type Protection = z.infer<typeof Protection>;
export type PassphraseProtection = Extract<Protection, { by: 'passphrase' }>;

const Envelope = z.object({
  version: z.literal(VERSION),
  protection: Protection,
  nonce: z.base64(),
  sealed: z.base64(),
  /** Not for security, which the cipher gives. It tells a damaged file from a wrong passphrase. */
  checksum: z.string(),
});
export type Envelope = z.infer<typeof Envelope>;

function header(protection: Protection): Buffer {
  return Buffer.from(JSON.stringify([VERSION, Protection.parse(protection)]));
}

function checksumOf({ protection, nonce, sealed }: Omit<Envelope, 'checksum'>): string {
  return createHash('sha256').update(header(protection)).update(nonce).update(sealed).digest('hex');
}

/** For a passphrase that a person types. A file's is the business of whoever set it up. */
export function checkLength(passphrase: string): void {
  if (passphrase.length < SHORTEST_PASSPHRASE) {
    const message = `A passphrase needs at least ${SHORTEST_PASSPHRASE} characters. Choose a longer one.`;
    throw new ChaperoneError('bad-input', message);
  }
}

export function newPassphraseProtection(): PassphraseProtection {
  return { by: 'passphrase', salt: randomBytes(16).toString('base64'), N: 2 ** 16, r: 8, p: 2 };
}

export function deriveKey(passphrase: string, protection: PassphraseProtection): Promise<Buffer> {
  const { salt, N, r, p } = protection;
  const cost = { N, r, p, maxmem: 256 * N * r };
  // Keyboards on different systems compose accents differently.
  const typed = passphrase.normalize('NFKC');
  return new Promise((resolve, reject) => {
    scrypt(typed, Buffer.from(salt, 'base64'), KEY_BYTES, cost, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

/** The text of a file that holds `plain` under AES-256-GCM, with a fresh nonce. */
export function seal(plain: string, key: Buffer, protection: Protection): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(header(protection));
  const sealed = Buffer.concat([cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
  const envelope = {
    version: VERSION,
    protection,
    nonce: nonce.toString('base64'),
    sealed: sealed.toString('base64'),
  } as const;
  return `${JSON.stringify({ ...envelope, checksum: checksumOf(envelope) })}\n`;
}

/** Undefined if this is not the key. */
export function unseal({ protection, nonce, sealed }: Envelope, key: Buffer): string | undefined {
  const bytes = Buffer.from(sealed, 'base64');
  try {
    const decipher = createDecipheriv('aes-256-gcm', key, Buffer.from(nonce, 'base64'), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAAD(header(protection)).setAuthTag(bytes.subarray(-TAG_BYTES));
    const plain = [decipher.update(bytes.subarray(0, -TAG_BYTES)), decipher.final()];
    return Buffer.concat(plain).toString();
  } catch {
    // Node gives a failed authentication no error code to tell it by.
    return undefined;
  }
}

export function parseEnvelope(text: string): Envelope | 'damaged' | 'newer' {
  const json = parseJson(text.trim());
  if (z.object({ version: z.int().gt(VERSION) }).safeParse(json).success) return 'newer';
  const envelope = Envelope.safeParse(json).data;
  return envelope && envelope.checksum === checksumOf(envelope) ? envelope : 'damaged';
}
