// Tesseract's data for languages other than English, which the person adds from files.
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { ChaperoneError, hasCode } from '@chaperone/core';
import { statOf } from './download.ts';

const FILE_NAME = /^([a-z]{3}(?:_[a-z]+)*|[A-Z][A-Za-z_]+)\.traineddata$/;
const MOST_BYTES = 100 * 1024 * 1024;
// A data file starts with a count of its parts, then where each part begins, or -1.
const LSTM_PART = 17;

export function languagesFolder(modelsFolder: string): string {
  return path.join(modelsFolder, 'tesseract');
}

/** Tesseract's codes, such as `deu` and `chi_sim`. */
export async function pictureLanguages(modelsFolder: string): Promise<string[]> {
  const names = await readdir(languagesFolder(modelsFolder)).catch((error: unknown) => {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return [];
    throw error;
  });
  return names.flatMap((name) => FILE_NAME.exec(name)?.[1] ?? []).toSorted();
}

function isUsable(data: Buffer): boolean {
  const count = data.length < 4 ? 0 : data.readInt32LE(0);
  if (count <= LSTM_PART || count > 100 || data.length < 4 + 8 * count) return false;
  const starts = Array.from({ length: count }, (_, part) => data.readBigInt64LE(4 + 8 * part));
  return starts[LSTM_PART] !== -1n && starts.every((start) => start >= -1 && start < data.length);
}

export async function addPictureLanguage(modelsFolder: string, file: string): Promise<void> {
  // A browser numbers a file that it downloads twice.
  const name = path.basename(file).replace(/ ?\(\d+\)(?=\.)/, '');
  const refusal = (why: string): ChaperoneError =>
    new ChaperoneError('bad-input', `${name} was not added: ${why}.`);
  if (!FILE_NAME.test(name)) throw refusal('a language file has a name such as deu.traineddata');
  if (name === 'eng.traineddata') throw refusal('English is built in');
  const found = await statOf(file);
  if (!found?.isFile()) throw refusal('there is no such file');
  if (found.size > MOST_BYTES) throw refusal('it is over 100 MB');
  const data = await readFile(file);
  if (!isUsable(data))
    throw refusal('it is cut short, or is no language file for Tesseract 4 or 5');
  const target = path.join(languagesFolder(modelsFolder), name);
  await mkdir(path.dirname(target), { recursive: true });
  await writeFile(`${target}.part`, data);
  await rename(`${target}.part`, target);
}

export async function removePictureLanguage(modelsFolder: string, code: string): Promise<void> {
  if (!(await pictureLanguages(modelsFolder)).includes(code)) return;
  await rm(path.join(languagesFolder(modelsFolder), `${code}.traineddata`), { force: true });
}
