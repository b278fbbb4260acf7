// Guesses that should land, and failures that should say enough to go on from.
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../rig/tools.ts';

const rig = useBrowser();

const refIn = (map: string, name: string): string =>
  new RegExp(`\\[(e\\d+)\\] \\w+ "${name}`).exec(map)![1]!;

describe('select', () => {
  test('says that several options fit, and lists only those', async () => {
    const { attempt, page } = await rig.open(`<label>Size <select id="size">
      <option>Small<option>Large box<option>Large bag</select></label>`);
    for (const option of ['Large*', 'Large']) {
      const { text } = await attempt('select', { target: { label: 'Size' }, option });
      expect(text).toMatch(/has 2 options that fit.*: "Large box", "Large bag"\./);
    }
    expect(await page('size.value')).toBe('Small');
  });

  test('puts back what a search box held when nothing is found, and says what there is', async () => {
    const { attempt, page } = await rig.open(`<input id="box" role="combobox" aria-label="Fruit"
      aria-controls="list" value="Pe" oninput="draw()" onfocus="draw()"><div id="list" role="listbox"></div>
      <script>const draw = () => (list.innerHTML = ['Pear', 'Peach', 'Plum'].filter((each) => each.includes(box.value))
        .map((each) => '<div role="option">' + each + '</div>').join(''))</script>`);
    const { text } = await attempt('select', { target: { name: 'Fruit' }, option: 'Quince' });
    expect(text).toMatch(/no such option. It offers: "Pear", "Peach"/);
    expect(await page('box.value')).toBe('Pe');
  });

  test('searches by the first word where the whole label finds nothing', async () => {
    const { call, page } =
      await rig.open(`<input id="box" aria-label="Fruit" oninput="draw()"><div id="list"></div>
      <script>const draw = () => (list.innerHTML = box.value !== 'Pear' ? '' : ['Pear 1 kg', 'Pear 5 kg']
        .map((each) => '<div role="option" onclick="chosen = innerText">' + each + '</div>').join(''))</script>`);
    await call('select', { target: { name: 'Fruit' }, option: 'Pear 5 kg' });
    expect(await page('chosen')).toBe('Pear 5 kg');
  });

  test.each(['Urgent', 'Fragile'])(
    'leaves %s ticked in a picker that a button opens',
    async (option) => {
      const { call, page } = await rig.open(`<button onclick="picker.showModal()">Labels</button>
      <dialog id="picker"><label><input type="checkbox" id="Fragile" checked>Fragile</label>
      <label><input type="checkbox" id="Urgent">Urgent</label></dialog>`);
      expect(await call('select', { target: { name: 'Labels' }, option })).toContain('need saving');
      expect(await page(`${option}.checked && Fragile.checked`)).toBe(true);
    },
  );
});

test.each([
  ['Create*|New*', 'New crate'],
  ['Create label|New*', 'Create label'],
  ['Create*|Make*', 'Create label'],
])('after a click has brought up more, %s presses %s', async (name, button) => {
  const { call, page, session } = await rig.open(`<body onclick="pressed = event.target.innerText">
    <button>Create label</button> <button onclick="more.hidden = false">Crates</button>
    <button id="more" hidden>New crate</button>`);
  await session.look({ wide: true });
  await call('click', { target: { name: 'Crates' } });
  await call('click', { target: { name } });
  expect(await page('pressed')).toBe(button);
});

test('a target that is not found gets the like controls of its own row', async () => {
  const rows = Array.from({ length: 20 }, (_, at) => `<li>Crate ${at} <button>Pin</button>`);
  const { attempt } = await rig.open(`<ul>${rows.join('')}<li>Barrel <button>Unpin</button></ul>`);
  const { text } = await attempt('click', { target: { name: 'Pin', near: 'Barrel' } });
  expect(text).toMatch(/Most like it:\n\[e\d+\] button "Unpin" in "Barrel Unpin"$/);
});

test('a batch tells the failure that ended it once', async () => {
  const { attempt } = await rig.open(
    '<button>Pack</button><button>Ship</button><button>Ship</button>',
  );
  const code = `for (const name of ['Pack', 'Ship']) await click({ target: { name } })`;
  const { text } = await attempt('batch', { code });
  expect(text).toContain('Clicked “Pack”');
  expect(text.match(/2 elements match/g)).toHaveLength(1);
});

test('a table in something clickable keeps its cells, each found by its text and row', async () => {
  const { call, page } =
    await rig.open(`<div style="cursor: pointer" onclick="cell = event.target.id">
    <table><tr><th>Fruit<th>Stock<tr><td>Pear<td id="pear">Low<tr><td>Plum<td id="plum">Low</table></div>`);
  expect(await call('snapshot')).toMatch(/Pear \| Low.*\n.*Plum \| Low/);
  await call('click', { target: { text: 'Low', near: 'Plum' } });
  expect(await page('cell')).toBe('plum');
});

test('a drawn checkbox has its state, and a row that starts with one is no checkbox', async () => {
  const box = (more = ''): string => `<div class="checkbox ${more}"></div>`;
  const { call, page } = await rig.open(`<style>label, .row { display: flex; cursor: pointer }
    .checkbox { width: 14px; height: 14px; border: 1px solid } .checked { background: blue }</style>
    <label onclick="firstChild.classList.toggle('checked')">${box()}<span>Pears</span></label>
    <label onclick="firstChild.classList.toggle('checked')">${box('checked')}<span>Plums</span></label>
    <div class="row">${box()}<span>A letter</span></div>`);
  expect(await call('snapshot')).toMatch(
    /checkbox "Pears" unchecked\n.*checkbox "Plums" checked\n.*clickable "A letter"/,
  );
  for (const name of ['Pears', 'Plums']) await call('check', { target: { name } });
  expect(await page('document.querySelectorAll(".checked").length')).toBe(2);
});

test("a site's menu keeps its refs from page to page, and a toolbar does not", async () => {
  const { call, attempt, page } = await rig.open(`<div id="app"></div><script>
    const way = (name) => '<div><button class="way' + (location.hash === '#' + name ? ' active' : '') +
      '" onclick="location.hash = innerText">' + name + '</button></div>';
    (onhashchange = () => (app.innerHTML = '<nav>' + ['Crates', 'Barrels'].map(way).join('') + '</nav><h1>' + location.hash +
      '</h1><nav><button onclick="erased = true">Erase</button></nav><a href="#Crate-1">Open</a>'))();
    var erased = false; location.hash = 'Crates'</script>`);
  const map = await call('snapshot');
  await call('click', { target: { name: 'Open' } });
  expect((await attempt('click', { ref: refIn(map, 'Erase') })).text).toContain('is stale');
  await call('click', { ref: refIn(map, 'Barrels') });
  expect(await page('location.hash + erased')).toBe('#Barrelsfalse');
});

test('a map that lists all of a box has no line for scrolling it', async () => {
  const { session, call } = await rig.open(
    '<div style="height: 100px; overflow: auto"><button>First</button><p style="height: 300px"></p>Last</div>',
  );
  expect(await call('snapshot')).toContain('scrollable');
  expect((await session.look({ wide: true }))!.pageMap).toMatch(/^.*\n(\(.*\n)?.*"First"\nLast$/);
});

test('elements gives all that a pattern fits, and not only the one that it spells', async () => {
  const { call } = await rig.open(
    '<button>Revoke access</button><button>Revoke</button><button>Keep</button>',
  );
  const code = `return (await elements({ name: 'Revoke*' })).map(({ name }) => name)`;
  expect(await call('batch', { code })).toBe('["Revoke access","Revoke"]');
});

test('a click on a row misses a tag in its middle that has a click of its own', async () => {
  const { call, page } =
    await rig.open(`<div data-action="open" style="display: flex; cursor: pointer">
    <span style="width: 40%">Oil the hinge</span><span data-action="filter" style="width: 20%">Chores</span></div>
    <script>onclick = ({ target }) => (did = target.closest('[data-action]').dataset.action)</script>`);
  await call('click', { target: { name: 'Oil*' } });
  expect(await page('did')).toBe('open');
});

test("a dialog's buttons keep their refs when a choice redraws it, and not for another subject", async () => {
  const { call, attempt, page } = await rig.open(`<style>.pick, .list div { cursor: pointer }
    .list { display: none; position: absolute; background: white } .open + .list { display: block }</style>
    <div id="box" role="dialog"></div><script>
    const draw = (subject, size) => (box.innerHTML = '<h2>' + subject + '</h2><div><div class="pick" onclick="classList.add(\\'open\\')">' + size +
      '</div><div class="list"><div>Small</div><div onclick="draw(\\'Pears\\', innerText)">Large</div></div></div>' +
      '<p><button onclick="saved++">Save</button>');
    var saved = 0; draw('Pears', 'Small')</script>`);
  const ref = refIn(await call('snapshot'), 'Save');
  await call('select', { option: 'Large' });
  await call('click', { ref });
  await page(`draw('Plums', 'Large')`);
  expect((await attempt('click', { ref })).text).toContain('is stale');
  expect(await page('saved')).toBe(1);
});

test('a wide map has one line for a row that one control fills', async () => {
  const row = (name: string): string =>
    `<div class="row"><div style="cursor: pointer">${name}</div><button>Remove</button></div>`;
  const { session, call } = await rig.open(
    `<style>.row { display: flex } .row button { opacity: 0 } .row:hover button { opacity: 1 }</style>${row('Pears')}${row('Plums')}`,
  );
  expect((await call('snapshot')).match(/Pears/g)).toHaveLength(2);
  expect((await session.look({ wide: true }))!.pageMap.match(/Pears/g)).toHaveLength(1);
});

test('a click on a row goes to its title, where that is a link with no address', async () => {
  const { call, page } =
    await rig.open(`<div style="cursor: pointer"><a id="title">Oil the hinge</a> #1</div>
    <script>onclick = ({ target }) => (pressed = target.id)</script>`);
  await call('click', { target: { name: 'Oil*' } });
  expect(await page('pressed')).toBe('title');
});
