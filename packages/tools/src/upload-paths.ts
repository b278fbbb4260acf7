import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Download } from '@chaperone/browser';
import { ChaperoneError, hasCode } from '@chaperone/core';
import type { Call } from './call.ts';

async function realOrMissing(file: string): Promise<string | undefined> {
  try {
    return await realpath(file);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP', 'ERR_INVALID_ARG_VALUE'))
      return undefined;
    throw error;
  }
}

/** The real place of a file that may be uploaded. Links are followed first, so the card names the truth. */
export async function uploadable(call: Call, given: string): Promise<string> {
  const file = await realOrMissing(given.replace(/^~(?=[/\\])/, homedir()));
  const { dataFolder } = call.session;
  const own = dataFolder && (await realOrMissing(dataFolder));
  const way = own && path.relative(own, file ?? path.resolve(given));
  if (way !== undefined && way.split(path.sep)[0] !== '..' && !path.isAbsolute(way))
    throw new ChaperoneError('refused', 'Nothing in Chaperone’s own data folder is ever uploaded.');
  if (!file || !(await stat(file)).isFile()) {
    throw new ChaperoneError(
      'bad-input',
      'There is no file at that path. Give a full path or the name of a file that you downloaded, or leave path out for the person to choose.',
    );
  }
  return file;
}

/** The latest finished download of a name, as the model has seen it or as it really is. */
export async function downloadNamed(call: Call, written: string): Promise<Download | undefined> {
  const { text } = call.masker.resolve(written);
  for (const download of call.session.workspace.existing?.downloads.all.toReversed() ?? []) {
    const { name, url } = download;
    const isMeant = name === text || (await call.masker.mask(name, { url })) === written;
    if (isMeant && download.path && download.state === 'completed') return download;
  }
  return undefined;
}

/** A path, or the name of a file that the run downloaded. Either may hold placeholders. */
export async function fileNamed(call: Call, written: string): Promise<string> {
  const download = await downloadNamed(call, written);
  return uploadable(call, download?.path ?? call.masker.resolve(written).text);
}
