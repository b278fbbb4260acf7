import { randomBytes } from 'node:crypto';
import { mkdir, open, readdir, readFile, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { ChaperoneError, decodeText, hasCode, messageOf } from '@chaperone/core';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

export function cannotWrite(file: string, error: unknown): ChaperoneError {
  return new ChaperoneError(
    'failed',
    `Could not write ${file} (${messageOf(error)}). Free some space, or set CHAPERONE_HOME to a folder that you can write to.`,
  );
}

/** After a crash the file holds either what it held before or all of `content`. */
export async function writeAtomically(file: string, content: string | Uint8Array): Promise<void> {
  const draft = `${file}.${randomBytes(6).toString('hex')}.tmp`;
  try {
    await mkdir(path.dirname(file), { recursive: true, mode: PRIVATE_FOLDER });
    const handle = await open(draft, 'wx', PRIVATE_FILE);
    try {
      await handle.writeFile(content);
      await handle.sync();
      await handle.close();
      await rename(draft, file);
    } finally {
      await handle.close();
      await rm(draft, { force: true });
    }
  } catch (error) {
    throw cannotWrite(file, error);
  }
}

/** Undefined if there is no such file. */
export async function readTextIfPresent(file: string): Promise<string | undefined> {
  try {
    return decodeText(await readFile(file));
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** None if there is no such folder. */
export async function namesIn(folder: string): Promise<string[]> {
  try {
    return await readdir(folder);
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return [];
    throw error;
  }
}
