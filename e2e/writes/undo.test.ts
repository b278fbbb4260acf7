// Undo on controls that save themselves, and on what it must leave alone. The site's own data is the judge.
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { connectModelWithVault } from '../apps/rig/model.ts';
import { startChromium, type TestChromium } from '../rig/chromium.ts';
import { startSite } from '../rig/site.ts';

let chromium: TestChromium;
beforeAll(async () => void (chromium = await startChromium()));
afterAll(() => chromium.stop());

const FIRST = {
  lane: 'To do',
  digest: 'false',
  size: 'Small',
  colour: 'Red',
  note0: 'Oil it',
  note1: 'Oil it',
  motto: 'Tidy',
  alias: 'Shed',
  sent: '',
};

function pageOf(data: typeof FIRST): string {
  const card = (lane: string) =>
    data.lane === lane ? '<div class="card" draggable="true">Mend the fence</div>' : '';
  const lane = (name: string) =>
    `<div class="lane" style="width:200px;min-height:150px" ondragover="return false" ondrop="this.append(document.querySelector('[draggable]')); save('lane', '${name}')">
      <h2>${name}</h2><div class="card">Card in ${name}</div>${card(name)}</div>`;
  const radio = (size: string) =>
    `<label><input type="radio" name="size" ${data.size === size ? 'checked' : ''} onchange="save('size', '${size}')"> ${size}</label>`;
  const row = (name: string, key: 'note0' | 'note1') =>
    `<li>${name} <button onclick="note.value = data.${key}; editing = '${key}'; box.showModal()">Edit</button>`;
  return `<div style="display:flex">${lane('To do')}${lane('Done')}</div>
    <button role="switch" aria-checked="${data.digest}" onclick="save('digest', ariaChecked = String(ariaChecked !== 'true'))">Weekly digest</button>
    <form>${radio('Small')}${radio('Large')}</form>
    <div role="combobox" id="colour" tabindex="0" aria-label="Colour" aria-expanded="false" aria-controls="list" onclick="list.hidden = false; ariaExpanded = true">${data.colour}</div>
    <div role="listbox" id="list" hidden onclick="hidden = true; colour.ariaExpanded = false; save('colour', colour.textContent = event.target.textContent)"><div role="option">Red</div><div role="option">Green</div></div>
    <ul>${row('Front gate', 'note0')}${row('Back gate', 'note1')}</ul>
    <dialog id="box"><label>Note <input id="note"></label><button onclick="box.close(); save(editing, note.value)">Save</button></dialog>
    <label>Motto <input value="${data.motto}" oninput="clearTimeout(window.timer); window.timer = setTimeout(() => save('motto', value), 800)"></label>
    <h3><a href="#more" onclick="folded.hidden = !folded.hidden">More</a></h3>
    <label id="folded" hidden>Alias <input value="${data.alias}" onchange="save('alias', value)"></label>
    <button onclick="save('sent', 'yes')">Send</button>
    <script>const data = ${JSON.stringify(data)}; let editing;
      const save = (key, value) => fetch('/store', { method: 'POST', body: JSON.stringify({ [key]: (data[key] = value) }) })</script>`;
}

async function openSite() {
  const data = { ...FIRST };
  const site = await startSite({
    '/': (response) => response.writeHead(200, { 'content-type': 'text/html' }).end(pageOf(data)),
    '/store': (response, { body }) => void (Object.assign(data, JSON.parse(body)), response.end()),
  });
  const model = await connectModelWithVault(chromium);
  onTestFinished(async () => {
    await Promise.all([model.close(), site.stop()]);
  });
  await model.open(site.url());
  async function editNote(near: string, text: string) {
    await model.call('click', { target: { name: 'Edit', near } });
    await model.type('textbox "Note"', text);
    await model.click('button "Save"');
  }
  return { data, model, editNote, site };
}

test('puts back a move, a switch, a radio button, a drawn menu and a field in a row’s dialog, once', async () => {
  const { data, model, editNote } = await openSite();
  await model.call('drag', {
    ref: await model.ref('Mend the fence'),
    to: await model.ref(/(column|clickable) "Done/),
  });
  await model.click('Weekly digest');
  await model.click('radio "Large"');
  await model.on('combobox "Colour"', 'select', { option: 'Green' });
  await editNote('Back gate', 'Paint it');
  expect(data).toEqual({
    ...FIRST,
    lane: 'Done',
    digest: 'true',
    size: 'Large',
    colour: 'Green',
    note1: 'Paint it',
  });
  expect(model.person.cards[3]).toContain('Colour: Red → Green');
  const { code, stdout } = await model.undo();
  expect([code, data], stdout).toEqual([0, FIRST]);
  expect(await model.undo()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('no change'),
  });
});

test('leaves what was changed since, and lists what cannot be undone, as its card had said', async () => {
  const { data, model, editNote } = await openSite();
  await editNote('Front gate', 'Paint it');
  await model.click('Weekly digest');
  await model.click('button "Send"');
  data.note0 = 'Replace it';
  expect(model.person.cards.map((card) => card.includes('cannot be undone'))).toEqual([
    false,
    false,
    true,
  ]);
  const { code, stdout } = await model.undo();
  expect([code, data]).toEqual([1, { ...FIRST, note0: 'Replace it', sent: 'yes' }]);
  expect(stdout).toMatch(
    /^Cannot be undone: .*Send.*\nPut back: .*digest.*\nNot put back: .*Front gate.*changed since/,
  );
});

test('a field that saves itself is waited for before its page is left, and is put back', async () => {
  const { data, model, site } = await openSite();
  await model.type('textbox "Motto"', 'Tidy and dry');
  await model.open(site.url('/?again'));
  expect(data.motto).toBe('Tidy and dry');
  const { code, stdout } = await model.undo();
  expect([code, data], stdout).toEqual([0, FIRST]);
});

test('unfolds a section again whose heading had only put its anchor into the address', async () => {
  const { data, model } = await openSite();
  await model.click('link "More"');
  await model.type('textbox "Alias"', 'Barn');
  await expect.poll(() => data.alias).toBe('Barn');
  const { code, stdout } = await model.undo();
  expect([code, data], stdout).toEqual([0, FIRST]);
});

test('puts back the fields of every tab of one form, where each tab has its own anchor', async () => {
  const data = { name: 'Shed', isHeated: false };
  const site = await startSite({
    '/': (response) =>
      response.writeHead(200, { 'content-type': 'text/html' })
        .end(`<form method="post" action="/store">
        <div role="tablist"><a role="tab" href="#general">General</a> <a role="tab" href="#more">More</a></div>
        <label id="general">Alias <input name="name" value="${data.name}"></label>
        <label id="more"><input type="checkbox" name="heated" ${data.isHeated ? 'checked' : ''}> Heated</label>
        <button>Save</button></form>
        <script>(onhashchange = () => (more.hidden = !(general.hidden = location.hash === '#more')))()</script>`),
    '/store': (response, { body }) => {
      const sent = new URLSearchParams(body);
      Object.assign(data, { name: sent.get('name'), isHeated: sent.has('heated') });
      response.writeHead(303, { location: '/' }).end();
    },
  });
  const model = await connectModelWithVault(chromium);
  onTestFinished(async () => {
    await Promise.all([model.close(), site.stop()]);
  });
  await model.open(site.url());
  await model.type('textbox "Alias"', 'Barn');
  await model.click('tab "More"');
  await model.click('checkbox "Heated"');
  await model.click('button "Save"');
  expect(data).toEqual({ name: 'Barn', isHeated: true });
  const { code, stdout } = await model.undo();
  expect([code, data], stdout).toEqual([0, { name: 'Shed', isHeated: false }]);
});

/** A site whose one page is made from its data. */
async function openRecord(data: Record<string, string>, page: () => string) {
  const site = await startSite({
    '/': (response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end(`${page()}
        <script>const save = (key, value) => fetch('/store', { method: 'POST', body: JSON.stringify({ [key]: value }) })</script>`),
    '/store': (response, { body }) => void (Object.assign(data, JSON.parse(body)), response.end()),
  });
  const model = await connectModelWithVault(chromium);
  onTestFinished(async () => {
    await Promise.all([model.close(), site.stop()]);
  });
  await model.open(site.url());
  return model;
}

test('finds an entry again that has taken on the value of an empty field', async () => {
  const data = { label: '' };
  const model = await openRecord(
    data,
    () => `<a href="#" onclick="pane.hidden = false; return false">${data.label} (main desk)</a>
      <div id="pane" hidden><label>Label <input id="label" value="${data.label}"></label><button onclick="save('label', label.value)">Save</button></div>`,
  );
  await model.click('main desk');
  await model.type('textbox "Label"', 'Front');
  await model.click('button "Save"');
  expect(data.label).toBe('Front');
  const { code, stdout } = await model.undo();
  expect([code, data.label], stdout).toEqual([0, '']);
});

test('puts back a name that was changed by a right click, in a row that has aged', async () => {
  const data = { file: 'list.txt' };
  let age = 1;
  const row = (name: string) =>
    `<li style="cursor:pointer" oncontextmenu="box.value = '${name}'; box.hidden = false; return false"><span>${name}</span> <span style="display:inline-block">${age++}s ago</span>`;
  const model = await openRecord(
    data,
    () => `<ul>${row(data.file)}${row('plan.txt')}</ul>
      <input id="box" aria-label="File" hidden onkeydown="event.key === 'Enter' && save('file', value)">`,
  );
  await model.click('list.txt', { right: true });
  await model.type('textbox "File"', 'food.txt');
  await model.call('press', { key: 'Enter' });
  await expect.poll(() => data.file).toBe('food.txt');
  const { code, stdout } = await model.undo();
  expect([code, data.file], stdout).toEqual([0, 'list.txt']);
});

test('says beforehand that a choice of what to do cannot be undone', async () => {
  const data = { status: 'open' };
  const model = await openRecord(
    data,
    () => `<form><label><input type="radio" name="action" checked> leave</label><label><input type="radio" name="action"> resolve</label>
      <button type="button" onclick="save('status', 'closed')">Save</button></form>`,
  );
  await model.click('radio "resolve"');
  await model.click('button "Save"');
  expect(model.person.cards).toEqual([
    expect.stringMatching(/leave → resolve[^]*cannot be undone/),
  ]);
});
