import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { modelFilesIn, shippedModelFolder } from './shipped-files.ts';
import { Vocabulary } from './vocabulary.ts';

test('every shipped piece has the id and the score of its line', async () => {
  const file = gunzipSync(
    await modelFilesIn(shippedModelFolder('name-model'))('vocabulary.tsv.gz'),
  );
  const vocabulary = new Vocabulary(file);
  const lines = file.toString().split('\n').slice(0, -1);
  const wrong = lines.filter((line, id) => {
    const [piece = '', score] = line.split('\t');
    return vocabulary.idOf(piece) !== id || vocabulary.scoreOf(id) !== Number(score);
  });
  expect([lines.length > 250_000, wrong]).toEqual([true, []]);
});

test('a part of a piece, a longer text and half of a character are no pieces', () => {
  const vocabulary = new Vocabulary(Buffer.from('▁Ann\t-1.5\n\uFFFD\t-2\n'));
  const others = ['▁An', '▁Anna', '▁Ann\t-1.5', '\uD83D', ''];
  expect(others.map((text) => vocabulary.idOf(text))).toEqual(others.map(() => undefined));
});
