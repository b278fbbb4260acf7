import { describe, expect, test } from 'vitest';
import {
  click,
  done,
  paperRun,
  PaperTab,
  type Call,
  type Said,
  type Script,
} from '../../../e2e/rig/paper-run.ts';

describe('the person', () => {
  test('stops a run at once, though the model never answers', async () => {
    const { run, stop } = paperRun([() => (stop.abort(), new Promise<Said>(() => {}))]);
    await expect(run()).rejects.toMatchObject({ fault: 'stopped' });
  });

  test('pauses: nothing is looked at, and what was planned before is void', async () => {
    let resume = () => {};
    const pause = (): Said => {
      person.pauses++;
      person.resumed = new Promise((resolve) => (resume = resolve));
      return click('pay');
    };
    const { tab, run, person, prompts, sent } = paperRun([pause, done()]);
    const running = run();
    await expect.poll(() => prompts.length).toBe(1);
    expect(tab.looks).toBe(1);
    resume();
    await running;
    expect(tab.calls).toEqual([]);
    expect(sent(1)).toContain('may have changed the page');
  });

  test('adds a note, which comes before the next action', async () => {
    const { tab, run, person, sent } = paperRun([
      () => (person.messages.push('Not that one.'), click('pay')),
      done(),
    ]);
    await run();
    expect(tab.calls).toEqual([]);
    expect(sent(1)).toContain('The person adds: Not that one.');
  });

  test('follows up in the same conversation', async () => {
    const { run, sent } = paperRun([{ text: 'A cart.' }, { text: 'Empty.' }], {
      purpose: { kind: 'chat' },
    });
    await run('What is this?');
    expect((await run('And is it full?')).answer).toBe('Empty.');
    expect(sent(1)).toContain('What is this?\nA cart.\nAnd is it full?');
    expect(sent(1)).toContain('The viewport is 800×600, scrolled to 0, 40.');
  });

  test('approves the plan before any action, when they asked to', async () => {
    const answers = [
      { decision: 'deny', note: 'Use the cheap one.' },
      { decision: 'approve' },
    ] as const;
    const plan: Call = ['propose_plan', { steps: ['Pay'] }];
    let asked = 0;
    const { tab, run, sent } = paperRun(
      [click('early'), plan, click('still'), plan, click('pay'), done()],
      {
        approvePlan: async () => answers[asked++]!,
      },
    );
    await run();
    expect(tab.calls).toEqual(['pay']);
    expect(sent(2)).toContain('Use the cheap one.');
  });
});

test('sub-agents work in their own tabs, cannot send more, and share the budget', async () => {
  const errands = ['a', 'b'].map((name) => ({ task: 'Price?', url: `https://${name}.example/` }));
  const tabs: PaperTab[] = [];
  const openSubSession = () => tabs[tabs.push(new PaperTab()) - 1]!;
  const script: Script = [['delegate', { errands }], done('$4')];
  const { run, sent, prompts } = paperRun(script, { openSubSession });
  await run();
  expect(tabs.map(({ calls, closed }) => [calls, closed])).toEqual(
    errands.map(({ url }) => [[url], true]),
  );
  expect(prompts[1]!.tools.map(({ name }) => name)).not.toContain('delegate');
  expect(sent(-1)).toContain('1. completed_unverified: $4\n2. completed_unverified: $4');

  const short = paperRun(script, { openSubSession, limits: { maxSteps: 3, maxMinutes: 1 } });
  await expect(short.run()).rejects.toThrow('limit of 3 steps');
  expect(short.prompts).toHaveLength(3);
});

test('research keeps only the links to pages that were read', async () => {
  const answer =
    '[A](https://a.example/x_(y)#top), [B](https://b.example/) and https://c.example/z.';
  const { run } = paperRun([['navigate', { url: 'https://a.example/x_(y)' }], done(answer)], {
    purpose: { kind: 'research' },
  });
  expect((await run()).answer).toBe(
    '[A](https://a.example/x_(y)#top), B (source not read) and (source not read).',
  );
});

test('extraction holds rows to the schema, and keeps a row that equals an earlier one', async () => {
  const schema = { type: 'object', properties: { price: { type: 'number' } }, required: ['price'] };
  const add = (...prices: unknown[]): Call => [
    'add_rows',
    { rows: prices.map((price) => ({ price })) },
  ];
  const { run, sent } = paperRun([add('four'), add(4, 4), add(4, 5), done()], {
    purpose: { kind: 'extract', schema },
  });
  expect((await run()).table).toEqual({
    columns: ['price'],
    rows: [{ price: 4 }, { price: 4 }, { price: 4 }, { price: 5 }],
  });
  expect(sent(1)).toContain('rows.0.price');
  expect(sent(3)).toContain('These equal earlier rows: 3.');
});

test('a correction replaces the table, and never doubles it', async () => {
  const add = (price: number, more = {}): Call => ['add_rows', { rows: [{ price }], ...more }];
  const script = [
    add(4),
    done(),
    add(5),
    add(5, { earlier_rows: 'replace' }),
    add(6),
    ['remove_rows', { numbers: [2] }],
    done(),
  ];
  const { run, sent } = paperRun(script as Script, { purpose: { kind: 'extract' } });
  await run();
  expect((await run('That price is wrong.')).table!.rows).toEqual([{ price: 5 }]);
  expect(sent(3)).toContain('Nothing was added');
});

test('a column whose title holds a name that is learned later still gets its rows', async () => {
  const add = (column: string): Said => (
    known.push('Ana Reyes'),
    ['add_rows', { rows: [{ [column]: 4 }] }]
  );
  const { run, known } = paperRun([() => add('To Ana Reyes'), () => add('To [NAME_1]'), done()], {
    purpose: { kind: 'extract', columns: ['To Ana Reyes'] },
  });
  expect((await run()).table).toEqual({
    columns: ['To [NAME_1]'],
    rows: [{ 'To [NAME_1]': 4 }, { 'To [NAME_1]': 4 }],
  });
});
