import { describe, expect, test } from 'vitest';
import { refIn, useBrowser } from '../rig/tools.ts';

const rig = useBrowser();

const CHORES = ['Oil the hinge', 'Sweep the yard', 'Paint the gate', 'Mend the fence'];

/** A list that is drawn afresh, reuses its rows as a keyless framework does, or reloads after each change. */
const list = (how: 'redraws' | 'reuses' | 'reloads', chores = CHORES): string => `
  <h1>Chores</h1><div class="list" id="list"></div>
  <script>
    const all = ${JSON.stringify(chores)};
    const key = location.pathname;
    window.closedChores = JSON.parse(sessionStorage[key] ?? '[]');
    const open = () => [...all.keys()].filter((at) => !closedChores.includes(at));
    function draw() {
      if (${how !== 'reuses'}) list.innerHTML = '';
      while (list.children.length > open().length) list.lastChild.remove();
      open().forEach((at, place) => {
        if (!list.children[place])
          list.insertAdjacentHTML('beforeend', '<div class="chore"><i></i> <span></span> <button>Close</button></div>');
        const row = list.children[place];
        row.children[0].textContent = place + 1;
        row.children[1].textContent = all[at];
        row.children[2].onclick = () => {
          sessionStorage[key] = JSON.stringify(closedChores = [...closedChores, at]);
          ${how === 'reloads' ? 'location.reload()' : 'draw()'};
        };
      });
    }
    draw();
  </script>`;

const DIALOG = `
  <table><tr><th>Project<th>Email<th>Total<th></tr>
    <tr><td>Acme<td>ines.varga@mailbox.example<td>12<td><button onclick="ask('Acme')">Delete</button></tr>
    <tr><td>Bolt<td>omar.reyes@mailbox.example<td>30<td><button onclick="ask('Bolt')">Delete</button></tr>
  </table>
  <label><input type="checkbox" checked> Notify</label>
  <dialog id="box"><label>Reason <input id="reason"></label>
    <button onclick="window.saved = who + ':' + reason.value; box.close()">Delete</button></dialog>
  <script>function ask(name) { who = name; setTimeout(() => box.showModal(), 700); }</script>`;

describe('targets', () => {
  test('name what is not there yet, and prefer the dialog that blocks the page', async () => {
    const { call, page } = await rig.open(DIALOG);
    await call('click', { target: { role: 'button', name: 'Delete', near: 'Bolt' } });
    await call('type', { target: { label: 'Reason' }, text: 'Moved' });
    await call('click', { target: { text: 'Delete' } });
    expect(await page('saved')).toBe('Bolt:Moved');
  });

  test('list several matches, and match a masked value only by its placeholder', async () => {
    const { attempt, page } = await rig.open(DIALOG);
    const several = await attempt('click', { target: { name: 'Delete' } });
    expect(several.text).toMatch(/^2 elements match.*\n\[e\d+\].*Acme.*\n\[e\d+\].*Bolt/);
    const near = (words: string) => attempt('click', { target: { name: 'Delete', near: words } });
    const right = await near('ines.varga@mailbox.example');
    expect(right.fault).toBe('failed');
    expect((await near('nobody@mailbox.example')).text).toBe(right.text);
    expect((await attempt('click', { target: { css: 'button' } })).fault).toBe('bad-input');
    await near('[EMAIL_2]');
    expect(await page('who')).toBe('Bolt');
  });
});

describe.each(['redraws', 'reuses', 'reloads'] as const)('in a list that %s', (how) => {
  test('each item keeps its ref, and the ref of one that has gone hits no other', async () => {
    const { call, attempt, page } = await rig.open(list(how));
    const refs = (await call('snapshot')).match(/\be\d+/g)!;
    const code = `await each(${JSON.stringify([refs[0], refs[2], refs[1]])}, (ref) => click({ ref }))`;
    expect(await call('batch', { code })).toContain('3 of 3 items done.');
    for (const ref of refs.slice(0, 3))
      expect((await attempt('click', { ref })).detail).toBe('stale-ref');
    expect(refIn(await call('snapshot'), 'Close')).toBe(refs[3]);
    await call('click', { ref: refs[3] });
    expect(await page('closedChores')).toEqual([0, 2, 1, 3]);
  });

  test('of two items that read alike, neither stands in for the other', async () => {
    const { call, attempt, page } = await rig.open(list(how, ['Dust', 'Dust', 'Mop']));
    const [first] = (await call('snapshot')).match(/\be\d+/g)!;
    await call('click', { ref: first });
    expect((await attempt('click', { ref: first })).detail).toBe('stale-ref');
    expect(await page('closedChores')).toEqual([0]);
  });
});

test('an entry in a group, or the button of a question, does not pass its ref to the next', async () => {
  const { attempt, ref, page } = await rig.open(
    `<div class="group"><h3>Today</h3><div class="entry" id="top1" onclick="hit = 1">Dust</div><div class="entry" onclick="hit = 1">Mop</div></div>
    <div class="group"><h3>Later</h3><div class="entry" onclick="hit = 1">Paint</div></div>
    <div id="box" style="position: fixed; bottom: 0">Drop Dust? <button>Yes</button></div>`,
  );
  const refs = [await ref('"Dust"'), await ref('Yes')];
  await page(
    `top1.innerText = 'Sweep'; box.innerHTML = 'Drop Mop? <button onclick="hit = 1">Yes</button>'`,
  );
  for (const each of refs) expect((await attempt('click', { ref: each })).detail).toBe('stale-ref');
  expect(await page('window.hit')).toBeUndefined();
});

test('rows that change together keep their refs, unless the whole list has turned its page', async () => {
  const { attempt, call, page } = await rig.open(
    `<table id="sheet"></table><script>const draw = (...states) => (sheet.innerHTML = ${JSON.stringify(CHORES)}.map((chore, at) =>
      '<tr><td>' + chore + '<td>' + states[at] + '<td><button onclick="hit = ' + at + '">Open</button>').join(''));
    draw('due', 'due', 'due', 'due')</script>`,
  );
  const [, ref] = (await call('snapshot')).match(/\be\d+/g)!;
  await page(`draw('due', 'late', 'late', 'due')`);
  await call('click', { ref });
  expect(await page('hit')).toBe(1);
  await page(`draw('next week', 'next week', 'next week', 'next week')`);
  expect((await attempt('click', { ref })).detail).toBe('stale-ref');
});

test('a row that gets another item while its card is up is not clicked', async () => {
  let whileAsked = async (): Promise<unknown> => undefined;
  const answer = async () => (await whileAsked(), { decision: 'approve' as const });
  const { attempt, ref, page } = await rig.open(list('reuses'), { mode: 'ask-every-step', answer });
  const first = await ref('Close');
  whileAsked = () => page('closedChores = [0]; draw()');
  expect((await attempt('click', { ref: first })).fault).toBe('failed');
  expect(await page('closedChores')).toEqual([0]);
});

describe('batch', () => {
  test('reads the page as masked data, and has nothing but the tools', async () => {
    const { call } = await rig.open(DIALOG);
    const code = `return [await rows({}), await elements({ role: 'checkbox' }),
      (await elements({ name: 'Delete', near: 'Acme' }))[0].row,
      [typeof document, typeof fetch, typeof process, typeof require, typeof performance, typeof batch].join()]`;
    expect(JSON.parse(await call('batch', { code }))).toEqual([
      [
        { Project: 'Acme', Email: '[EMAIL_1]', Total: '12', 'column 4': 'Delete' },
        { Project: 'Bolt', Email: '[EMAIL_2]', Total: '30', 'column 4': 'Delete' },
      ],
      [expect.objectContaining({ role: 'checkbox', name: 'Notify', checked: true })],
      'Acme [EMAIL_1] 12 Delete',
      Array(6).fill('undefined').join(),
    ]);
  });

  test('says where it failed and what was done, and starts no step after that', async () => {
    const { attempt, page, steps } = await rig.open(list('redraws'));
    const code = `await click({ target: { name: 'Close', near: 'Paint' } });
      await Promise.all([click({ ref: 'e999' }), click({ target: { name: 'Close', nth: 1 } })]);`;
    const { text, fault } = await attempt('batch', { code });
    expect(fault).toBe('failed');
    expect(text).toMatch(/Line 2: There is no element e999[^]*Steps:\nClicked “Close”/);
    expect(await page('closedChores')).toEqual([2]);
    const ended = steps.filter(({ outcome }) => outcome).map(({ tool }) => tool);
    expect(ended).toEqual(['navigate', 'click', 'click', 'batch']);
  });

  test('says which items were done when one of them fails', async () => {
    const { attempt, page } = await rig.open(list('reuses'));
    const code = `await each(await elements({ name: 'Close' }), async (item, index) => {
      if (index === 2) throw new Error('No.');
      await click({ ref: item });
    })`;
    const { text } = await attempt('batch', { code });
    expect(text).toMatch(/2 of 4 items done.\nNot finished.*Paint.*Mend/);
    expect(await page('closedChores')).toEqual([0, 1]);
  });

  test.each([
    ['changes each item', 'await click({ ref })', undefined],
    ['changes only some', 'if (at === 0) await click({ ref })', 'possible'],
    [
      'tries a confirmation that does not come',
      'await click({ ref }); await dialog({ accept: true }).catch(() => {})',
      'possible',
    ],
    ['loses an item’s ref', `await click({ ref: at ? 'e999' : ref }).catch(() => {})`, 'certain'],
    [
      'has a change rejected',
      `await click(at ? { target: { name: 'Break' } } : { ref })`,
      'certain',
    ],
  ])('that %s says how far it fell short', async (_, work, shortfall) => {
    rig.site.routes['/keep'] = 'Kept';
    const row = (name: string): string =>
      `<li>${name} <button onclick="fetch('/keep', { method: 'POST', body: '${name}' })">Keep</button>`;
    const { attempt } = await rig.open(
      `<ul>${row('Oil')}${row('Sweep')}</ul><button onclick="fetch('/missing', { method: 'POST' })">Break</button>`,
    );
    const code = `const targets = ['Oil', 'Sweep'].map((near) => ({ name: 'Keep', near }));
      await each(targets, async (ref, at) => { ${work} })`;
    const result = await attempt('batch', { code });
    expect([result.fault, result.shortfall]).toEqual([undefined, shortfall]);
  });

  test.each([
    ['return (', /SyntaxError/],
    ['const f = () => f(); f()', /stack overflow/],
    ['const all = []; for (;;) try { all.push("x".repeat(1e6) + all.length) } catch {}', /64 MB/],
    ['await new Promise(() => {})', /never comes/],
    ['return Date.now()', /no clock/],
    ['return new (new Date(0).constructor)()', /no clock/],
    ['for (;;) await find({ text: "x".repeat(40000) })', /60,000 characters/],
  ])('ends %s with its cause', async (code, cause) => {
    const { attempt } = await rig.open('<p>Hello');
    const { text, fault } = await attempt('batch', { code });
    expect([fault, text]).toEqual(['failed', expect.stringMatching(cause)]);
  });

  test('is ended by Stop, even in an endless loop', async () => {
    const { session, call } = await rig.open('<p>Hello');
    const stopped = await session.call('batch', { code: 'for (;;);' }, AbortSignal.timeout(500));
    expect(stopped.fault).toBe('stopped');
    expect(await call('batch', { code: 'return 1 + 1' })).toBe('2');
  });
});

test('a target that is redrawn as it is scrolled to is found again, and pressed once', async () => {
  const { call, page } = await rig.open(
    `<div style="height:3000px"></div><p id="box"><button onclick="presses++">Far away</button></p>
    <script>var presses = 0; addEventListener('scroll', () => (box.innerHTML += ''), { once: true })</script>`,
  );
  await call('click', { target: { name: 'Far away' } });
  expect(await page('presses')).toBe(1);
});

test('a batch that drops its results still masks what a page that it passed has labelled', async () => {
  rig.site.routes['/labelled'] = '<p>Password: tulip-Gravel-4471</p>';
  rig.site.routes['/bare'] = '<p>You chose tulip-Gravel-4471 today.</p>';
  const { call } = await rig.open('<p>Start');
  const [labelled, bare] = [rig.site.url('/labelled'), rig.site.url('/bare')];
  await call('batch', { code: `await navigate('${labelled}'); await navigate('${bare}')` });
  expect(await call('snapshot')).toContain('You chose [PASSWORD_1] today.');
});

test('a step whose result the code reads tells what changed', async () => {
  const { call } = await rig.open(
    `<button onclick="this.after('Added ' + ++n)">Add</button><script>n = 0</script>`,
  );
  const code = `await click({ target: { name: 'Add' } }); return await click({ target: { name: 'Add' } })`;
  expect(await call('batch', { code })).toMatch(/New or changed:\n.*Added 2/);
});
