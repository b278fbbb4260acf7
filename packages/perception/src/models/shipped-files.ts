import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { hasCode } from '@chaperone/core';

const FROM_ROOT = 'packages/perception/data';
/** In the format of `sha256sum`. */
const CHECKSUMS = 'checksums.txt';

/** Reads one of a model's files, or says what is wrong with it. */
export type ReadModelFile = (name: string) => Promise<Buffer>;

/** This code runs from its source and from several bundles, each at its own depth under the package's root. */
export function shippedModelFolder(model: 'name-model' | 'face-model'): string {
  let folder = path.dirname(fileURLToPath(import.meta.url));
  while (!existsSync(path.join(folder, FROM_ROOT)) && folder !== path.dirname(folder))
    folder = path.dirname(folder);
  return path.join(folder, FROM_ROOT, model);
}

/** A damaged weight gives no error, only worse answers, so each file is checked as it is read. */
export function modelFilesIn(folder: string): ReadModelFile {
  const read = (name: string): Promise<Buffer> =>
    readFile(path.join(folder, name)).catch((error: unknown) => {
      throw hasCode(error, 'ENOENT') ? new Error(`${name} is missing`) : error;
    });
  return async (name) => {
    const [bytes, checksums] = await Promise.all([read(name), read(CHECKSUMS)]);
    if (checksums.includes(`${createHash('sha256').update(bytes).digest('hex')}  ${name}`))
      return bytes;
    throw new Error(`${name} is damaged`);
  };
}
