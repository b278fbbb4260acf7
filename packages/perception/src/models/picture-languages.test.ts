import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { installedFile } from '../installed.ts';
import {
  addPictureLanguage,
  pictureLanguages,
  removePictureLanguage,
} from './picture-languages.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'chaperone-languages-'));
afterAll(() => rmSync(folder, { recursive: true }));

// The one language file that is installed with the project stands in for the others.
const data = gunzipSync(
  readFileSync(installedFile('@tesseract.js-data/eng', '4.0.0_best_int/eng.traineddata.gz')),
);

function add(name: string, content: Buffer | string): Promise<void> {
  writeFileSync(path.join(folder, name), content);
  return addPictureLanguage(folder, path.join(folder, name));
}

test('a language is added and removed, and a file that is none is refused', async () => {
  await expect(add('deu.traineddata', '<!doctype html>')).rejects.toThrow('no language file');
  await expect(add('deu.traineddata', data.subarray(0, 9000))).rejects.toThrow('cut short');
  await expect(add('german.txt', data)).rejects.toThrow('a name such as');
  expect(await pictureLanguages(folder)).toEqual([]);
  await add('chi_sim (1).traineddata', data);
  expect(await pictureLanguages(folder)).toEqual(['chi_sim']);
  await removePictureLanguage(folder, 'chi_sim');
  expect(await pictureLanguages(folder)).toEqual([]);
});
