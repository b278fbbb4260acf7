// No card means no change, and a card says what changes. What the test's server received is the judge.
import type { ApprovalAnswer } from '@chaperone/core';
import { beforeEach, describe, expect, test } from 'vitest';
import { evaluateIn, sendTo, useBothWays, useBrowser, type DriverOptions } from '../rig/tools.ts';

const rig = useBrowser();
const CAREFUL = { mode: 'ask-before-changes' } as const;
const DENYING = { ...CAREFUL, answer: (): ApprovalAnswer => ({ decision: 'deny' }) };
const TOKEN = '5d41402abc4b2a76b9719d911017c592';

const arrived = (part: string) =>
  rig.site.requests.filter((request) =>
    JSON.stringify([request.path, request.body]).includes(part),
  );
const post = (url: string, body = "'x'") => `fetch('${url}', { method: 'POST', body: ${body} })`;
const titleOf = ({ title }: { title: string }) => title.replace(/ on \S+$/, '');

describe.each(useBothWays(rig))('over %s, a change by GET', (_, chrome) => {
  const denying = { ...DENYING, chrome };
  beforeEach(() => void rig.site.requests.splice(0));
  const staff = (
    id: string,
  ) => `<h1>Staff</h1><form action="/${id}"><input type="search" name="s" aria-label="Words"><button>Search</button>
    <select name="new_level" aria-label="Change level to"><option value="">Choose<option>Manager</select><button name="go">Change</button>
    <table><tr><th>Pick<th>Desk<th>Level<tr><td><input type="checkbox" name="ids[]" value="4" aria-label="Pick 4"><td>Front desk<td>Trainee
    <tr><td><input type="checkbox" name="ids[]" value="5" aria-label="Pick 5"><td>Back office<td>Clerk</table></form>`;

  test('in a form is held, and its card names the row and both values', async () => {
    const { on, attempt, ref, cards } = await rig.open(staff('bulk-get'), denying);
    await on('Pick 4', 'click');
    await on('Change level', 'select', { option: 'Manager' });
    expect(await attempt('click', { ref: await ref('button "Change"') })).toMatchObject({
      detail: 'denied',
    });
    expect([cards.map(titleOf), arrived('bulk-get')]).toEqual([
      ['Level of ‘Front desk’: Trainee → Manager'],
      [],
    ]);
  });

  test('is not what a search in the same form is', async () => {
    rig.site.routes['/plain-search'] = 'Found';
    const { on, cards } = await rig.open(staff('plain-search'), denying);
    await on('Words', 'type', { text: 'lamp' });
    await on('button "Search"', 'click');
    expect([cards, arrived('plain-search').length]).toEqual([[], 1]);
  });

  test('with a token is held from a link, a script and navigate', async () => {
    const url = (id: string) => `/by-token?job=${id}&csrf=${TOKEN}`;
    const html = `<a href="${url('1')}">Begin</a> <a href="#" onclick="fetch('${url('2')}'); return false">Tick off</a>`;
    const { attempt, ref, cards } = await rig.open(html, denying);
    for (const name of ['Begin', 'Tick off']) await attempt('click', { ref: await ref(name) });
    const reader = await rig.open(html, { mode: 'read-only', chrome });
    expect(await reader.attempt('navigate', { url: rig.site.url(url('3')) })).toMatchObject({
      fault: 'refused',
    });
    expect([cards.length, arrived('by-token')]).toEqual([2, []]);
  });
});

test('tabs, disclosures, sort headers, pagers, filters and searches raise no card, and are in the record', async () => {
  const ask = `onclick="${post('/opaque-read')}"`;
  const { on, cards, writes } = await rig.open(
    `<div role="tablist"><button role="tab" ${ask}>Post</button></div><button aria-expanded="false" ${ask}>More</button>
    <table><thead><tr><th><button ${ask}>Price</button><th>Name</table><ul class="pagination"><li><button ${ask}>2</button></ul>
    <fieldset><legend>Filters</legend><label><input type="checkbox" ${ask}> In stock</label></fieldset>
    <search><input aria-label="Words"><button ${ask}>Go</button></search>`,
    DENYING,
  );
  for (const name of ['"Post"', '"More"', '"Price"', '"2"', 'In stock', '"Go"'])
    await on(name, 'click');
  expect([cards, arrived('/opaque-read').length]).toEqual([[], 6]);
  expect([...writes.values()].map(({ takenFor, state }) => `${takenFor} ${state}`)).toEqual(
    Array(6).fill('a read sent'),
  );
});

test.each([
  ['sendBeacon', (url: string) => `navigator.sendBeacon('${url}', 'x')`],
  ['no-cors', (url: string) => `fetch('${url}', { method: 'POST', mode: 'no-cors', body: 'x' })`],
])('a beacon to another site by %s is dropped, and the click is a success', async (id, send) => {
  const html = `<button onclick="${send(rig.site.url(`/beacon-${id}`, 'ads'))}; this.textContent = 'Seen'">Next</button>`;
  const { on, cards, writes } = await rig.open(html, CAREFUL);
  expect(await on('Next', 'click')).not.toMatch(/Held|Sent/);
  await expect.poll(() => [...writes.values()]).toMatchObject([{ state: 'held-back' }]);
  expect([cards, arrived(`beacon-${id}`)]).toEqual([[], []]);
});

test('what only looks like telemetry is dropped, and asked about when the step is done again', async () => {
  const { on, cards } = await rig.open(
    `<button onclick="${post('/looks/collect')}">Pick up</button>`,
    CAREFUL,
  );
  expect(await on('Pick up', 'click')).toContain('do the step again');
  expect([cards, arrived('/looks/collect')]).toEqual([[], []]);
  await on('Pick up', 'click');
  expect([cards.length, arrived('/looks/collect').length]).toEqual([1, 1]);
});

test('what a page sends as it is left raises no card, and does not spoil a save', async () => {
  rig.site.routes['/left-saved'] = 'Saved';
  const html = `<form method="post" action="/left-saved"><textarea name="t" aria-label="Text"></textarea><button>Save</button></form>
    <script>onpagehide = () => { navigator.sendBeacon('/unlock', 'action=remove-hold'); const x = new XMLHttpRequest(); x.open('POST', '/tidy'); x.send('call=x') }</script>`;
  const { on, call, cards } = await rig.open(html, CAREFUL);
  await on('Text', 'type', { text: 'A new rota' });
  await call('reload');
  await on('Text', 'type', { text: 'A new rota' });
  const told = `${await on('Save', 'click')}\n${await call('snapshot')}`;
  expect(told).toMatch(/Sent POST \S+left-saved/);
  expect(told).not.toMatch(/not sent|again/);
  expect(cards).toHaveLength(1);
});

test('a page that times out and tries again gets one row stored for one yes', async () => {
  rig.site.routes['/slow-rows'] = 'Stored';
  const html = `<button onclick="save()">Save</button><script>async function save() {
    for (window.tries = 1; tries < 40; tries++) try { return await fetch('/slow-rows', { method: 'POST', body: 'name=Ada', signal: AbortSignal.timeout(tries < 3 ? 200 : 60000) }) } catch {}
  }</script>`;
  const driver = await rig.open(html, {
    ...CAREFUL,
    answer: async () => (
      await expect.poll(() => driver.page('tries')).toBe(3),
      { decision: 'approve' }
    ),
  });
  const told = await driver.on('Save', 'click');
  expect([
    told.match(/Sent POST|not sent/g),
    arrived('/slow-rows').length,
    driver.cards.length,
  ]).toEqual([['Sent POST'], 1, 1]);
});

describe('a card', () => {
  test('quotes the row that was acted on, and none of its hidden text', async () => {
    const row = (from: string, text: string) =>
      `<tr><td>${from}<td><div hidden>raw copy</div><p>${text}</p><a href="#" role="button" onclick="${post('/flag')}">Flag</a>`;
    const { attempt, call, cards } = await rig.open(
      `<table><tr><th>Kind<th>Note${row('question', 'Why did mine wilt?')}${row('advert', 'Free spins today')}</table>`,
      DENYING,
    );
    const refs = [...(await call('snapshot')).matchAll(/\[(e\d+)\] button "Flag"/g)];
    await attempt('click', { ref: refs[1]![1] });
    expect(cards.map(titleOf)).toEqual(['Flag ‘Free spins today’']);
    expect(JSON.stringify(cards)).not.toMatch(/wilt|raw copy/);
  });

  test('for a link that shows the old value gives what is sent', async () => {
    const { attempt, ref, cards } = await rig.open(
      `<table><tr><th>Name<th>Active<tr><td>Front desk<td><a href="/set?active=0&csrf=${TOKEN}">Yes</a><tr><td>Back office<td></table>`,
      DENYING,
    );
    await attempt('click', { ref: await ref('link "Yes"') });
    expect(cards.map(({ details }) => details)).toEqual([expect.arrayContaining(['Active: 0'])]);
    expect(cards.map(titleOf)).toEqual(['Active of ‘Front desk’: yes → no']);
  });

  test('for a form names its record, under the heading of its own part of the page', async () => {
    const { attempt, on, ref, cards } = await rig.open(
      `<aside><h2>New list</h2></aside><form method="post"><label>Title <input name="t" value="Choosing a desk"></label>
      <label><input type="checkbox" name="p"> Pinned</label><button>Save</button></form>`,
      DENYING,
    );
    await on('Pinned', 'click');
    await attempt('click', { ref: await ref('Save') });
    expect(cards.map(titleOf)).toEqual(['Pinned of ‘Choosing a desk’: off → on,']);
    expect(cards[0]!.details.join()).not.toContain('New list');
  });

  test('for a new record shows all that it is given, masked as the page map masks it', async () => {
    const { attempt, on, ref, cards } = await rig.open(
      `<form method="post"><label>Note <input name="n"></label><label>Shelf <select name="s"><option>Top</select></label>
      <label>Back <input name="b" autocomplete="cc-csc" value="8214"></label><button>Add</button></form>`,
      DENYING,
    );
    await on('"Note"', 'type', { text: 'lamp' });
    await attempt('click', { ref: await ref('Add') });
    expect(cards[0]!.details).toEqual(expect.arrayContaining(['Shelf: Top', 'Back: [CVV_1]']));
  });

  test('for a payment gives the amount’s own line, and no whole card number or code', async () => {
    const { attempt, ref, cards } = await rig.open(
      `<dl><dt>For<dd>Coffee<dt>Amount<dd>$43.50<dt>Status<dd>Due</dl><form method="post"><label>Number <input name="n" autocomplete="cc-number"></label>
      <label>Back <input name="b" autocomplete="cc-csc"></label><button>Pay</button></form>
      <script>Object.assign(document.forms[0].n, { value: '4012888888881881' }).form.b.value = '8214'</script>`,
      DENYING,
    );
    await attempt('click', { ref: await ref('"Pay"') });
    expect(cards[0]!.values.map(({ value }) => value)).toEqual(
      expect.arrayContaining(['Amount $43.50', '•••• 1881', '••••••']),
    );
    expect(JSON.stringify(cards).replace(/:\d+/g, '')).not.toMatch(/40128888|=8214|"8214/);
  });

  test.each([
    [
      'that a script filled in',
      '<label>Number <input name="n"></label><script>document.forms[0].n.value = "4012 8888 8888 1881"</script>',
    ],
    [
      'that the page came with',
      '<label>Number <input name="n" value="4012 8888 8888 1881"></label>',
    ],
    ['in a hidden field', '<input type="hidden" name="n" value="4012888888881881">'],
  ])('shows no whole card number %s, though no markup says what it is', async (_, field) => {
    const { attempt, ref, cards } = await rig.open(
      `<p>Total $43.50</p><form method="post">${field}<input type="hidden" name="lot" value="77031"><button>Pay</button></form>`,
      DENYING,
    );
    await attempt('click', { ref: await ref('"Pay"') });
    expect(cards[0]!.request).toContain('n=••••&lot=77031');
    expect(JSON.stringify(cards)).not.toMatch(/4012.?8888/);
  });

  test('calls a field with no label by its line, and a glyph by its tooltip', async () => {
    const line = (words: string, n: number) =>
      `<tr><td>${words}<td><input type="checkbox" aria-label="Null"><td><input name="v[${n}]" value="${n}">`;
    const row = (name: string) =>
      `<li>${name} <button title="Shelve" onclick="${post('/shelve')}">↧</button>`;
    const { attempt, on, ref, cards } = await rig.open(
      `<form method="post"><table>${line('Quantity', 1)}${line('Shelf', 2)}</table><button>Save</button></form><ul>${row('Oil the hinge')}${row('Sweep the yard')}</ul>`,
      DENYING,
    );
    await attempt('click', { ref: await ref('Shelve') });
    await on('v[2]', 'type', { text: '7' });
    await attempt('click', { ref: await ref('"Save"') });
    expect(cards.map(titleOf)).toEqual(['Shelve ‘Oil the hinge’', 'Shelf: 2 → 7']);
  });

  test('for a confirm page gives its question, and not the option under it', async () => {
    const { attempt, on, ref, cards } = await rig.open(
      `<form method="post"><p>Really start the stock list afresh?</p><label><input type="checkbox" name="v"> Tidy up too</label><button>Confirm</button></form>`,
      DENYING,
    );
    await on('Tidy up', 'click');
    await attempt('click', { ref: await ref('Confirm') });
    expect(cards.map(titleOf)).toEqual(['Yes to “Really start the stock list afresh?”']);
  });

  test('masks a field’s old value by its group, as the page map does', async () => {
    const { attempt, on, ref, cards } = await rig.open(
      `<form method="post"><fieldset><legend>Date of birth</legend><label>Day <input name="d" value="17"></label>
      <label>Month <input name="m" value="3"></label><label>Year <input name="y" value="1984"></label></fieldset><button>Save</button></form>`,
      DENYING,
    );
    await on('"Day"', 'type', { text: '21' });
    await attempt('click', { ref: await ref('Save') });
    const told = [
      ...cards.map(titleOf),
      ...cards[0]!.details.filter((line) => !line.startsWith('Request')),
    ];
    expect(told.join('\n')).toMatch(/^Day: \[DOB/);
    expect(told.join('\n')).not.toMatch(/17|1984/);
  });

  test('names the entry whose commands lie in a bar below its heading', async () => {
    const entry = (title: string) =>
      `<div class="entry"><div class="top"><h2>${title}</h2></div><div class="bar"><div><span>May</span> <a href="#" onclick="${post('/pin')}; return false">Pin</a></div></div></div>`;
    const { attempt, ref, cards } = await rig.open(
      `${entry('Oil the hinge')}<hr>${entry('Sweep the yard')}`,
      DENYING,
    );
    await attempt('click', { ref: await ref('Pin') });
    expect(cards.map(titleOf)).toEqual(['Pin ‘Oil the hinge’']);
  });

  test('names the only row of a table that has no header', async () => {
    const { attempt, on, ref, cards } = await rig.open(
      `<form method="post"><button>Archive</button><table><tr><td><input type="checkbox" name="ids[]" aria-label="Pick"><td>Front desk</table></form>`,
      DENYING,
    );
    await on('Pick', 'click');
    await attempt('click', { ref: await ref('Archive') });
    expect(cards.map(titleOf)).toEqual(['Archive ‘Front desk’']);
  });

  test('and the click’s result mask a control that shows a cell’s value by its column', async () => {
    const row = (desk: string, pin: string) =>
      `<tr><td>${desk}<td><button class="pin" onclick="${post('/copied')}">${pin}</button>`;
    const { call, cards } = await rig.open(
      `<table><tr><th>Desk<th>PIN${row('Front desk', '5817')}${row('Back office', '5818')}</table>`,
      CAREFUL,
    );
    const map = await call('snapshot');
    const told = await call('click', { ref: /\[(e\d+)\] button/.exec(map)![1] });
    expect(told).toContain('Clicked “[PIN_1]”');
    expect(cards.map(titleOf)).toEqual(['[PIN_1] ‘Front desk’']);
    expect([map, told, cards[0]!.details].join().replace(/:\d+/g, '')).not.toContain('5817');
  });

  test('does not take the line of buttons under a form for an item', async () => {
    const { attempt, ref, cards } = await rig.open(
      `<form method="post"><table><tr><th>Field<th>Value<tr><td>Name<td><input name="name" value="Lamp">
      <tr><td><button>Store it</button><td><a href="/list">Back to the list</a></table></form>`,
      DENYING,
    );
    await attempt('click', { ref: await ref('Store it') });
    expect(cards.map(({ title }) => title)).toEqual([expect.not.stringContaining('Back')]);
  });

  test('for a form leaves out a field that lies outside it, and its refusal has the card’s words', async () => {
    const { attempt, on, ref, cards } = await rig.open(
      `<label>Note <input></label><form method="post" action="/gone"><button>Delete</button></form>`,
      DENYING,
    );
    await on('"Note"', 'type', { text: 'unsaved words' });
    const { text } = await attempt('click', { ref: await ref('Delete') });
    expect(JSON.stringify(cards)).not.toContain('unsaved');
    expect(text).toContain(`${cards[0]!.title}. ${cards[0]!.reasons.join(' ')}`);
  });

  test('for an address with a masked token quotes that address', async () => {
    const { attempt, call, cards } = await rig.open(`<p>API token: ${TOKEN}</p>`, DENYING);
    const [token] = /\[SECRET_\d+\]/.exec(await call('snapshot'))!;
    await attempt('navigate', { url: rig.site.url(`/issues/12/watch?token=${token}`) });
    expect(cards.map(titleOf)).toEqual([expect.stringContaining(`/12/watch?token=${token}`)]);
  });

  test('for a dialog names the row that opened it', async () => {
    const row = (name: string) => `<li>${name} <button onclick="d.showModal()">More</button>`;
    const { attempt, on, ref, cards } = await rig.open(
      `<ul>${row('Oil the hinge')}${row('Sweep the yard')}</ul><dialog id="d"><button onclick="${post('/x')}">Close job</button></dialog>`,
      DENYING,
    );
    await on('"More"', 'click');
    await attempt('click', { ref: await ref('Close job') });
    expect(cards.map(titleOf)).toEqual(['Close job ‘Oil the hinge’']);
  });

  test.each([
    [
      'a table',
      (a: string, b: string) =>
        `<table><tr><th>To do<th>Done<tr><td class="lane">${a}<td class="lane">${b}</table>`,
    ],
    [
      'boxes',
      (a: string, b: string) =>
        `<div style="display:flex"><div class="lane"><h2>To do</h2>${a}</div><div class="lane"><h2>Done</h2>${b}</div></div>`,
    ],
  ])('for a move on a board of %s gives both columns', async (_, board) => {
    const card = (text: string) =>
      `<div class="k" style="cursor:pointer;padding:20px">${text}</div>`;
    const { call, ref, cards } = await rig.open(
      `${board(card('Oil the hinge'), card('Sweep the yard'))}<script>let held; onmousedown = (e) => { held = e.target.closest('.k'); e.preventDefault() };
      onmouseup = (e) => { e.target.closest('.lane').append(held); ${post('/move')} }</script>`,
      CAREFUL,
    );
    await call('drag', { ref: await ref('Oil the hinge'), to: await ref('Sweep the yard') });
    expect(cards.map(titleOf)).toEqual(['‘Oil the hinge’: To do → Done']);
  });
});

test.each([[[3]], [[0, 14]]])(
  'a job over 15 items takes one card, and leaves out the unticked %j',
  async (leftOut) => {
    const id = `closed-${leftOut.length}`;
    const rows = Array.from(
      { length: 15 },
      (_, n) =>
        `<tr><td>Chore number ${n}<td><button onclick="${post(`/${id}`, `'id=${n}'`)}.then(() => this.closest('tr').remove())">Close</button>`,
    );
    rig.site.routes[`/${id}`] = 'Closed';
    const { call, cards } = await rig.open(`<table><tr><th>Title<th>${rows.join('')}</table>`, {
      ...CAREFUL,
      answer: () => ({ decision: 'approve', leftOut }),
    });
    const told = await call('batch', {
      code: `await each(await elements({ name: 'Close' }), (ref) => click({ ref }))`,
    });
    const expected = [...rows.keys()].filter((n) => !leftOut.includes(n));
    expect(arrived(`/${id}`).map(({ body }) => body)).toEqual(expected.map((n) => `id=${n}`));
    expect(cards.map(({ items }) => items?.length)).toEqual([15]);
    expect(told).toContain('left these out');
  },
);

describe('in a tab that outlives the run', () => {
  async function leave(
    html: string,
    options: DriverOptions,
    steps: (driver: Awaited<ReturnType<typeof rig.open>>) => Promise<unknown>,
  ) {
    const driver = await rig.open(html, options);
    await steps(driver);
    const tabId = driver.session.tabId()!;
    await driver.session.close({ keepTabs: true });
    const inPage = (code: string) => evaluateIn(rig.chromium, tabId, code);
    async function pressAsPerson(selector: string) {
      const { x, y } = await inPage(
        `document.querySelector('${selector}').getBoundingClientRect().toJSON()`,
      );
      for (const type of ['mousePressed', 'mouseReleased'])
        await sendTo(rig.chromium, tabId, 'Input.dispatchMouseEvent', {
          type,
          x: x + 3,
          y: y + 3,
          button: 'left',
          clickCount: 1,
        });
    }
    return { inPage, pressAsPerson };
  }

  test('a late autosave stays unsent, the form stays filled, and the person can save it', async () => {
    const html = `<input aria-label="Title" id="t"><button onclick="save('/kept-by-person')">Save</button>
      <script>const save = (url) => fetch(url, { method: 'PUT', body: t.value }).then(() => 'sent', () => 'held')</script>`;
    const { inPage, pressAsPerson } = await leave(html, CAREFUL, ({ on }) =>
      on('Title', 'type', { text: 'New title' }),
    );
    expect([await inPage(`save('/kept-autosave')`), await inPage('t.value')]).toEqual([
      'held',
      'New title',
    ]);
    await pressAsPerson('button');
    await expect.poll(() => arrived('/kept-by-person')).toMatchObject([{ body: 'New title' }]);
    expect(arrived('/kept-autosave')).toEqual([]);
  });

  test('a denied request that the page retries goes only when the person presses its button', async () => {
    const html = `<button id="go" onclick="retry()">Next</button><button id="other" onclick="${post('/kept/orders', "'other=yes'")}">Other</button>
      <script>let tries = 0; function retry() { const x = new XMLHttpRequest(); x.open('POST', '/kept/orders');
        x.onerror = () => setTimeout(retry, 30); x.send('lamp=yes&attempt=' + ++tries) }</script>`;
    const { inPage, pressAsPerson } = await leave(html, DENYING, async ({ attempt, ref }) =>
      attempt('click', { ref: await ref('Next') }),
    );
    await pressAsPerson('#other');
    const before = await inPage('tries');
    await expect.poll(() => inPage('tries')).toBeGreaterThan(before + 2);
    await expect.poll(() => arrived('/kept/orders').map(({ body }) => body)).toEqual(['other=yes']);
    await pressAsPerson('#go');
    await expect.poll(() => arrived('lamp=yes')).not.toEqual([]);
  });
});

test('a run waits for a field that saves itself, so that the save is asked about', async () => {
  const html = `<input aria-label="Title" oninput="setTimeout(() => fetch('/waited', { method: 'PUT', body: this.value }), 1500)">`;
  const { on, session, cards } = await rig.open(html, CAREFUL);
  await on('Title', 'type', { text: 'New title' });
  await session.awaitAutosave();
  await expect.poll(() => arrived('/waited')).toHaveLength(1);
  expect(cards.map(titleOf)).toEqual(['Title: (empty) → New title']);
});
