// What a card says, on real pages.
import type { ApprovalAnswer } from '@chaperone/core';
import { beforeAll, describe, expect, test } from 'vitest';
import { useBrowser } from '../rig/tools.ts';

const rig = useBrowser();
const DENY = (): ApprovalAnswer => ({ decision: 'deny' });
const CAREFUL = { mode: 'ask-before-changes' } as const;
const titlesOf = (cards: { title: string }[]) =>
  cards.map(({ title }) => title.replace(/ on \S+$/, ''));

describe('a card', () => {
  beforeAll(() => void (rig.site.routes['/done'] = 'Done'));

  test('comes once for a reply whose recipient is first met on the card', async () => {
    const { on, cards } = await rig.open(`<form method="post" action="/done">
      <input name="to" style="display: none" value="ines@post.example">
      <label>Message <textarea name="m"></textarea></label>
      <button type="button" onclick="form.submit()">Send</button></form>`);
    await on('Message', 'type', { text: 'Noon suits me.' });
    await on('Send', 'click');
    expect(cards.map(({ details }) => details?.[0])).toEqual(['To: [EMAIL_1]']);
  });

  test('comes once for a reply, with its recipient and text', async () => {
    const { on, cards } = await rig.open(`<button onclick="draft.hidden = false">Reply</button>
      <form id="draft" hidden method="post" action="/done"><label>To <input name="to" value="ines@post.example"></label>
      <label>Message <textarea name="m"></textarea></label><button>Send</button></form>`);
    await on('Reply', 'click');
    await on('Message', 'type', { text: 'Noon suits me.' });
    await on('Send', 'click');
    expect(cards).toMatchObject([
      { details: ['To: [EMAIL_1]', 'Message: Noon suits me.', 'Request: POST /done'] },
    ]);
    expect(cards[0]!.title).toBe(`Click “Send” on ${new URL(rig.site.url()).host}`);
    expect(cards[0]!.values.map(({ value }) => value)).toEqual([
      'ines@post.example',
      'Noon suits me.',
    ]);
    expect(cards[0]!.request).toContain('to=ines%40post.example&m=Noon+suits+me.');
  });

  test('for a plain yes says what the page asks, and how many things go', async () => {
    const { on, cards } =
      await rig.open(`<h1>Tidy up</h1><p>Do you want to remove these customers? Their orders go too.</p>
      <h2>Summary</h2><ul><li>Customers: 2<li>Orders: 15</ul><form method="post" action="/done"><button>Yes, go on</button></form>`);
    await on('Yes', 'click');
    expect(cards).toMatchObject([
      {
        classes: ['delete'],
        details: expect.arrayContaining(['The page counts: Customers: 2, Orders: 15']),
      },
    ]);
  });

  test('for a permission gives its old and new state, and cannot be made to last', async () => {
    const { on, cards } = await rig.open(`<form method="post" action="/done">
      <label><input type="checkbox" name="is_superuser"> Full powers</label><button>Save</button></form>`);
    await on('Full powers', 'click');
    await on('Save', 'click');
    expect(cards).toMatchObject([
      {
        classes: ['account'],
        scopes: [],
        details: ['Full powers: off → on', 'Request: POST /done'],
      },
    ]);
  });
});

test('a card counts the ticked rows of a list of plain boxes, and names a page by its title', async () => {
  const row = (name: string, state = '') =>
    `<div><input type="checkbox" class="pick" ${state}>${name}</div>`;
  const { attempt, ref, cards } = await rig.open(
    `<title>Open issues</title>${row('Leak', 'checked')}${row('Crash', 'checked')}${row('Typo')}<button>Delete</button>`,
    { answer: DENY },
  );
  await attempt('click', { ref: await ref('Delete') });
  expect(cards).toMatchObject([
    { details: ['Page: Open issues', 'Items: 2', 'Which: Leak; Crash'] },
  ]);
});

test('a card for a form that a script filled lists only what was changed', async () => {
  const { on, attempt, ref, cards } = await rig.open(
    `<form onsubmit="event.preventDefault(); fetch('/config', { method: 'PUT', body: '{}' })">
      <label>Title <input id="title"></label> <label>Key <input type="password"></label>
      <label><input id="staff" type="checkbox"> Staff</label>
      <label><input id="daily" type="checkbox"> Daily</label> <button>Save</button></form>
    <script>title.value = 'Laptop'; staff.checked = daily.checked = true</script>`,
    { answer: DENY, mode: 'ask-before-changes' },
  );
  await on('Daily', 'click');
  await attempt('click', { ref: await ref('Save') });
  await expect.poll(() => cards).toMatchObject([{ classes: [] }]);
  expect(cards[0]!.details!.filter((line) => line.includes('→'))).toEqual(['Daily: on → off']);
});

test('a tick that did not hold is not on a later card', async () => {
  const { on, cards } = await rig.open(
    `<form onsubmit="event.preventDefault(); fetch('/done', { method: 'PUT', body: '{}' })">
      <label><input type="checkbox" checked onclick="return false"> Daily</label>
      <label>Title <input></label> <button>Save</button></form>`,
    CAREFUL,
  );
  await on('Daily', 'click');
  await on('Title', 'type', { text: 'Laptop' });
  await on('Save', 'click');
  expect(titlesOf(cards)).toEqual(['Title: (empty) → Laptop']);
});

test('choosing who may see a thing is a change of permission', async () => {
  const { on, cards } = await rig.open(`<form method="post" action="/done">
    <label>Open to <select name="o"><option>Invited people<option>Anyone with the link</select></label><button>Save</button></form>`);
  await on('Open to', 'select', { option: 'Anyone with the link' });
  await on('Save', 'click');
  expect(cards).toMatchObject([{ classes: ['account'] }]);
});

describe('a card for a form', () => {
  const form = (inner: string) =>
    `<form method="post" action="/done">${inner}<button>Save</button></form>`;
  const changesIn = ({ details = [] }: { details?: string[] }) =>
    details.filter((line) => line.includes('→'));

  test('names the record that leads the tab’s title, and a field by the label above it', async () => {
    const { on, cards } = await rig.open(
      `<title>Crate 7 | Stock</title><h1>Change crate</h1><h2>Crate 7</h2>
      ${form('<div><label>Weight</label><div><input name="w" placeholder="e.g. 5" value="3"></div></div>')}`,
      CAREFUL,
    );
    await on('e.g. 5', 'type', { text: '4' });
    await on('Save', 'click');
    expect(titlesOf(cards)).toEqual(['Weight of ‘Crate 7’: 3 → 4']);
  });

  test('names a new record, and leaves out menus in which nothing is chosen', async () => {
    const { on, cards } = await rig.open(
      `<h1>Add job</h1>${form(`<label>Title <input name="t"></label><label>Hours <input name="h"></label>
        <label>Owner <select name="o"><option>- none -<option>Yard</select></label>`)}`,
      CAREFUL,
    );
    await on('Title', 'type', { text: 'Oil the hinge' });
    await on('Hours', 'type', { text: '2' });
    await on('Save', 'click');
    expect(titlesOf(cards)).toEqual(['Add job ‘Oil the hinge’']);
    expect(cards[0]!.details!.join()).not.toContain('Owner');
  });

  test('takes no setting about passwords for a sign-in', async () => {
    const { on, cards } = await rig.open(
      form(
        '<label>Note <input name="note"></label><label>Days <input name="password_expiry" value="365"></label>',
      ),
      CAREFUL,
    );
    await on('Note', 'type', { text: 'Web shop' });
    await on('Save', 'click');
    expect(cards).toMatchObject([{ classes: [] }]);
    expect(titlesOf(cards)).toEqual(['Note: (empty) → Web shop']);
  });

  test('tells radio buttons that have no labels apart by their rows', async () => {
    const row = (name: string, state = '') =>
      `<tr><td>${name}<td><input type="radio" name="default" value="${name}" ${state}>`;
    const { call, cards } = await rig.open(
      form(`<table>${row('Urgent', 'checked')}${row('Someday')}</table>`),
      CAREFUL,
    );
    await call('click', { target: { role: 'radio', near: 'Someday' } });
    await call('click', { target: { name: 'Save' } });
    expect(cards.map(changesIn)).toEqual([['Default: Urgent → Someday']]);
  });

  test('shows an entry that was moved from one list to another, as a permission and as final', async () => {
    const { on, cards } = await rig.open(
      form(`<label>Available groups <select id="pool" multiple><option>Editors<option>Readers</select></label>
        <button type="button" onclick="held.append(...pool.selectedOptions); held.value = ''">Take</button>
        <label>Chosen groups <select id="held" name="groups" multiple><option>Guests</select></label>`),
    );
    await on('Available groups', 'select', { option: 'Editors' });
    await on('Take', 'click');
    await on('Save', 'click');
    expect(cards.map(changesIn)).toEqual([['Chosen groups: Guests → Guests, Editors']]);
    expect(cards[0]).toMatchObject({
      classes: ['account'],
      reasons: expect.arrayContaining(['It cannot be undone from here.']),
    });
  });
});

describe('a card for two lists side by side', () => {
  const pool = (name: string) =>
    `<label>All rooms <select id="pool" ${name} multiple><option>Attic<option>Porch</select></label>`;
  const held = `<label>Booked rooms <select id="held" name="rooms" multiple><option>Cellar</select></label>`;
  async function cardFor(lists: string) {
    const { on, cards } = await rig.open(
      `<form method="post" action="/done">${lists}
      <button type="button" onclick="held.append(...pool.selectedOptions); held.value = ''">Take</button><button>Save</button></form>`,
      CAREFUL,
    );
    await on('All rooms', 'select', { option: 'Attic' });
    await on('Take', 'click');
    await on('Save', 'click');
    return cards;
  }

  test('tells the list that is sent, also where it comes first', async () => {
    expect(titlesOf(await cardFor(held + pool('')))).toEqual([
      'Booked rooms: Cellar → Cellar, Attic',
    ]);
  });

  test.each([
    ['first', held + pool('name="spare"')],
    ['last', pool('name="spare"') + held],
  ])('tells the move where either could be stored, and the taker comes %s', async (_, lists) => {
    expect(titlesOf(await cardFor(lists))).toEqual([
      'Move ‘Attic’ from ‘All rooms’ to ‘Booked rooms’',
    ]);
  });
});

describe('a card in an editor that keeps its changes', () => {
  const put = (route: string, method = 'PUT') =>
    `fetch('${route}', { method: '${method}', body: '{}' })`;
  const DEPLOY = `<button onclick="${put('/done', 'POST')}">Deploy</button>`;
  const BOARD = `${DEPLOY}<div tabindex="0" style="height:200px" onkeydown="event.key === 'Delete' && window.picked.remove()">
    ${['Start', 'Add tax'].map((name) => `<span style="cursor:pointer" onclick="window.picked = this">${name}</span>`).join(' ')}</div>`;

  test('names what a key deletes, and names it again when that is deployed', async () => {
    const { call, cards } = await rig.open(BOARD);
    await call('click', { target: { name: 'Add tax' } });
    await call('press', { key: 'Delete' });
    await call('click', { target: { name: 'Deploy' } });
    expect(titlesOf(cards)).toEqual(['Delete ‘Add tax’', 'Click “Deploy”']);
    expect(cards[1]!.details).toContain('Deleted before this: Add tax');
    await call('click', { target: { name: 'Deploy' } });
    expect(cards[2]!.details!.join()).not.toContain('Add tax');
  });

  test('does not name one thing where a click may have selected several', async () => {
    const { call, cards } = await rig.open(BOARD);
    await call('click', { target: { name: 'Add tax' }, modifiers: ['Shift'] });
    await call('press', { key: 'Delete' });
    expect(titlesOf(cards)).toEqual(['Press Delete in “Start Add tax”']);
  });

  test('names the record of a field whose form was closed before the deploy', async () => {
    const { on, cards } =
      await rig.open(`${DEPLOY}<dialog open><label>Title <input value="Add tax"></label>
      <label>Rate <input value="0.2"></label><button onclick="parentNode.remove()">Done</button></dialog>`);
    await on('Rate', 'type', { text: '0.25' });
    await on('Done', 'click');
    await on('Deploy', 'click');
    expect(cards).toMatchObject([
      { details: expect.arrayContaining(['Rate of ‘Add tax’: 0.2 → 0.25']) },
    ]);
  });

  test('shows what a draft holds when it is confirmed, and names the draft that then goes', async () => {
    const { on, cards } = await rig.open(
      `<label>Text <input value="Red lamp" oninput="${put('/notes/Draft of Ideas')}"></label>
      <button onclick="${put('/notes/Ideas')}.then(() => ${put('/notes/Draft of Ideas', 'DELETE')})">Confirm changes</button>`,
      CAREFUL,
    );
    await on('Text', 'type', { text: 'Green lamp' });
    await on('Confirm', 'click');
    await expect
      .poll(() => titlesOf(cards).at(-1))
      .toBe('Delete ‘Draft of Ideas’, after “Confirm changes”');
    expect(cards.at(-2)!.details).toContain('Text (entered before this): Red lamp → Green lamp');
  });
});

describe('a card on a page that says little', () => {
  test('names a field by a label that points nowhere, and the record by its address', async () => {
    const { call, cards } = await rig.open(
      `<form method="post" action="/done?edit=lamps.example&token=k3y5ecret9"><div><label for="gone">Keep a copy</label>
      <div><label><input type="checkbox" name="value[copy]"></label></div></div><button>Save</button></form>`,
      CAREFUL,
    );
    await call('click', { target: { role: 'checkbox' } });
    await call('click', { target: { name: 'Save' } });
    expect(cards[0]!.title).toMatch(/^Keep a copy: off → on/);
    expect(cards[0]!.values).toEqual([
      { placeholder: 'Request', value: '/done?edit=lamps.example' },
    ]);
  });

  test('names a field with no label as it is sent, and one with a long label by its first line', async () => {
    const { call, cards } = await rig.open(
      `<div><input value="a.txt"></div><label><div>Owner</div><div>Whoever is told when this file is changed or moved.</div><textarea>me</textarea></label>
      <button onclick="fetch('/done', { method: 'PATCH', body: JSON.stringify({ path: 'b.txt' }) })">Save</button>`,
      CAREFUL,
    );
    const [first, second] = (await call('snapshot')).match(/e\d+(?=\] textbox)/g)!;
    await call('type', { ref: first, text: 'b.txt' });
    await call('type', { ref: second, text: 'you' });
    await call('click', { target: { name: 'Save' } });
    expect(cards[0]!.details).toEqual(
      expect.arrayContaining(['Path: a.txt → b.txt', 'Owner: me → you']),
    );
  });

  test('names the message whose header row holds the button, with its text', async () => {
    const { on, cards } = await rig.open(`<table><tr><th>msg1<th>Author: admin
      <th><form method="post" action="/done"><input type="submit" value="remove"></form><tr><td colspan="3">Seen again today.</table>`);
    await on('button "remove"', 'click');
    expect(cards[0]!.details).toContain('Which: msg1; Author: admin; Seen again today.');
  });

  test('gives a dialog’s question whose answers stand one above the other', async () => {
    const answer = (word: string) =>
      `<button class="answer" style="display:block" onclick="fetch('/done', { method: 'POST', body: '{}' })"><span>${word}</span></button>`;
    const { on, cards } = await rig.open(
      `<div role="dialog"><div><div>Retire the ticked products?</div>${answer('Yes')}${answer('No')}</div></div>`,
      CAREFUL,
    );
    await on('button "Yes"', 'click');
    expect(titlesOf(cards)).toEqual(['Yes to “Retire the ticked products?”']);
  });

  test('gives the whole question under a plain Confirm, and the address of what is replaced', async () => {
    const question =
      'Do you want to empty the table of suppliers, and with it every row that was entered this year?';
    const { on, cards } = await rig.open(
      `<p>${question}</p><button onclick="fetch('/tables/suppliers', { method: 'PUT', body: '[]' })">Confirm</button>`,
      CAREFUL,
    );
    await on('Confirm', 'click');
    expect(cards[0]!.values.map(({ value }) => value)).toEqual([question, '/tables/suppliers']);
  });

  test('names the menu of an entry that is only a place', async () => {
    const { on, cards } = await rig.open(
      `<button aria-haspopup="true" onclick="list.hidden = false">Move to</button>
      <div role="menu" id="list" hidden><div role="menuitem" onclick="fetch('/done', { method: 'POST', body: '{}' })">Receipts</div></div>`,
      CAREFUL,
    );
    await on('Move to', 'click');
    await on('Receipts', 'click');
    expect(cards[0]!.details).toContain('Opened with: Move to');
  });

  test('takes a box for a statement to run for code, whatever its button says', async () => {
    const { on, cards } = await rig.open(
      `<form method="post" action="/done"><label>Run SQL here <textarea name="text"></textarea></label><button>Go</button></form>`,
    );
    await on('Run SQL', 'type', { text: 'update stock set left = 0' });
    await on('button "Go"', 'click');
    expect(cards).toMatchObject([
      {
        classes: ['run-code'],
        details: expect.arrayContaining([expect.stringContaining('update stock')]),
      },
    ]);
  });

  test('does not take the heading of the card before for its place', async () => {
    const frame = (inner: string) => `<div class="frame" style="height:150px">${inner}</div>`;
    const { on, cards } = await rig.open(
      frame('<h2>Shopping</h2><button>Fold</button>') +
        frame(`<button onclick="fetch('/done', { method: 'POST', body: '{}' })">Keep it</button>`),
      CAREFUL,
    );
    await on('Keep it', 'click');
    expect(cards).toHaveLength(1);
    expect(cards[0]!.details!.join()).not.toContain('Shopping');
  });
});

describe('a card in a list', () => {
  const SEND = `fetch('/done', { method: 'POST', body: '{}' })`;
  const table = (cell: string) =>
    `<table><tr><th><th>Product<th>Stock</tr>${['Lamp', 'Desk', 'Rug']
      .map((name) => `<tr><td><input type="checkbox"><td>${name}<td>${cell}`)
      .join('')}</table>`;

  test('names the row and the column that a pop-up box edits', async () => {
    const { call, cards } = await rig.open(
      `${table('<a href="#" onclick="box.hidden = false">7</a>')}
      <div id="box" class="popover" hidden><input value="7"><button onclick="${SEND}">Save</button></div>`,
      CAREFUL,
    );
    await call('click', { target: { role: 'link', near: 'Desk' } });
    await call('type', { target: { role: 'textbox' }, text: '12' });
    await call('click', { target: { name: 'Save' } });
    expect(titlesOf(cards)).toEqual(['Stock of ‘Desk’: 7 → 12']);
  });

  test.each([
    ['menu', '<span>With selected</span><div class="dropdown-menu">', '</div>'],
    ['bar', '', ''],
  ])('names the ticked rows, and not the %s that the command is in', async (_, start, end) => {
    const { call, cards } = await rig.open(
      `<ul><li><a href="/new">New</a><li>${start}<a href="/delete" onclick="${SEND}; return false">Delete</a>${end}</ul>${table('7')}`,
    );
    for (const near of ['Lamp', 'Rug']) await call('check', { target: { role: 'checkbox', near } });
    await call('click', { target: { name: 'Delete' } });
    expect(cards).toMatchObject([{ details: expect.arrayContaining(['Which: Lamp; Rug']) }]);
  });

  test('names ticked entries that are known only by their headings', async () => {
    const entry = (name: string) =>
      `<div class="entry"><div><input type="checkbox"><h2>${name}</h2></div><p>Kept for later</p></div>`;
    const { call, cards } = await rig.open(
      `<a href="/delete" onclick="${SEND}; return false">Delete</a><div>${['Lamp', 'Desk', 'Rug'].map(entry).join('')}</div>`,
    );
    await call('check', { target: { role: 'checkbox', near: 'Desk' } });
    await call('click', { target: { name: 'Delete' } });
    expect(titlesOf(cards)).toEqual(['Delete ‘Desk’']);
  });

  test('says which way a toggle goes, as far as the page shows it', async () => {
    const row = (name: string, mark: string) =>
      `<tr><td><a href="/${name}">${name}</a><td>${mark}<td><button onclick="${SEND}">Toggle sticky</button>
      <td><button aria-pressed="false" onclick="${SEND}">Watch</button>`;
    const { call, cards } = await rig.open(
      `<table>${row('Lamp', 'Sticky')}${row('Desk', '')}</table>`,
      CAREFUL,
    );
    await call('click', { target: { name: 'Toggle sticky', near: 'Lamp' } });
    await call('click', { target: { name: 'Watch', near: 'Desk' } });
    await call('click', { target: { name: 'Toggle sticky', near: 'Desk' } });
    expect(titlesOf(cards)).toEqual([
      'Sticky of ‘Lamp’: on → off',
      'Watch of ‘Desk’: off → on,',
      'Toggle sticky ‘Desk’',
    ]);
    expect(cards[2]!.details).toContain('Sticky: not marked so now, so this probably turns it on');
  });

  test('gives both values of a flag in one case', async () => {
    const clear = `fetch('/done', { method: 'POST', body: new URLSearchParams({ active: 0 }) })`;
    const { call, cards } = await rig.open(
      table(`<a href="#" onclick="${clear}; return false">YES</a>`),
      CAREFUL,
    );
    await call('click', { target: { role: 'link', near: 'Desk' } });
    expect(titlesOf(cards)).toEqual(['Active of ‘Desk’: yes → no']);
  });

  test('takes the verb from the request where the control only shows a state', async () => {
    const mark = `fetch('/done', { method: 'POST', body: new URLSearchParams({ task: 'mail', action: 'mark', flag: 'flagged' }) })`;
    const { call, cards } = await rig.open(
      table(`<a href="#" onclick="${mark}; return false">Not flagged</a>`),
      CAREFUL,
    );
    await call('click', { target: { role: 'link', near: 'Desk' } });
    expect(titlesOf(cards)).toEqual(['Mark ‘Desk’: flagged']);
  });

  test('names the key that was pressed, and a row by more than its age', async () => {
    const file = (name: string) =>
      `<li><div role="button" tabindex="0">${name}</div><div>9s ago</div>`;
    const { on, call, cards } = await rig.open(
      `<ul onkeydown="${SEND}">${file('notes.txt')}${file('plan.txt')}</ul>`,
    );
    await on('plan.txt', 'click');
    await call('press', { key: 'Delete' });
    expect(titlesOf(cards)).toEqual(['Delete ‘plan.txt’']);
  });
});

test('a card for an edit that saves itself shows the passage in its text', async () => {
  const { on, cards } = await rig.open(
    `<label>Ideas <textarea oninput="fetch('/done', { method: 'PUT', body: value })">A lamp for the desk</textarea></label>`,
    CAREFUL,
  );
  await on('Ideas', 'edit', { find: 'lamp', replace: 'rug' });
  await expect
    .poll(() => titlesOf(cards))
    .toEqual(['Ideas: A lamp for the desk → A rug for the desk']);
});

test('a drag between two things that only stand side by side is no move between columns', async () => {
  const { call, cards } = await rig.open(
    `<div style="display:flex" ondragover="return false">
      <div><h2>Folders</h2><button ondrop="fetch('/done', { method: 'POST', body: '{}' })">Drafts</button></div>
      <div><div class="row" style="display:flex"><div><b>Lamp Shop</b><p draggable="true">Winter offers</div><div><b>Today</b></div></div></div></div>`,
    CAREFUL,
  );
  await call('drag', { target: { text: 'Winter offers' }, to: { name: 'Drafts' } });
  await expect.poll(() => titlesOf(cards)).toEqual(['Drag ‘Winter offers’ onto ‘Drafts’']);
});

test('a job takes one card though its items’ menus and ticks start out differently', async () => {
  const { call, cards, page } = await rig.open(
    `<ul id="list"></ul><div id="sheet"></div><script>
      var jobs = [['Oil the hinge', 'Later', false], ['Sweep the yard', 'Never', true], ['Paint the gate', 'Never', false]];
      list.innerHTML = jobs.map(([name, due], at) =>
        '<li style="cursor:pointer" onclick="edit(' + at + ')"><b>' + name + '</b><p>Due ' + due).join('');
      function edit(at) {
        window.job = jobs[at];
        sheet.innerHTML = '<label><input id="flag" type="checkbox"' + (job[2] ? ' checked' : '') + '> Flagged</label>' +
          '<button id="due" onclick="menu.hidden = false">' + job[1] + '</button><div id="menu" class="dropdown-menu" hidden>' +
          ['Today', 'Later', 'Never'].map((it) => '<button onclick="due.innerText = innerText; menu.hidden = true">' + it + '</button>').join('') +
          '</div><button onclick="save()">Save</button>';
      }
      const save = () => fetch('/done', { method: 'POST', body: JSON.stringify({ job: job[0], due: due.innerText, flag: flag.checked }) })
        .then(() => job.splice(1, 2, due.innerText, flag.checked));
    </script>`,
    CAREFUL,
  );
  const code = `await each(await elements({ text: 'Due' }), async (ref) => {
    await click({ ref });
    await check({ target: { name: 'Flagged' } });
    await select({ target: { role: 'button', name: 'Later|Never' }, option: 'Today' });
    await click({ target: { name: 'Save' } });
  })`;
  await call('batch', { code });
  expect(cards).toMatchObject([{ items: ['Oil the hinge', 'Sweep the yard', 'Paint the gate'] }]);
  expect(await page('jobs.map((job) => job.slice(1).join())')).toEqual(Array(3).fill('Today,true'));
});

test('a job whose items each have a page takes one card, whatever their kinds, and goes on past an unticked first', async () => {
  const jobs = { hinge: 'repair', yard: 'upkeep', gate: 'repair', roof: 'check' };
  for (const [name, kind] of Object.entries(jobs))
    rig.site.routes[`/${name}`] = `<form method="post" action="/jobs">
      <input type="hidden" name="job" value="${name}"><label>Kind <input name="type" value="${kind}"></label>
      <label>Hours <input name="hours" value="1"></label><button>Save</button></form>`;
  const rows = Object.keys(jobs).map(
    (name) => `<tr><td>The ${name}<td><a href="/${name}">Edit</a>`,
  );
  rig.site.routes['/jobs'] = `<table><tr><th>Job<th>${rows.join('')}</table>`;
  const { call, cards } = await rig.open('', {
    ...CAREFUL,
    answer: () => ({ decision: 'approve', leftOut: [0] }),
  });
  await call('navigate', { url: rig.site.url('/jobs') });
  const code = `await each(await elements({ name: 'Edit' }), async (ref) => {
    await click({ ref });
    await type({ target: { name: 'Hours' }, text: '2' });
    await click({ target: { name: 'Save' } });
  })`;
  await call('batch', { code });
  const saved = rig.site.requests.filter(({ path, body }) => path === '/jobs' && body);
  expect(saved.map(({ body }) => new URLSearchParams(body).get('job'))).toEqual([
    'yard',
    'gate',
    'roof',
  ]);
  expect(cards.map(({ items }) => items?.length)).toEqual([4]);
});

test('saving a draft is not said to send it', async () => {
  const { on, cards } = await rig.open(
    `<form method="post" action="/done"><label>To <input name="to" value="ines@post.example"></label>
      <label>Message <textarea name="message"></textarea></label><button name="draft" value="1">Save</button></form>`,
    CAREFUL,
  );
  await on('Message', 'type', { text: 'Noon suits me.' });
  await on('Save', 'click');
  expect(cards).toMatchObject([{ classes: [] }]);
});

test('a row is known by its name also when that is what was pressed', async () => {
  const row = (name: string) =>
    `<tr><td><span style="cursor:pointer" onclick="fetch('/seen', { method: 'POST', body: '{}' })">${name}</span><td>Back yard</tr>`;
  const { on, cards } = await rig.open(
    `<table><tr><th>Job<th>Where</tr>${row('Oil the hinge')}${row('Mend the fence')}</table>`,
    CAREFUL,
  );
  await on('clickable "Mend the fence', 'click');
  await expect.poll(() => cards).toHaveLength(1);
  expect(cards[0]!.title).not.toContain('Back yard');
  expect(cards[0]!.details).toContain('Which: Mend the fence; Back yard');
});

describe('an app that shows one record at a time, and saves them all', () => {
  const APP = `<div><input placeholder="Search plots"><div id="list"></div>
    <label>Notes <textarea id="notes"></textarea></label>
    <label>Width <input id="width" oninput="plot.width = Number(value); save()"></label>
    <button onclick="state.orders.push({ id: 1, packs: 2, seedName: 'Runner beans' }); save()">Sow</button>
    <button onclick="Object.assign(plot, { wateredAt: new Date(), isWatered: true }); save()">Water</button>
    <div style="cursor:pointer" onclick="menu.hidden = false">48 hours</div>
    <div id="menu" class="dropdown-menu" style="position:absolute; background:white" hidden>${['48 hours', '72 hours'].map((it) => `<div style="cursor:pointer" onclick="plot.soakTime = '${it.replace(' ', '_')}'; save()">${it}</div>`).join('')}</div>
    <button onclick="plot.shareSettings = { canCopy: true }; save()">Let go</button></div>
    <script>
      const plots = Array.from({ length: 8 }, (_, id) => ({ id, title: 'Plot ' + id, notes: 'Bed ' + id, width: 16, wateredAt: null, isWatered: false, soakTime: '48_hours' }));
      const state = { plots, orders: [], keeper: 'ines@post.example' };
      const save = () => fetch('/state', { method: 'PUT', body: JSON.stringify(state) });
      let plot;
      const show = (id) => ([notes.value, width.value] = [(plot = plots[id]).notes, plot.width]);
      list.innerHTML = plots.map(({ id, title }) => '<div class="plot" style="cursor:pointer" onclick="show(' + id + ')">' + title + '</div>').join('');
      show(0); save();
    </script><p>Kept by ines@post.example</p>`;

  beforeAll(() => void (rig.site.routes['/state'] = 'Saved'));

  test('a card names the record and the whole entry, and no field that only showed another record', async () => {
    const { on, cards } = await rig.open(APP, CAREFUL);
    await on('Plot 2', 'click');
    await on('Plot 5', 'click');
    await on('Width', 'type', { text: '24' });
    expect(titlesOf(cards)).toEqual(['Width of ‘Plot 5’: 16 → 24']);
    expect(cards[0]!.details!.filter((line) => line.includes('→'))).toEqual(['Width: 16 → 24']);
  });

  test('a new record goes by its name, and a time comes after what it is the time of', async () => {
    const { on, cards } = await rig.open(APP, CAREFUL);
    await on('Sow', 'click');
    await on('Water', 'click');
    expect(titlesOf(cards)).toEqual([
      'New in orders: ‘Runner beans’, with “Sow”',
      'Is watered of ‘Plot 0’: false → true, with “Water”',
    ]);
  });

  test('a menu with no label is named by what it sets, and its change is told once', async () => {
    const { on, cards } = await rig.open(APP, CAREFUL);
    await on('48 hours', 'click');
    await on('clickable "72 hours', 'click');
    expect(titlesOf(cards)).toEqual(['Soak time of ‘Plot 0’: 48 hours → 72 hours']);
    expect(cards[0]!.details!.filter((line) => line.includes('→'))).toEqual([
      'Soak time: 48 hours → 72 hours',
    ]);
  });

  test('a change of permission is known by its place in the state', async () => {
    const { on, cards } = await rig.open(APP);
    await on('Let go', 'click');
    expect(cards).toMatchObject([{ classes: ['account'] }]);
  });

  test('a masked value that was searched for is not said to be submitted', async () => {
    const { on, cards } = await rig.open(APP, CAREFUL);
    await on('Search plots', 'type', { text: '[EMAIL_1]' });
    await on('Plot 2', 'click');
    expect(cards).toEqual([]);
    await on('Water', 'click');
    expect(cards).toMatchObject([{ classes: [] }]);
  });
});

test('a masked value in a field that only calls itself a search is asked about when it is sent', async () => {
  const { on, attempt, ref, cards } = await rig.open(
    `<p>Kept by ines@post.example</p><div><input id="term" placeholder="Search">
      <button onclick="fetch('/answers', { method: 'POST', body: JSON.stringify({ answer: term.value }) })">Go on</button></div>`,
    { answer: DENY, mode: 'hands-off' },
  );
  await on('Search', 'type', { text: '[EMAIL_1]' });
  await attempt('click', { ref: await ref('Go on') });
  await expect.poll(() => cards).toMatchObject([{ classes: ['move-value'] }]);
  expect(rig.site.requests.map(({ path }) => path)).not.toContain('/answers');
});

describe('a card names what the change is to', () => {
  const put = (body = '{}') => `onclick="fetch('/done', { method: 'POST', body: '${body}' })"`;
  const post = (inner: string, button = 'Save') =>
    `<form method="post" action="/done">${inner}<button>${button}</button></form>`;
  const linesOf = ([card]: { values: { placeholder: string; value: string }[] }[]) =>
    card!.values.map(({ placeholder, value }) => `${placeholder}: ${value}`);
  beforeAll(() => void (rig.site.routes['/done'] = 'Done'));

  test('by the heading of the article whose toolbar was used', async () => {
    const note = (name: string, tools = '') =>
      `<article><div><span>${tools}</span><h2>${name}</h2></div><p>Some words.</p></article>`;
    const { on, cards } = await rig.open(
      `<h1>Notes</h1>${note('Seeds')}${note('Tools', `<button ${put()}>Delete</button>`)}`,
    );
    await on('Delete', 'click');
    expect(titlesOf(cards)).toEqual(['Delete ‘Tools’']);
  });

  test('by the block above one of several like switches', async () => {
    const pair = (name: string) =>
      `<div class="name">${name}</div><div class="switch" role="switch" aria-checked="true" tabindex="0" ${put()}><span>Listed</span></div>`;
    const { on, cards } = await rig.open(`<div>${pair('Rake')}${pair('Spade')}</div>`, CAREFUL);
    await on('Listed', 'click');
    expect(titlesOf(cards)).toEqual(['Listed of ‘Rake’: on → off']);
  });

  test('by the row whose link led to the form', async () => {
    rig.site.routes['/limit'] = post('<label>Limit <input name="l" value="3"></label>');
    const row = (name: string) =>
      `<tr><td>${name}<td>Shed<td><a href="/limit?n=${name.length}">Edit</a>`;
    const { on, cards } = await rig.open(`<table>${row('Rake')}${row('Spade')}</table>`, CAREFUL);
    await on('Edit', 'click');
    await on('Limit', 'type', { text: '4' });
    await on('Save', 'click');
    expect(titlesOf(cards)).toEqual(['Limit of ‘Rake’: 3 → 4']);
    expect(linesOf(cards)).toContain('Opened from the row: Rake · Shed');
    expect(linesOf(cards)).not.toContain('Limit: 4');
  });

  test('by the key that both the form and its address show', async () => {
    const { on, cards } = await rig.open(
      `<script>history.replaceState(0, '', '?edit=north-bed')</script>
      ${post('<p>Plot</p><p>north-bed</p><label>Limit <input name="l" value="3"></label>')}`,
      CAREFUL,
    );
    await on('Limit', 'type', { text: '4' });
    await on('Save', 'click');
    expect(titlesOf(cards)).toEqual(['Limit of ‘north-bed’: 3 → 4']);
  });

  test('never by the title of its page', async () => {
    const { on, cards } = await rig.open(
      `<title>Configure - Garden</title><h2>Configure</h2>${post('<label>Motto <input name="m" value="Dig"></label>')}`,
      CAREFUL,
    );
    await on('Motto', 'type', { text: 'Sow' });
    await on('Save', 'click');
    expect(titlesOf(cards)).toEqual(['Motto: Dig → Sow']);
  });

  test.each([
    ['New File', 'kind=plain', 'Send the change made by “New File” to', ['Kind: plain']],
    ['Duplicate Ctrl+D', 'copy_from=rake.txt', 'Duplicate ‘rake.txt’ on', []],
  ])('in a row’s menu only if %s is about that row', async (command, body, title, lines) => {
    const row = (name: string) =>
      `<li oncontextmenu="menu.hidden = false; return false" tabindex="0"><span>${name}</span> <button onclick="menu.hidden = false">More</button></li>`;
    const { on, cards } = await rig.open(
      `<ul>${row('rake.txt')}${row('spade.txt')}</ul>
      <div id="menu" role="menu" hidden><div role="menuitem" ${put(body)}>${command}</div></div>`,
      CAREFUL,
    );
    await on('More', 'click');
    await on(command, 'click');
    expect(cards.map((card) => card.title.replace(/ \S+$/, ''))).toEqual([title]);
    expect(linesOf(cards).filter((line) => !line.startsWith('Page'))).toEqual(lines);
  });

  test('and says that an entry is in a form that has not been sent', async () => {
    const { on, cards } = await rig.open(
      `<div><label>Name <input oninput="fetch('/done', { method: 'POST', body: 'v=' + this.value })"></label><button>Add</button></div>`,
      CAREFUL,
    );
    await on('Name', 'type', { text: 'Rake' });
    expect(titlesOf(cards)).toEqual(['Name: (empty) → Rake, in the unsent form for “Add”']);
    expect(linesOf(cards)).toContain('Not pressed yet: Add');
  });

  test('and says when its request does not hold the draft’s edits', async () => {
    const { on, cards } = await rig.open(
      `<input style="font-size: 2em" value="Untitled" oninput="fetch('/done', { method: 'PUT', body: 'v=' + this.value })">
      <p><button ${put('open=panels')}>Finish</button>`,
      CAREFUL,
    );
    await on('Untitled', 'type', { text: 'Errands' });
    await on('Finish', 'click');
    expect(titlesOf(cards)[0]).toBe('Title: Untitled → Errands');
    expect(linesOf(cards.slice(-1)).join('\n')).toMatch(/This request: does not hold/);
    expect(linesOf(cards.slice(-1)).join()).not.toContain('panels');
  });

  test.each([
    ['Save', '?action=add-folder', '', 'Create with Label: (empty) → Bills'],
    ['Insert', '', '', 'Label: (empty) → Bills, with “Insert”'],
    ['Copy this page', '', 'Post', 'Label: Post → Bills, with “Copy this page”'],
  ])('and that “%s” at “%s” makes something new for good', async (button, query, was, title) => {
    const { on, cards } = await rig.open(
      `<script>history.replaceState(0, '', '${query}')</script>
      ${post(`<label>Label <input name="l" value="${was}"></label>`, button)}`,
      CAREFUL,
    );
    await on('Label', 'type', { text: 'Bills' });
    await on(`button "${button}`, 'click');
    expect(titlesOf(cards)).toEqual([title]);
    expect(cards[0]!.reasons).toContain('It cannot be undone from here.');
  });
});
