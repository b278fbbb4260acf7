import { messageOf, withDeadline } from '@chaperone/core';
import type * as Keytar from 'keytar';

const SERVICE = 'Chaperone';
// The system may be asking the person to unlock their keyring.
const PATIENCE_MS = 60_000;
const PROBE = 'probe';

let hasRefusedWrite = false;

async function withKeytar<T>(work: (keytar: typeof Keytar) => Promise<T>): Promise<T> {
  // Loaded late: on Linux the module cannot even load without libsecret.
  const loaded: typeof Keytar & { default?: typeof Keytar } = await import('keytar');
  return withDeadline(work(loaded.default ?? loaded), { label: 'The keychain', ms: PATIENCE_MS });
}

function read(account: string): Promise<string | null> {
  return withKeytar((keytar) => keytar.getPassword(SERVICE, account));
}

async function write(account: string, secret: string): Promise<void> {
  hasRefusedWrite = true;
  await withKeytar((keytar) => keytar.setPassword(SERVICE, account, secret));
  if ((await read(account)) !== secret) throw new Error('it did not keep what it was given');
  hasRefusedWrite = false;
}

/** A locked keyring reads as an empty one. Only a write tells them apart. */
async function ensureUnlocked(): Promise<void> {
  await write(PROBE, PROBE);
  await withKeytar((keytar) => keytar.deletePassword(SERVICE, PROBE));
}

/** Undefined only if the keychain is open and has no such key. */
export async function readKey(account: string): Promise<Buffer | undefined> {
  const stored = (await read(account)) ?? (await ensureUnlocked().then(() => read(account)));
  return stored === null ? undefined : Buffer.from(stored, 'base64');
}

/** Only this one small key is stored there, because Windows caps a secret near 2.5 KB. */
export async function storeKey(account: string, key: Buffer): Promise<void> {
  await write(account, key.toString('base64'));
}

export function describeKeychainFailure(error: unknown): string {
  const message = messageOf(error).split('\n')[0] ?? '';
  const causes: [RegExp, string][] = [
    [
      /libsecret/i,
      'libsecret is not installed (the package is libsecret-1-0 on Debian and Ubuntu, and libsecret on Fedora and Arch)',
    ],
    [/locked/i, 'the keyring is locked'],
    [/freedesktop\.secrets/i, 'no keyring service is running'],
    [/d-?bus|could not connect|machine-id/i, 'there is no session bus'],
  ];
  const cause = causes.find(([pattern]) => pattern.test(message))?.[1] ?? message;
  return `The system keychain cannot be used: ${cause.replace(/\.$/, '')}.`;
}

/** Why the keychain cannot be used, if it cannot. */
export function keychainProblem(): Promise<string | undefined> {
  // A write can raise the system's unlock dialog, so it is tried only after one has failed.
  const probing = hasRefusedWrite ? ensureUnlocked() : read(PROBE);
  return probing.then(() => undefined, describeKeychainFailure);
}
