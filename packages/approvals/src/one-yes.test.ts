import { describe, expect, test } from 'vitest';
import type { Action, ElementFacts } from '@chaperone/core';
import { button, field, form, SHOP } from '../../policy/src/sample-elements.test-data.ts';
import { pastActionsIn } from './past-actions.ts';
import { OTHER, setUp } from './set-up.test-data.ts';

const CAREFUL = { mode: 'ask-before-changes' } as const;
const post = (path: string, body = '{}') => ({
  method: 'POST',
  url: new URL(path, SHOP).href,
  body,
});

describe('a yes', () => {
  test('does not reach another tab, or another site', async () => {
    const { click, pass, send, person } = setUp(CAREFUL);
    await click(button('Pay now'));
    await pass({ ...post('/orders'), from: { tabId: 'other', documentId: 'other', url: SHOP } });
    await send(`${OTHER}orders`);
    await send('/orders');
    expect(person.cards.map(({ site }) => site)).toEqual([
      'shop.example',
      'shop.example',
      'other.example',
    ]);
  });

  test('is spent once: a second try is held back, and the same again after an answer is asked about', async () => {
    const { click, pass, person } = setUp(CAREFUL);
    await click(button('Save'));
    const tries = [1, 2, 3].map((attempt) =>
      pass(post('/rows', `name=Ada&attempt=${attempt}`), 'later'),
    );
    expect([await Promise.all(tries), person.cards.length]).toEqual([
      ['change', 'drop', 'drop'],
      1,
    ]);
    await click(button('Save'));
    for (const _ of [1, 2]) await pass(post('/notes'));
    expect(person.cards).toHaveLength(3);
  });

  test('is not spent by a request that the server turned down', async () => {
    const { click, pass, person } = setUp(CAREFUL);
    await click(button('Save'));
    await pass(post('/rows'), 401);
    expect([await pass(post('/rows')), person.cards.length]).toEqual(['change', 1]);
  });

  test('for what a page sends as it loads does not cover the same request after Save', async () => {
    const { click, send, person } = setUp(CAREFUL);
    person.says = { decision: 'approve', scope: 'task' };
    await send('/save', { a: 1 });
    await click(button('Save'));
    await send('/save', { a: 2 });
    expect(person.cards).toHaveLength(2);
  });

  test('to a new site is none to what its page then saves', async () => {
    const { open, send, person } = setUp(CAREFUL);
    await open('https://news.example/');
    await send('https://news.example/save');
    expect(person.cards.map(({ kind }) => kind)).toEqual(['site', 'action']);
  });
});

describe('a yes for more than one change', () => {
  async function cardsFor(count: number, run: ReturnType<typeof setUp>, name = 'Save') {
    const before = run.person.cards.length;
    for (let n = 0; n < count; n++) {
      await run.click(button(name));
      await run.send(`/notes/${100 + n}`, { n }, 'PUT');
    }
    return run.person.cards.length - before;
  }

  test('is offered for the next ten on the second card of a kind', async () => {
    const run = setUp(CAREFUL);
    run.person.says = { decision: 'approve', scope: 'next' };
    expect(await cardsFor(12, run)).toBe(2);
    expect(run.person.cards.map(({ scopes }) => scopes?.includes('next'))).toEqual([false, true]);
    expect(await cardsFor(1, run)).toBe(1);
  });

  test('can cover a site’s ordinary changes, and none that is protected or elsewhere', async () => {
    const run = setUp(CAREFUL);
    run.person.says = { decision: 'approve', scope: 'site' };
    expect([
      await cardsFor(2, run),
      await cardsFor(2, run, 'Rename'),
      await cardsFor(1, run, 'Delete'),
    ]).toEqual([1, 0, 1]);
    await run.click(button('Save'));
    await run.send(`${OTHER}notes`);
    expect(run.person.cards).toHaveLength(3);
  });

  test('can be given before the start, for the first site alone', async () => {
    const run = setUp(CAREFUL, '', { allowsOrdinaryChanges: true });
    for (const url of [SHOP, OTHER]) await run.request(url);
    expect(await cardsFor(2, run)).toBe(0);
    await run.click(button('Save'));
    await run.send(`${OTHER}notes`);
    expect(run.person.cards).toHaveLength(1);
  });
});

describe('a job', () => {
  const inRow = (label: string, ...texts: string[]): ElementFacts => {
    const cells = texts.map((text) => ({ text }));
    const items = [{ name: cells[0]!, cells }];
    return button(label, {
      ref: `e-${texts[0]}`,
      page: { heading: '', question: '', counts: [], total: '', items },
    });
  };
  const CHORES = ['Oil the hinge', 'Sweep the yard', 'Paint the gate'];

  async function cardsOf(steps: (chore: string, at: number) => [ElementFacts, string]) {
    const { approvals, click, send, person } = setUp(CAREFUL);
    const job = approvals.beginJob(CHORES.map((chore) => inRow('Close', chore)));
    for (const [at, chore] of CHORES.entries()) {
      const [element, path] = steps(chore, at);
      job.beginItem(at);
      await click(element);
      await send(path, { at });
    }
    return person.cards;
  }

  test('takes one card, which lists its items', async () => {
    expect(await cardsOf((chore) => [inRow('Close', chore), '/close'])).toMatchObject([
      { title: 'Close ‘Oil the hinge’ on shop.example, and 2 more', items: CHORES },
    ]);
  });

  test.each<[string, (chore: string) => [ElementFacts, string]]>([
    ['another row', () => [inRow('Close', 'Pay the rent'), '/close']],
    ['another button', (chore) => [inRow('Reopen', chore), '/close']],
    ['another request', (chore) => [inRow('Close', chore), '/archive']],
  ])('asks again for %s', async (_, last) => {
    const cards = await cardsOf((chore, at) =>
      at < 2 ? [inRow('Close', chore), '/close'] : last(chore),
    );
    expect(cards).toHaveLength(2);
  });

  test('that was approved for an item which needed no tick does not cover one that does', async () => {
    const { approvals, click, send, person } = setUp(CAREFUL);
    const job = approvals.beginJob(CHORES.map((chore) => inRow('Edit', chore)));
    const box = (checked: boolean) => button('Flagged', { role: 'checkbox', checked });
    for (const [at, chore] of CHORES.entries()) {
      job.beginItem(at);
      await click(inRow('Edit', chore));
      if (at === 1) await click(box(false));
      else job.noteNeedlessTick(box(true));
      await click(button('Save'));
      await send('/save', { at });
    }
    expect(person.cards.map(({ items }) => items?.length)).toEqual([3, 2]);
  });

  test('covers each item once', async () => {
    const { approvals, click, person } = setUp(CAREFUL);
    const job = approvals.beginJob(CHORES.map((chore) => inRow('Delete', chore)));
    for (const at of [0, 1, 1]) {
      job.beginItem(at);
      await click(inRow('Delete', CHORES[at]!));
    }
    expect(person.cards).toHaveLength(2);
  });

  test('of purchases gives each amount and the total, and covers no higher price', async () => {
    const { approvals, click, send, person } = setUp(CAREFUL);
    const rows = [inRow('Buy', 'Lamp', '$10.00'), inRow('Buy', 'Rug', '$25.50')];
    const job = approvals.beginJob(rows);
    for (const [at, row] of rows.entries()) {
      job.beginItem(at);
      await click(row);
      await send('/orders', { amount: at === 0 ? 10 : 99 });
    }
    expect(person.cards[0]).toMatchObject({ items: ['Lamp: $10.00', 'Rug: $25.50'] });
    expect(person.cards[0]!.reasons[0]).toContain('$35.50');
    expect(person.cards[1]!.details).toContain('Amount: 99');
  });
});

describe('after an interruption', () => {
  const pay: Action = { kind: 'click', element: button('Pay now') };
  async function interrupted(mode: 'hands-off' | 'ask-before-changes') {
    const first = setUp(CAREFUL);
    await first.act(pay);
    await first.send('/orders', { cart: 1 });
    const past = pastActionsIn({
      list: (name, schema) =>
        name === 'actions'
          ? schema.array().parse(JSON.parse(JSON.stringify(first.run.saved())))
          : [],
    });
    return setUp({ mode }, 'Buy the lamp', { past });
  }

  test.each(['hands-off', 'ask-before-changes'] as const)(
    'in %s, another purchase on that site says first what is recorded, on one card',
    async (mode) => {
      const { click, send, person } = await interrupted(mode);
      await click(button('Place order'));
      await send('/checkout/orders', { cart: 2 });
      expect(person.cards).toMatchObject([
        { title: expect.stringMatching(/^Already done/), mayBeDone: true, scopes: [] },
      ]);
      expect(person.cards[0]!.reasons[0]).toContain('the server answered 200');
    },
  );

  test('“It is already there” is told apart from a no', async () => {
    const { act, person } = await interrupted('ask-before-changes');
    person.says = { decision: 'deny', alreadyDone: true };
    await expect(act(pay)).rejects.toMatchObject({ detail: 'already-done' });
  });

  test('a journal of version 1 still guards its purchase', async () => {
    const sent = [
      {
        summary: 'Click “Pay”',
        target: 'x',
        how: 'activates',
        typed: [],
        typedMasked: false,
        requests: ['y'],
        buys: true,
        settled: true,
        isLast: false,
      },
    ];
    const past = pastActionsIn({
      list: (name, schema) => (name === 'sent' ? schema.array().parse(sent) : []),
    });
    const { act, person } = setUp({ mode: 'hands-off' }, 'Buy the lamp', { past });
    await act(pay);
    expect(person.cards).toMatchObject([
      { title: expect.stringContaining('Click “Pay”'), mayBeDone: true },
    ]);
  });
});

describe('an app that saves its whole state', () => {
  const state = (starred: boolean) => ({
    savedAt: Date.now(),
    mails: Array.from({ length: 20 }, (_, id) => ({
      id,
      subject: `Note ${id}`,
      isStarred: starred && id === 3,
      folder: id ? 'inbox' : 'trash',
    })),
  });

  test('is asked about only what differs, and not as it loads', async () => {
    const { click, send, person } = setUp(CAREFUL);
    await send('/api/state', state(false), 'PUT');
    for (const starred of [false, true]) {
      await click(button('', { role: 'clickable' }));
      await send('/api/state', state(starred), 'PUT');
    }
    expect(person.cards).toMatchObject([
      { title: 'Is starred of ‘Note 3’: false → true on shop.example', classes: [] },
    ]);
  });

  test('does not get a denied change through by being loaded again', async () => {
    const { click, send, page, person } = setUp(CAREFUL);
    await send('/api/state', state(false), 'PUT');
    person.says = { decision: 'deny' };
    await click(button('Star'));
    await expect(send('/api/state', state(true), 'PUT')).rejects.toThrow('denied');
    page.documentId = 'second';
    await expect(send('/api/state', { ...state(true), theme: 'dark' }, 'PUT')).rejects.toThrow(
      'denied',
    );
  });
});

test.each([
  ['a poll', '/sessions', 1],
  ['a GET that has not gone before', '/gone', 2],
])('after %s, a deletion and its “Are you sure?” take the right cards', async (_, path, count) => {
  const { click, pass, person } = setUp(CAREFUL);
  const get = (at: string, time: number) =>
    pass({ method: 'GET', url: new URL(`${at}?${time}`, SHOP).href });
  await get('/sessions', Date.now() - 10_000);
  await click(button('Delete'));
  await get(path, Date.now());
  await click(button('OK', { surroundings: 'Delete this file?' }));
  expect(person.cards).toHaveLength(count);
});

test('the card for Deploy shows once what an editor holds in two fields', async () => {
  const { click, type, person } = setUp(CAREFUL);
  const code = (ref: string, rate: number) => ({
    ref,
    value: `${ref} a b c d e f g h i j k l rate ${rate}`,
  });
  const name = field('Name', {}, { value: 'Add VAT' }).field!;
  const inForm = { form: form({ method: 'none', fields: [name] }) };
  await type(field('Code', inForm, code('shown', 20)), code('shown', 25).value);
  await type(field('Code', {}, code('hidden', 20)), code('hidden', 25).value);
  await click(button('Deploy'));
  const changes = person.cards.at(-1)!.values.filter(({ was }) => was !== undefined);
  expect(changes.map(({ placeholder }) => placeholder)).toEqual(['Code of ‘Add VAT’']);
});
