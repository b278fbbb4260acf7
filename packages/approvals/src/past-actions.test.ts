import { expect, test } from 'vitest';
import { button, field, form } from '../../policy/src/sample-elements.test-data.ts';
import { setUp } from './set-up.test-data.ts';

const keepWith = (day: string) =>
  button('Keep', {
    submits: true,
    form: form({ sends: `day=${day}`, fields: [field('Day', {}, { value: day }).field!] }),
  });

test.each([
  ['tuesday', 'is recorded', [expect.stringContaining('Repeat the step')]],
  ['tuesday', 'was cut off', [expect.stringContaining('Repeat the step')]],
  ['wednesday', 'is recorded', []],
])(
  'a form that was filled before one interruption and sent after it is known again: %s, where the request %s',
  async (day, request, titles) => {
    const before = setUp();
    await before.click(keepWith('tuesday'));
    if (request === 'is recorded')
      await before.request('https://shop.example/next', 't=a1b2&day=tuesday');

    const after = setUp({}, '', { past: before.run.saved() });
    await after.type(field('Day'), day);
    await after.click(keepWith(day));
    await after.request('https://shop.example/next', `t=c3d4&day=${day}`);
    expect(after.person.cards.map(({ title }) => title)).toEqual(titles);
  },
);

test.each([
  ['tuesday', 'is recorded', 1],
  ['tuesday', 'was cut off', 1],
  ['wednesday', 'is recorded', 0],
])('a repeat is asked about before the press: %s, where the request %s', async (day, was, n) => {
  const before = setUp();
  await before.click(keepWith('tuesday'));
  if (was === 'is recorded') await before.request('https://shop.example/next', 'day=tuesday');

  const after = setUp({}, '', { past: before.run.saved() });
  await after.click(keepWith(day));
  expect(after.person.cards).toHaveLength(n);
});
