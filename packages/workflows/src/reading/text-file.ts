import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { ChaperoneError, decodeText, hasCode, messageOf } from '@chaperone/core';

export async function readBytes(file: string, mostBytes: number): Promise<Buffer> {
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
  return readFile(file).catch(unreadable);
}

/** UTF-16 has a mark, or zero bytes. */
export function isUnicode(bytes: Buffer): boolean {
  return isUtf8(bytes) || bytes.includes(0) || /^(fffe|feff)/.test(bytes.toString('hex', 0, 2));
}

function decodeAs(file: string, bytes: Buffer, encoding: string): string {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Streaming avoids a shortcut in some versions of Node, which reads Windows-1252 as Latin-1.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch (cause) {
    const problem =
      cause instanceof RangeError
        ? `There is no encoding called “${encoding}”. Use a name such as utf-8, windows-1250 or shift_jis.`
        : `${file} is not in the encoding ${encoding}. Name another, or save it as UTF-8.`;
    throw new ChaperoneError('bad-input', problem, { cause });
  }
}

/** Text as people save it, with any line ends. Unless it is named, the encoding is UTF-8, UTF-16 or Windows-1252. */
export function textOf(file: string, bytes: Buffer, encoding?: string): string {
  const refuse = (why: string): ChaperoneError => new ChaperoneError('bad-input', `${file} ${why}`);
  const text = encoding ? decodeAs(file, bytes, encoding) : decodeText(bytes);
  // oxlint-disable-next-line no-control-regex -- no text holds these
  if (/[\0-\x08]/.test(text))
    throw refuse('is not a text file. Save it as plain text, or from a spreadsheet as CSV.');
  if (!encoding && bytes[0] === 0xef && !isUtf8(bytes))
    throw refuse('mixes UTF-8 with another encoding. Save it as UTF-8.');
  return text
    .replace(/\r+\n|\r/g, '\n')
    .replace(/^\uFEFF+/, '')
    .replace(/\cZ$/, '');
}

export async function readTextFile(file: string, mostBytes: number): Promise<string> {
  return textOf(file, await readBytes(file, mostBytes));
}
