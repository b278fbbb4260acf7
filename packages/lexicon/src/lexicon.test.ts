import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lookUp } from './index.ts';

const lines = readFileSync(new URL('../data/lexicon.txt', import.meta.url), 'utf8')
  .trim()
  .split('\n');

test('the first word, the last and one in every 97 are found with their marks', () => {
  const wrong = lines
    .filter((_, at) => at % 97 === 0 || at === lines.length - 1)
    .map((line) => line.split(' '))
    .filter(
      ([word, marks]) => Object.values(lookUp(word!)).filter(Boolean).length !== marks!.length,
    );
  expect(wrong).toEqual([]);
});

test.each(['', 'a b', 'hous', 'housexq', 'house w', '😀'])(
  '%j is not taken for a listed word',
  (word) => {
    const isListed = lines.some((line) => line.split(' ')[0] === word);
    expect(Object.values(lookUp(word)).includes(true)).toBe(isListed);
  },
);
