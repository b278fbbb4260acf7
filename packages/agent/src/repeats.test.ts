import { expect, test } from 'vitest';
import { done, paperRun, type Call } from '../../../e2e/rig/paper-run.ts';

const crates = Array.from({ length: 9 }, (_, at) => `[e${at + 1}] link "Crate of apples"`);
const page = ['Orchard', ...crates].join('\n');
const batch: Call = ['batch', { code: '' }];

test('a batch that returns the page does not send it twice', async () => {
  const { run, tab, sent } = paperRun([batch, done()]);
  tab.on.batch = () => ({ text: (tab.text = page) });
  await run();
  expect(sent(1)).toContain('(9 lines as in the page now, from e1 to e9)');
  expect(sent(1).match(/\[e5\]/g)).toHaveLength(1);
});

test('each step ends with the whole page, though nothing has changed', async () => {
  const { run, tab, prompts } = paperRun([batch, ['click', { target: { name: 'Next' } }], done()]);
  tab.text = page;
  await run();
  expect(prompts).toHaveLength(3);
  for (const { messages } of prompts) expect(messages.at(-1)!.text).toContain(page);
});
