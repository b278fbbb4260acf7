// Values that only the page's structure gives away: a header, a group's label, a heading, a name nearby.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Driver, sendTo, useBrowser } from '../rig/tools.ts';
import { inkIn } from './ink.ts';
import { INK } from './values.ts';

const rig = useBrowser();
const STYLE = `<meta charset=utf-8><style>body{font:16px sans-serif}
  .value,.born [role=spinbutton]{color:${INK.value}!important}</style>`;

async function untilValuesShow({ session }: Driver): Promise<void> {
  const bare = () => sendTo(rig.chromium, session.tabId()!, 'Page.captureScreenshot');
  await expect.poll(async () => (await inkIn((await bare()).data)).value).toBeGreaterThan(20);
}

/** Looks in every way that a model can, and returns the page map. */
async function expectHidden(driver: Driver, values: RegExp): Promise<string> {
  const { attempt, call } = driver;
  await untilValuesShow(driver);
  // The map comes first: the others would teach the masker values that it must find by itself.
  const map = await call('snapshot');
  const { screenshot, text: caption } = await attempt('screenshot');
  expect(screenshot, caption).toBeDefined();
  const others = [await call('read_page'), (await attempt('extract_table')).text];
  const all = [map, caption, ...others].join('\n');
  expect(all.replace(/localhost:\d+|\[\w+\]|at -?\d+,-?\d+ \d+×\d+/g, '')).not.toMatch(values);
  expect((await inkIn(screenshot!.base64)).value).toBe(0);
  return map;
}

const cell = (role: string, column: number, text: string, more = ''): string =>
  `<div role=${role} aria-colindex=${column} style="width:150px" ${more}>${text}</div>`;
const row = (index: number, cells: string): string =>
  `<div role=row aria-rowindex=${index} style="display:flex;height:30px">${cells}</div>`;
const panes = (left: string, right: string): string =>
  `<div style="display:flex"><div role=rowgroup>${left}</div><div role=rowgroup>${right}</div></div>`;
const PINNED = `<div role=grid>${panes(
  row(1, cell('columnheader', 1, 'Locker')),
  row(1, cell('columnheader', 2, 'PIN') + cell('columnheader', 3, 'Floor')),
)}${panes(
  [2, 3].map((at) => row(at, cell('gridcell', 1, `L${at}`))).join(''),
  [2, 3]
    .map((at) =>
      row(at, cell('gridcell', 2, `581${at}`, 'class=value') + cell('gridcell', 3, 'Top')),
    )
    .join(''),
)}</div>`;

const PAGES: Record<string, [html: string, values: RegExp, readable: string]> = {
  'a grid with a pinned column': [PINNED, /581\d/, '| L3 | [PIN_2] | Top |'],
  'a row that the edge of the window cuts': [
    `<table style="position:fixed;bottom:-53px;border-spacing:0"><tr><th>Locker<th>Passport
     ${[1, 2].map((n) => `<tr onclick=0 style="height:60px;cursor:pointer"><td>L${n}<td class=value>66104827${n}`).join('')}</table>`,
    /66104827/,
    'L1',
  ],
  'cells under merged headings, after a merged cell': [
    `<table><thead><tr><th rowspan=2>Team<th colspan=2>Passport<tr><th>Country<th>No.<tbody>
     <tr><td rowspan=2>Red<td>Chile<td class=value>661048271<tr><td>Peru<td class=value>661048272</table>`,
    /66104827/,
    '| Red | Peru | [ID_2] |',
  ],
  'a table with a row of filters': [
    `<table><thead><tr><th>Locker<th>PIN<tr><td><input><td><input><tbody><tr><td>L1<td class=value>5812</table>`,
    /5812/,
    '| L1 | [PIN_1] |',
  ],
  'a table with a record in each column': [
    `<table><tr><td><th>First<th>Second<tr><th>Date of birth<td class=value>1961-04-09<td class=value>1958-12-30</table>`,
    /1961|1958/,
    'Date of birth',
  ],
  'fields under a column’s header': [
    `<table><tr><th>Locker<th>Passport<tr><td><input value=L1><td><input class=value value=661048271></table>`,
    /66104827/,
    '= L1',
  ],
  'links and buttons under their labels': [
    `<div><div>Passport number</div><div><a class=value href=#>661048271</a></div></div>
     <div><div>Date of birth</div><button class=value>09/04/1961</button></div>
     <div><span>Member ID</span><a href=#><div class=value>KX449120</div></a></div>`,
    /66104827|1961|KX44/,
    'Member ID',
  ],
  'a date in three boxes of a group': [
    `<fieldset><legend>When were you born?</legend><label>Day <input class=value value=23></label>
     <label>Month <select class=value><option>October</select></label><label>Year <input class=value value=1967></label></fieldset>
     <label>Guests <input value=14></label>`,
    /\b23\b|October|1967/,
    '= 14',
  ],
  'a date in three boxes after a label': [
    `<p>Date of birth</p><div>${[23, 10, 1967].map((part) => `<input class=value value=${part}>`).join(' / ')}</div>`,
    /\b23\b|\b10\b|1967/,
    'Date of birth',
  ],
  'codes under a heading that has scrolled away': [
    `<h2>Recovery codes</h2><p>Print them.</p><ul style="margin:900px 0;list-style:none"><li class=value id=first>b7e21-09fd4<li class=value>4410 8273</ul>
     <script>first.scrollIntoView()</script>`,
    /b7e21|4410/,
    '[OTP_2]',
  ],
  'a key under an instruction': [
    `<p>If you cannot scan the picture, then enter the following key in your authenticator app.</p>
     <input readonly class=value size=40 value="mfrg gzdf mztw q2lk nnwg 23tp"><h2>Build</h2><p>7f3a9c2e51d0b864</p>`,
    /mfrg/,
    '7f3a9c2e51d0b864',
  ],
  'user names made from a name': [
    `<ul><li><a href="/u/obrandt" class=value>obrandt</a> is <b class=value>Odile Brandt</b></ul><p>Ask @<span class=value>odileb</span>.`,
    /brandt|odile/i,
    'link "[NAME_1.handle]"',
  ],
  'a number that was read out': [
    `<p>Voicemail: my number is <span class=value>six one seven, five five five, oh one nine four</span>. Bye.`,
    /seven|five/,
    'Bye.',
  ],
  'decomposed letters': [
    `<p>어제 <span class=value>박지훈</span> 씨가 회의에 참석했다.</p><p>Thanks`.normalize('NFD'),
    new RegExp(`지훈|${'지훈'.normalize('NFD')}`),
    'Thanks',
  ],
};

test.each(Object.entries(PAGES))('no value leaks from %s', async (_, [html, values, readable]) => {
  expect(await expectHidden(await rig.open(STYLE + html), values)).toContain(readable);
});

// A reading that measures words for a screenshot must find all that one for a map does.
test.each(Object.entries(PAGES))(
  'nor from %s, seen first in a screenshot',
  async (_, [html, values]) => {
    const driver = await rig.open('<p>Start');
    rig.site.routes['/unseen'] = STYLE + html;
    await driver.page(`location = '/unseen'`);
    // Chrome may never answer for a screenshot that is asked for while one page replaces another.
    await expect.poll(() => driver.session.address()).toMatch(/\/unseen$/);
    await expect.poll(() => driver.page('document.readyState')).toBe('complete');
    await untilValuesShow(driver);
    const look = await driver.session.look({ screenshot: true });
    expect(look!.pageMap.replace(/localhost:\d+|\[\w+\]/g, '')).not.toMatch(values);
    expect((await inkIn(look!.screenshot!.base64)).value).toBe(0);
  },
);

test('the label of one field does not reach the fields under it', async () => {
  const { call } =
    await rig.open(`<p>Name <input aria-label=first></p><p><input aria-label=Topic value="Spring fair"></p>
    <p contenteditable aria-label=Paragraph>Soup is served until two.</p>`);
  expect(await call('snapshot')).not.toMatch(/\[[A-Z]+_\d/);
});

test('a label that the model made up comes back in clear', async () => {
  const { call, on } = await rig.open(
    `<label>Name <input oninput="made.textContent = value"></label><h2 id=made></h2>`,
  );
  expect(await on('Name', 'type', { text: 'Hazel Grove' })).not.toContain('[NAME');
  expect(await call('snapshot')).toContain('## Hazel Grove');
});

test('merged cells leave each value under its heading', async () => {
  const { call } = await rig.open(`<table><thead><tr><th rowspan=2>Room<th colspan=2>Rate
    <tr><th>Week<th>Weekend<tbody><tr><td rowspan=2><a href=#>Loft</a><td>$80<td>$95<tr><td>$70<td>$85
    <tr><td colspan=2>Closed<td>$60</table>`);
  expect((await call('extract_table')).split('\n').slice(1)).toEqual([
    '| Room | Rate Week | Rate Weekend |',
    '| --- | --- | --- |',
    '| Loft | $80 | $95 |',
    '| Loft | $70 | $85 |',
    '| Closed |  | $60 |',
  ]);
  expect((await call('snapshot')).match(/link "Loft"/g)).toHaveLength(1);
});

test('a table below the fold has one row of headings, and sorts by the prices that hold', async () => {
  const { call } = await rig.open(`<h1 style="height:150vh">Stock</h1>
    <table><tr><th rowspan=2>Item<th colspan=2>Sale<tr><th>Units<th>Price
    <tr><td>Nuts<td>3<td>$8<sup>25</sup><tr><td>Pins<td>2<td>$11<sup>00</sup>
    <tr><td>Bolts<td>1<td><del>$9<sup>99</sup></del> $7<sup>50</sup></table>`);
  expect(await call('read_page')).toContain(
    '\n\n| Item | Sale Units | Sale Price |\n| --- | --- | --- |\n| Nuts |',
  );
  expect(await call('extract_table', { sort: 'Price' })).toMatch(
    /, 3 rows:\n.*as numbers[^]*Bolts[^]*Nuts[^]*Pins/,
  );
});

test('an old price is marked, and raised digits are kept apart', async () => {
  const { call } =
    await rig.open(`<meta charset=utf-8><p>Mug <s><b>$12.00</b></s> $9.00</p><p>Jug $7<sup>50</sup></p>
    <p>Pot <span>1.299</span><span style="font-size:60%;position:relative;top:-.5em">95</span> €</p><p>About 10<sup>12</sup> grains</p>`);
  for (const tool of ['snapshot', 'read_page']) {
    const text = await call(tool);
    for (const line of ['Mug ~~$12.00~~ $9.00', 'Jug $7.50', 'Pot 1.299,95 €', '10^12 grains'])
      expect(text).toContain(line);
  }
});

describe('in real libraries', () => {
  beforeAll(async () => {
    const { outputFiles } = await build({
      entryPoints: [fileURLToPath(new URL('libraries.jsx', import.meta.url))],
      bundle: true,
      write: false,
      jsx: 'automatic',
      define: { 'process.env.NODE_ENV': '"production"' },
    });
    rig.site.routes['/libraries.js'] = (response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(outputFiles[0]!.text);
  });
  const open = (library: string) =>
    rig.open(
      `<!doctype html>${STYLE}<div id=root data-library=${library} style="height:500px"></div><script src=/libraries.js></script>`,
    );
  const VALUES = /19\d\d-07|73164|\b81\d\d\b/;

  test.each([
    ['AG Grid, with pinned columns and filters', 'ag'],
    ['MUI’s data grid', 'mui'],
    ['Ant Design’s table, with a fixed header', 'ant'],
  ])('no value leaks from %s, also once it is scrolled', async (_, library) => {
    const driver = await open(library);
    await expectHidden(driver, VALUES);
    const table = await driver.call('extract_table');
    expect(table).toMatch(/\| Desk \| Date of birth \| Passport \| PIN \| Shift \|/);
    expect(table.includes('more rows, which the page has not drawn')).toBe(library !== 'ant');
    expect(table).not.toContain('Filter');
    expect(table).toMatch(/\| Desk 2 \| \[DOB_\d+\] \| \[ID_\d+\] \| \[PIN_\d+\] \| Nights \|/);

    await driver.page(
      `for (const box of document.querySelectorAll('#root *')) box.scrollTop = 1234`,
    );
    await expect.poll(() => driver.call('snapshot')).not.toContain('Desk 2 ');
    const desks = [...(await expectHidden(driver, VALUES)).matchAll(/Desk (\d+) \| \[DOB/g)];
    expect(desks.length).toBeGreaterThan(4);
    expect(desks.map(([, n], at) => Number(n) - at)).toEqual(desks.map(() => Number(desks[0]![1])));
  });

  test('no part of a birth date leaks from MUI’s field, and another date stays', async () => {
    expect(await expectHidden(await open('date'), /\b(?:11|27|1984)\b|November/)).toContain('2031');
  });
});
