import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { ChaperoneError, decodeText, hasCode, messageOf } from '@chaperone/core';

/** A file as people save it: UTF-8, UTF-16 or Windows-1252, with any line ends. */
export async function readTextFile(file: string, mostBytes: number): Promise<string> {
  const refuse = (why: string): ChaperoneError => new ChaperoneError('bad-input', `${file} ${why}`);
  const unreadable = (error: unknown): never => {
    throw refuse(
      hasCode(error, 'ENOENT')
        ? 'does not exist. Check the path.'
        : `cannot be read: ${messageOf(error)}.`,
    );
  };
  const tooLarge = refuse(`is too large: the limit is ${mostBytes / 1000} kB. Split it up.`);
  const about = await stat(file).catch(unreadable);
  if (about.isDirectory()) throw refuse('is a folder. Name a file in it.');
  if (about.size > mostBytes) throw tooLarge;
  const bytes = await readFile(file).catch(unreadable);
  const text = decodeText(bytes);
  // oxlint-disable-next-line no-control-regex -- no text holds these
  if (/[\0-\x08]/.test(text))
    throw refuse('is not a text file. Save it as plain text, or from a spreadsheet as CSV.');
  if (bytes[0] === 0xef && !isUtf8(bytes))
    throw refuse('mixes UTF-8 with another encoding. Save it as UTF-8.');
  return text
    .replace(/\r+\n|\r/g, '\n')
    .replace(/^\uFEFF+/, '')
    .replace(/\cZ$/, '');
}
