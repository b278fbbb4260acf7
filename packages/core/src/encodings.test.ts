import { expect, test } from 'vitest';
import { decodeText } from './encodings.ts';

const TEXT = 'Zoë owes €5';
const littleEndian = (text: string) => Buffer.from(text, 'utf16le');

test.each(
  Object.entries({
    'UTF-8': Buffer.from(TEXT),
    'UTF-8 with a mark': Buffer.from(`\ufeff${TEXT}`),
    'UTF-16LE': littleEndian(TEXT),
    'UTF-16LE with a mark': littleEndian(`\ufeff${TEXT}`),
    'UTF-16BE': littleEndian(TEXT).swap16(),
    'UTF-16BE with a mark': littleEndian(`\ufeff${TEXT}`).swap16(),
    'Windows-1252': Buffer.from('Zo\xeb owes \x805', 'latin1'),
  }),
)('%s is read', (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});
