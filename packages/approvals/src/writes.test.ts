import { afterEach, describe, expect, test, vi } from 'vitest';
import type { Action, ElementFacts, PageFacts } from '@chaperone/core';
import { button, field, form, SHOP } from '../../policy/src/sample-elements.test-data.ts';
import { OTHER, setUp } from './set-up.test-data.ts';

const CAREFUL = { mode: 'ask-before-changes' } as const;
const page = (facts: Partial<PageFacts>): Partial<ElementFacts> => ({
  page: { heading: '', question: '', counts: [], total: '', items: [], ...facts },
});
const classesOf = ({ person }: ReturnType<typeof setUp>) =>
  person.cards.map(({ classes }) => classes.join());

afterEach(() => vi.useRealTimers());

test.each([
  ['ask-before-changes', 1],
  ['ask-when-it-matters', 0],
  ['hands-off', 0],
] as const)('in %s, a plain save raises %i cards', async (mode, cards) => {
  const { click, send, person } = setUp({ mode });
  await click(button('Save'));
  await Promise.all([send('/notes/7', {}, 'PUT'), send('/notes/7/tags')]);
  expect(person.cards).toHaveLength(cards);
});

test('a read-only run refuses a write that the page makes by itself', async () => {
  const { send } = setUp({ mode: 'read-only' });
  await expect(send('/notes/7', {}, 'PUT')).rejects.toMatchObject({ fault: 'refused' });
  await expect(send('/search')).resolves.toBe('read');
  await expect(send('/state', {}, 'PUT')).resolves.toBe('drop');
});

test('Save is asked about, though its address has been used for window state', async () => {
  const { click, send, person } = setUp(CAREFUL);
  await click(button('Narrow'));
  await expect(send('/settings', { sidebarWidth: 200 }, 'PUT')).resolves.toBe('drop');
  await click(button('Save'));
  await expect(send('/settings', { sidebarWidth: 200, digest: 0 }, 'PUT')).resolves.toBe('change');
  expect(person.cards).toHaveLength(1);
});

describe('a yes to a click', () => {
  test('covers requests of its class, and neither a purchase nor a deletion beside it', async () => {
    const run = setUp(CAREFUL);
    await run.click(button('Send'));
    await run.send('/rpc');
    await run.request('https://shop.example/place-order', 'a=1');
    await run.send('/notes/7', {}, 'DELETE');
    expect(classesOf(run)).toEqual(['send', 'buy', 'delete']);
  });

  test('covers the steps of one payment, but not the same order again', async () => {
    const run = setUp();
    await run.click(button('Pay now'));
    for (const path of ['/payments', '/orders']) await run.send(path);
    expect(classesOf(run)).toEqual(['buy']);
    await run.send('/orders');
    expect(classesOf(run)).toEqual(['buy', 'buy']);
  });

  test('waits through a scroll for a slow request, and ends soon after it or with the next click', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const run = setUp();
    await run.click(button('Delete'));
    await run.act({ kind: 'move', summary: 'Scroll' });
    vi.advanceTimersByTime(30_000);
    await run.send('/notes/1', {}, 'DELETE');
    expect(run.person.cards).toHaveLength(1);
    vi.advanceTimersByTime(30_000);
    await run.send('/notes/2', {}, 'DELETE');
    await run.click(button('Delete'));
    await run.click(button('Next'));
    await run.send('/notes/3', {}, 'DELETE');
    expect(run.person.cards).toHaveLength(4);
  });

  const sure = (facts: Partial<PageFacts> = {}) =>
    button('Yes', {
      submits: true,
      form: form({}),
      ...page({ question: 'Delete these?', ...facts }),
    });
  const confirm: Action = {
    kind: 'dialog',
    type: 'confirm',
    message: 'Delete it?',
    url: SHOP,
    accept: true,
    values: [],
  };

  test.each<[string, Action[], number]>([
    ['a dialog', [confirm], 1],
    ['a button', [{ kind: 'click', element: sure() }], 1],
    ['a second question', [confirm, confirm], 2],
    [
      'a page that counts more than was approved',
      [{ kind: 'click', element: sure({ counts: ['Orders: 15'] }) }],
      2,
    ],
    ['another Delete button', [{ kind: 'click', element: button('Delete') }], 2],
  ])('and the site’s own “Are you sure?”, as %s', async (_, actions, cards) => {
    const { click, act, person } = setUp();
    await click(button('Delete'));
    for (const action of actions) await act(action);
    expect(person.cards).toHaveLength(cards);
  });

  test.each([
    ['/items/drop', 1],
    ['/other/drop', 2],
  ])('on a link covers the form of the page that it opens, posted to %s', async (path, cards) => {
    const { click, person } = setUp();
    const href = 'https://shop.example/items/drop';
    await click(button('Drop', { role: 'link', href }));
    const posts = form({ action: `https://shop.example${path}` });
    await click(button('Drop table', { submits: true, form: posts, frameUrl: href }));
    expect(person.cards).toHaveLength(cards);
  });

  test.each([
    ['ids=1&ids=2&sure=yes', 1],
    ['ids=1&ids=3&sure=yes', 2],
  ])('covers the confirmed form %s only for the same items', async (body, cards) => {
    const { click, request, person } = setUp();
    await click(button('Go'));
    await request(SHOP, 'action=delete_selected&ids=1&ids=2');
    await click(sure());
    await request(SHOP, `action=delete_selected&${body}`);
    expect(person.cards).toHaveLength(cards);
    expect(person.cards[0]!.details).toContain('Items: 2');
  });

  test.each([
    ['?action=delete&pk=["[2]","[6]"]', 1],
    ['?action=delete&pk=["[2]","[7]"]', 2],
    ['?action=delete', 2],
    ['users?action=delete&pk=["[2]","[6]"]', 2],
  ])('covers another form, %s, only for rows that were ticked', async (address, cards) => {
    const { click, request, person } = setUp();
    await click(button('Go'));
    await request(new URL('?action=rows', SHOP).href, 'type=delete&check[]=[2]&check[]=[6]');
    await click(sure());
    await request(new URL(address, SHOP).href, 'confirm=1');
    expect(person.cards).toHaveLength(cards);
  });
});

test('a page that retries a refused write does not ask again until the next action', async () => {
  const { click, act, send, person } = setUp(CAREFUL);
  person.says = { decision: 'deny' };
  await click(button('Save'));
  for (const n of [1, 2]) {
    await expect(send('/notes/7', { n }, 'PUT')).rejects.toMatchObject({ fault: 'needs-person' });
    await act({ kind: 'read', summary: 'Look' });
  }
  expect(person.cards).toHaveLength(1);
});

test('a masked value that a script saves is asked about, and one that it looks up is not', async () => {
  const { type, send, person } = setUp();
  await type(field('To'), '[EMAIL_1]');
  await send('/autocomplete', { q: 'priya@mail.example' });
  expect(person.cards).toEqual([]);
  await send('/notes', { to: 'priya@mail.example' });
  expect(person.cards).toMatchObject([{ classes: ['move-value'] }]);
});

test('a card shows a client no short masked value and no password', async () => {
  const { type, click, send, person } = setUp(CAREFUL);
  await type(field('Note'), 'Born in month [DOB_1.month]');
  await click(button('Save'));
  await send('/notes', { note: 'Born in month 3', api_token: 'hunter22' });
  expect(person.cards[0]!.details![0]).toBe('Note: (empty) → (text with a masked value)');
  expect(JSON.stringify(person.cards)).not.toContain('hunter22');
});

describe('allowing changes like this', () => {
  test.each(['task', 'always'] as const)(
    'for %s covers that kind on that site alone',
    async (scope) => {
      const { click, send, person, rules } = setUp(CAREFUL);
      const save = async (path: string, method = 'PUT') => (
        await click(button('Save')),
        send(path, {}, method)
      );
      person.says = { decision: 'approve', scope };
      await save('/notes/17');
      person.says = { decision: 'approve' };
      await save('/notes/18');
      expect(person.cards).toHaveLength(1);
      expect(rules.allowedChanges).toHaveLength(scope === 'always' ? 1 : 0);
      await save('/notes/18', 'DELETE');
      await save('/profile');
      await save(`${OTHER}notes/18`);
      expect(person.cards).toHaveLength(4);
      rules.allowedChanges = [];
      await save('/notes/19');
      expect(person.cards).toHaveLength(scope === 'always' ? 5 : 4);
    },
  );

  test.each(['Pay now', 'Make public'])('is never possible for “%s”', async (name) => {
    const { click, person, rules } = setUp();
    person.says = { decision: 'approve', scope: 'always' };
    for (const _ of [1, 2]) await click(button(name));
    expect(person.cards).toMatchObject([{ scopes: [] }, { scopes: [] }]);
    expect(rules.allowedChanges).toEqual([]);
  });
});

describe('a hands-off task', () => {
  const handsOff = (task: string) => setUp({ mode: 'hands-off' }, task);

  test.each<[string, ElementFacts, number]>([
    ['Buy the lamp under $40', button('Pay $39.99'), 0],
    ['Buy the lamp under $40', button('Place order', page({ total: 'Total: $40.00' })), 0],
    ['Buy the lamp under $40', button('Place order', page({ total: 'Total: $400.00' })), 1],
    ['Buy the lamp under $40', button('Pay €30'), 1],
    ['Buy the lamp under $40', button('Place order'), 1],
    ['Buy the lamp for at most 1,200 euros', button('1.199,00 € bezahlen'), 0],
    ['Buy the lamp under 40', button('Pay $1,040'), 1],
    ['Buy the lamp', button('Pay $400'), 0],
  ])('“%s” (%#)', async (task, element, cards) => {
    const { click, person } = handsOff(task);
    await click(element);
    expect(person.cards).toHaveLength(cards);
  });

  test('orders one purchase', async () => {
    const { click, send, person } = handsOff('Buy the lamp under $40');
    await click(button('Pay $30'));
    await send('/orders', { amount: 3000 });
    expect(person.cards).toEqual([]);
    await click(button('Pay $30'));
    expect(person.cards).toHaveLength(1);
  });

  test('does not cover a request for more than its button said', async () => {
    const { click, send, person } = handsOff('Buy the lamp under $40');
    await click(button('Pay $30'));
    await send('/orders', { amount: 400 });
    expect(person.cards).toMatchObject([
      { classes: ['buy'], details: ['Amount: 400', 'Request: POST /orders'] },
    ]);
  });
});

test('what the page sent by itself stays harmless, with other numbers once it has come twice', async () => {
  const { click, send, person } = setUp(CAREFUL);
  for (const round of [1, 2]) await send('/rpc', { topic: 'news', round });
  await send('/counter', { value: 1 });
  await click(button('More'));
  await send('/rpc', { topic: 'news', round: 3 });
  expect(person.cards).toEqual([]);
  await send('/counter', { value: 2 });
  expect(person.cards).toHaveLength(1);
});

test('a form that posts a search raises no card', async () => {
  const { type, click, request, person } = setUp(CAREFUL);
  const words = field('Words');
  const search = form({ fields: [words.field!] });
  await type({ ...words, form: search }, 'lamp');
  await click(button('Search', { form: search, submits: true }));
  await request(search.action, 'w=lamp');
  expect(person.cards).toEqual([]);
});

test('a link with a token that follows an accepted question is a change, named for that question', async () => {
  const { click, act, request, person } = setUp(CAREFUL);
  await click(button('Bring back', page({})));
  await act({
    kind: 'dialog',
    type: 'confirm',
    message: 'Really?',
    url: SHOP,
    accept: true,
    values: [],
  });
  await request(`${SHOP}?rev=12&token=0123456789`);
  expect(person.cards).toMatchObject([{ title: 'Yes to “Really?” on shop.example' }]);
  expect(person.cards[0]!.details).toContain('The page asks: Really?');
});

test('a card about a long text shows the passage that changed', async () => {
  const { type, click, send, person } = setUp(CAREFUL);
  const text = (day: string) => `${'word '.repeat(300)}on ${day} ${'more '.repeat(300)}`;
  const body = (day: string) => field('Body', {}, { type: 'textarea', value: text(day) });
  await type(body('Monday'), 'Friday');
  await click(button('Save', { form: form({ method: 'none', fields: [body('Friday').field!] }) }));
  await send('/pages/12', {}, 'PUT');
  expect(person.cards[0]!.details![0]).toMatch(
    /^Body: …(word ){5}on Monday (more ){6}… → ….* on Friday /,
  );
});

test.each([
  ['l', 'Terminal input: (empty) → ls -l'],
  ['\r', 'Key: Enter, which runs what was typed'],
])('a card for the key %j in a terminal says what it does', async (key, first) => {
  const { type, request, person } = setUp();
  await type(field('Terminal input'), 'ls -l');
  await request(`${SHOP}/terminal`, JSON.stringify(['stdin', key]));
  expect(person.cards[0]!.details![0]).toBe(first);
});
