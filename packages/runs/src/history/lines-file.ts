import { mkdir, open, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { hasCode } from '@chaperone/core';
import { cannotWrite, PRIVATE_FILE, PRIVATE_FOLDER } from '../files.ts';

async function endsMidLine(handle: FileHandle): Promise<boolean> {
  const { size } = await handle.stat();
  if (size === 0) return false;
  const { buffer } = await handle.read(Buffer.alloc(1), 0, 1, size - 1);
  return buffer.toString() !== '\n';
}

/** Adds a line, also after one that a kill or a full disk cut short. With `sync`, it survives a power cut. */
export async function appendLine(file: string, line: string, { sync = false } = {}): Promise<void> {
  try {
    await mkdir(path.dirname(file), { recursive: true, mode: PRIVATE_FOLDER });
    const handle = await open(file, 'a+', PRIVATE_FILE);
    try {
      await handle.appendFile(`${(await endsMidLine(handle)) ? '\n' : ''}${line}\n`);
      if (sync) await handle.datasync();
    } finally {
      await handle.close();
    }
  } catch (error) {
    throw cannotWrite(file, error);
  }
}

/** The lines that are not blank, with their numbers. None if there is no such file. */
export async function* linesIn(file: string): AsyncGenerator<{ line: string; number: number }> {
  const handle = await open(file).catch((error: unknown) => {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  });
  if (!handle) return;
  let number = 0;
  try {
    for await (const line of handle.readLines()) {
      number++;
      if (line.trim()) yield { line: line.trim(), number };
    }
  } finally {
    await handle.close();
  }
}
