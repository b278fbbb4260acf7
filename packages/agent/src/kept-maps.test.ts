import { expect, test } from 'vitest';
import { click, done, paperRun, type Call, type Script } from '../../../e2e/rig/paper-run.ts';
import { estimatePromptTokens } from '../../providers/src/tokens.ts';

const aimed: Call = ['click', { target: { name: 'Next' } }];
const crates = (first: number, last: number, words = 'of apples'): string[] =>
  Array.from({ length: last - first + 1 }, (_, at) => `[e${first + at}] link "Crate ${words}"`);
const pageOf = (...lines: (string | string[])[]): string => ['Orchard', ...lines.flat()].join('\n');

/** A run in which each click brings the next page. */
function through(pages: string[], script: Script, options: Parameters<typeof paperRun>[1] = {}) {
  const paper = paperRun(script, options);
  const next = (): void => void (paper.tab.text = pages.shift() ?? paper.tab.text);
  next();
  paper.tab.on.click = paper.tab.on.e1 = next;
  return { ...paper, last: (at: number) => paper.prompts.at(at)!.messages.at(-1)!.text };
}

test('a model that plans ahead gets what changed, after all that it was sent before', async () => {
  const packed = pageOf(crates(1, 9), '[e10] link "Crate packed"', crates(11, 20));
  const { run, prompts, last } = through(
    [pageOf(crates(1, 20)), pageOf('dialog "Pack it?"'), packed],
    [aimed, aimed, done()],
  );
  await run();
  expect(last(2)).toContain(
    'Orchard\n(9 lines as before, from e1 to e9)\n[e10] link "Crate packed"\n(10 lines as before, from e11 to e20)\n',
  );
  const texts = prompts.map(({ messages }) => messages.map(({ text }) => text));
  for (const at of [1, 2])
    expect(texts[at]!.slice(0, texts[at - 1]!.length)).toEqual(texts[at - 1]);
  expect(prompts[2]!.choices!.ref).toHaveLength(20);
});

test('"as before" means as last seen, and not as seen before that', async () => {
  const [apples, pears] = [pageOf(crates(1, 9)), pageOf(crates(1, 9, 'of pears'))];
  const { run, last } = through([apples, pears, apples], [aimed, aimed, done()]);
  await run();
  expect(last(2)).toContain(apples);
});

test.each<[string, Script, Parameters<typeof paperRun>[1]]>([
  ['goes ref by ref', [click('e1'), done()], {}],
  ['asks for the page', [aimed, ['snapshot'], done()], {}],
  ['has no room for two maps', [aimed, aimed, aimed, done()], { promptTokens: 2600 }],
])('a model that %s gets all of it, and no earlier one', async (name, script, options) => {
  const page = (at: number): string =>
    pageOf(
      crates(1, 9),
      `Page ${at}`,
      name.includes('room') ? crates(at * 100, at * 100 + 80) : [],
    );
  const { run, prompts, sent, last } = through([1, 2, 3, 4].map(page), script, options);
  await run();
  expect(last(-1)).toContain(pageOf(crates(1, 9)));
  expect(sent(-1).match(/The page now/g)).toHaveLength(1);
  expect(estimatePromptTokens(prompts.at(-1)!)).toBeLessThanOrEqual(
    options?.promptTokens ?? 30_000,
  );
});

test('a long run starts afresh now and then, so that its maps do not pile up', async () => {
  const pages = Array.from({ length: 60 }, (_, at) =>
    pageOf(crates(at * 100, at * 100 + 99, `of lot ${at}`)),
  );
  const { run, prompts } = through(pages, [...Array<Call>(59).fill(aimed), done()], {
    promptTokens: 500_000,
  });
  await run();
  expect(prompts).toHaveLength(60);
  expect(Math.max(...prompts.map(estimatePromptTokens))).toBeLessThan(20_000);
});

test('a map that stays is masked afresh, like the rest of the history', async () => {
  const { run, tab, sent, known } = through([pageOf('For Priya', crates(1, 9))], [aimed, done()]);
  tab.on.click = () => void known.push('Priya');
  await run();
  expect(sent(0)).toContain('Priya');
  expect(sent(1)).not.toContain('Priya');
});

test('beside the changes, a result keeps its outcome and the words that have gone again', async () => {
  const { run, tab, prompts } = through([pageOf(crates(1, 9), 'Packed')], [aimed, done()]);
  const accounts = [
    'New or changed:\nPacked\nToo heavy\n[e30] button "OK"',
    'Gone from view:\nOpen',
  ];
  tab.on.click = () => ({ text: ['Clicked.', ...accounts, 'Sent POST.'].join('\n'), accounts });
  await run();
  expect(prompts[1]!.messages.at(-2)!.text).toBe(
    '<untrusted>\nClicked.\nShown for a time:\nToo heavy\nSent POST.\n</untrusted>',
  );
});

test('a batch that returns the page does not send it twice', async () => {
  const { run, tab, sent } = through([pageOf()], [['batch', { code: '' }], done()]);
  tab.on.batch = () => ({ text: (tab.text = pageOf(crates(1, 9))) });
  await run();
  expect(sent(1)).toContain('(9 lines as in the page now, from e1 to e9)');
  expect(sent(1).match(/\[e5\]/g)).toHaveLength(1);
});
