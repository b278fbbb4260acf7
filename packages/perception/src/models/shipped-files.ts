import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { hasCode } from '@chaperone/core';
import { shippedPath } from '@chaperone/lexicon/shipped';

/** In the format of `sha256sum`. */
const CHECKSUMS = 'checksums.txt';

/** Reads one of a model's files, or says what is wrong with it. */
export type ReadModelFile = (name: string) => Promise<Buffer>;

export const shippedModelFolder = (model: 'name-model' | 'face-model'): string =>
  shippedPath(`packages/perception/data/${model}`);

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
