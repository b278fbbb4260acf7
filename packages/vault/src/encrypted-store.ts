import { randomBytes, randomUUID } from 'node:crypto';
import { ChaperoneError } from '@chaperone/core';
import { readChosenFile } from './chosen-file.ts';
import { Contents, emptyContents } from './contents.ts';
import {
  checkLength,
  deriveKey,
  KEY_BYTES,
  newPassphraseProtection,
  seal,
  unseal,
  type Envelope,
  type Protection,
} from './envelope.ts';
import { describeKeychainFailure, readKey, storeKey } from './keychain.ts';
import { sealerOf, type Sealer } from './sealer.ts';
import { VaultUnavailable } from './unavailable.ts';
import type { VaultFile } from './vault-file.ts';

interface Key {
  bytes: Buffer;
  protection: Protection;
}

/** The vault needs its passphrase, or the person's word, before it opens. */
export class VaultLocked extends ChaperoneError {
  readonly protectedBy: Protection['by'];

  constructor(protectedBy: Protection['by']) {
    const orElse = protectedBy === 'passphrase' ? ', or set CHAPERONE_PASSPHRASE_FILE' : '';
    super('needs-person', `The vault is locked. Unlock it under Vault in the app${orElse}.`);
    this.protectedBy = protectedBy;
  }
}

export function offerPassphrase(keychainProblem: string): VaultUnavailable {
  const next = 'Choose a passphrase under Vault in the app, or set CHAPERONE_PASSPHRASE_FILE.';
  return new VaultUnavailable('passphrase', `${keychainProblem} ${next}`);
}

/** The vault's contents behind their key. Each call reads the disk, which others may have written. */
export class EncryptedStore {
  readonly #file: VaultFile;
  readonly #passphraseFile: string | undefined;
  #key: Key | undefined;

  constructor(file: VaultFile, passphraseFile: string | undefined) {
    this.#file = file;
    this.#passphraseFile = passphraseFile;
  }

  async read(passphrase?: string): Promise<Contents> {
    const envelope = await this.#file.read();
    return envelope ? (await this.#open(envelope, passphrase)).contents : emptyContents();
  }

  /** Creates the vault if there is none: under a passphrase if there is one, else the keychain. */
  async change<T>(edit: (contents: Contents) => T, passphrase?: string): Promise<T> {
    // Getting the key can be slow, so it is done before others are kept waiting.
    await this.read(passphrase);
    return this.#file.exclusively(async () => {
      const envelope = await this.#file.read();
      const opened = envelope && (await this.#open(envelope, passphrase));
      const contents = opened?.contents ?? emptyContents();
      const result = edit(contents);
      const key = opened?.key ?? (await this.#newKey(passphrase));
      await this.#file.write(seal(JSON.stringify(contents), key.bytes, key.protection));
      this.#key = key;
      return result;
    });
  }

  /** Undefined if there is no vault. */
  async sealer(name: string): Promise<Sealer | undefined> {
    const envelope = await this.#file.read();
    const key = envelope && (await this.#open(envelope)).key;
    return key && sealerOf(key.bytes, key.protection, name);
  }

  forgetKey(): void {
    this.#key = undefined;
  }

  async #open(envelope: Envelope, passphrase?: string): Promise<{ key: Key; contents: Contents }> {
    const { protection } = envelope;
    const held = JSON.stringify(this.#key?.protection) === JSON.stringify(protection);
    const bytes = (held && this.#key?.bytes) || (await this.#keyFor(protection, passphrase));
    const plain = unseal(envelope, bytes);
    if (plain === undefined) {
      if (protection.by === 'keychain') throw this.#file.beyondRepair('does not fit its key');
      const where = passphrase === undefined ? ` in ${this.#passphraseFile}` : '';
      const message = `The passphrase${where} is wrong, so the vault stays locked. Try another.`;
      throw new ChaperoneError('bad-input', message);
    }
    this.#key = { bytes, protection };
    return { key: this.#key, contents: Contents.parse(JSON.parse(plain)) };
  }

  async #keyFor(protection: Protection, given: string | undefined): Promise<Buffer> {
    if (protection.by === 'passphrase') {
      const passphrase = given ?? (await this.#passphraseFromFile());
      if (passphrase === undefined) throw new VaultLocked('passphrase');
      return deriveKey(passphrase, protection);
    }
    const key = await readKey(protection.account).catch((error: unknown) => {
      const next = "This vault's key is kept there. Unlock or start the keychain, and try again.";
      throw new VaultUnavailable('retry', `${describeKeychainFailure(error)} ${next}`);
    });
    if (key) return key;
    throw this.#file.beyondRepair('has no key in this keychain');
  }

  async #newKey(given: string | undefined): Promise<Key> {
    if (given !== undefined) checkLength(given);
    const passphrase = given ?? (await this.#passphraseFromFile());
    if (passphrase !== undefined) {
      const protection = newPassphraseProtection();
      return { bytes: await deriveKey(passphrase, protection), protection };
    }
    const bytes = randomBytes(KEY_BYTES);
    const account = `vault-${randomUUID()}`;
    await storeKey(account, bytes).catch((error: unknown) => {
      throw offerPassphrase(describeKeychainFailure(error));
    });
    return { bytes, protection: { by: 'keychain', account } };
  }

  async #passphraseFromFile(): Promise<string | undefined> {
    if (!this.#passphraseFile) return undefined;
    const text = await readChosenFile(this.#passphraseFile, 'The passphrase file');
    const passphrase = text.replace(/[\r\n]+$/, '');
    if (passphrase) return passphrase;
    const message = `The passphrase file ${this.#passphraseFile} is empty. Write the passphrase in it.`;
    throw new ChaperoneError('bad-input', message);
  }
}
