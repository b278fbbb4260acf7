import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { beforeAll, expect, test } from 'vitest';
import { useBrowser, type DriverOptions } from '../rig/tools.ts';

const rig = useBrowser();

beforeAll(async () => {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('editors.jsx', import.meta.url))],
    bundle: true,
    write: false,
    outdir: 'unused',
    loader: { '.ttf': 'empty' },
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  for (const { path, text } of outputFiles) {
    const [kind, type] = path.endsWith('.css') ? ['css', 'text/css'] : ['js', 'text/javascript'];
    rig.site.routes[`/editors.${kind}`] = (response) =>
      response.writeHead(200, { 'content-type': `${type}; charset=utf-8` }).end(text);
  }
});

async function open(editor: string, content: string, options?: DriverOptions) {
  const driver = await rig.open(
    `<link rel="stylesheet" href="/editors.css"><div id="root" data-editor="${editor}"></div>
    <script>content = ${JSON.stringify(content)}</script><script src="/editors.js"></script>`,
    options,
  );
  const ref = await driver.ref('textbox');
  return {
    ...driver,
    field: ref,
    read: () => driver.call('read_page', { ref }),
    edit: (find: string, replace: string) => driver.attempt('edit', { ref, find, replace }),
    saved: async () => String(await driver.page('saved()')),
  };
}

const EMAIL = 'ines.varga@mailbox.example';
const STEPS = Array.from({ length: 150 }, (_, n) => `def step_${n}(rows):\n    return rows[${n}]`);
const CODE = [`OWNER = "${EMAIL}"`, ...STEPS, 'LIMIT = 100  # rows\n'].join('\n');
const ARTICLE = `<h2>Workshops</h2><p>Write to <strong>${EMAIL}</strong> by 14 May.</p><ul><li>See the <a href="https://shop.example/map">map</a> first</li><li>Bring <em>gloves</em></li></ul>`;
const MARKDOWN =
  '## Workshops\n\nWrite to **[EMAIL_1]** by 14 May.\n\n- See the [map](https://shop.example/map) first\n- Bring *gloves*';
const RICH = ['contenteditable', 'prosemirror', 'quill', 'lexical'];
const denies = { answer: () => ({ decision: 'deny' as const }) };

test.each(['textarea', 'codemirror', 'monaco'])(
  '%s: a long file is read whole, and changed in one place',
  async (editor) => {
    const { read, edit, saved, call, attempt, field, cards } = await open(editor, CODE, denies);
    expect((await attempt('type', { ref: field, text: 'pass' })).fault).toBe('needs-person');
    expect(cards.splice(0)).toMatchObject([{ title: expect.stringContaining('not read whole') }]);

    expect((await edit('LIMIT = 100', 'LIMIT = (250')).text).toContain('LIMIT = (250  # rows');
    expect((await edit('return rows', 'yield rows')).text).toContain('Several matches (150)');
    expect((await edit('ines', 'x')).text).toContain('No match');
    await edit('OWNER = "[EMAIL_1]"', 'ADMIN = "[EMAIL_1]"\nif a:\n    b()');
    await call('type', { text: ' # größer 値' });
    const changed = CODE.replace('= 100', '= (250').replace('OWNER', 'ADMIN');
    const expected = changed
      .replace('example"', 'example"\nif a:\n    b()')
      .replace('ADMIN', 'ADMIN # größer 値');
    expect(await saved()).toBe(expected);
    expect(await read()).toBe(expected.replace(EMAIL, '[EMAIL_1]'));

    await call('type', { ref: field, text: CODE.replace(EMAIL, '[EMAIL_1]') });
    expect(await saved()).toBe(CODE);
    expect(cards).toEqual([]);
  },
);

test.each(RICH)('%s: an edit leaves all formatting as it was', async (editor) => {
  const { read, edit, saved } = await open(editor, ARTICLE);
  const before = await saved();
  expect(await read()).toBe(MARKDOWN);
  for (const [find, replace] of [
    ['Write to **[EMAIL_1]** by 14 May.', 'Reply to **[EMAIL_1]** until 21 May.'],
    ['the map first', 'the plan'],
    ['Workshops', 'Workshops 2031'],
  ] as const)
    expect(await edit(find, replace)).not.toHaveProperty('fault');
  expect(await saved()).toBe(
    before
      .replace('Write', 'Reply')
      .replace('by 14', 'until 21')
      .replace(/>map<(.*?)(<span[^>]*>)? first(<\/span>)?/, '>plan<$1')
      .replace('Workshops', 'Workshops 2031'),
  );
});

test.each(RICH)('%s: headings, lists, bold and links can be written', async (editor) => {
  const { read, edit, saved, call, field } = await open(editor, ARTICLE);
  await read();
  await edit('by 14 May', 'by **14 May** or [later](https://shop.example/late)');
  await edit('later.', 'later.\n\n### Cost\n\nFree');
  await edit(' first', ' first\n- Wear boots');
  expect(await read()).toBe(
    `${MARKDOWN.replace('14 May.', '**14 May** or [later](https://shop.example/late).\n\n### Cost\n\nFree').replace(' first', ' first\n- Wear boots')}`,
  );
  await call('type', { ref: field, text: `Hello\n\n${MARKDOWN}` });
  // Quill leaves an empty paragraph after a list that is pasted last.
  expect((await read()).trimEnd()).toBe(`Hello\n\n${MARKDOWN}`);
  expect(await saved()).toMatch(new RegExp(`<h2.*Workshops.*${EMAIL}.*<ul.*<a href`));
});

test.each(['textarea', 'contenteditable', 'codemirror', 'monaco'])(
  '%s: keys work round a masked value, and never inside it',
  async (editor) => {
    const { saved, call, attempt, field, edit } = await open(editor, `To ${EMAIL}`);
    const press = async (key: string) => (await attempt('press', { key })).fault;
    await call('click', { ref: field });
    for (const key of ['End', 'Control+S']) expect(await press(key)).toBeUndefined();
    for (const key of ['Backspace', 'x', 'Control+Backspace', 'Control+Z'])
      expect(await press(key)).toBe('refused');
    expect((await attempt('type', { text: 'x' })).fault).toBe('refused');
    expect((await edit('To ', 'To')).fault).toBe('refused');
    expect((await edit('[EMAIL_', '')).text).toContain('No match');
    await press('ArrowLeft');
    await call('type', { text: 'dear ' });
    expect(await saved()).toBe(`To dear ${EMAIL}`);
    await press('Shift+ArrowRight');
    await press('Delete');
    expect((await saved()).replace('&nbsp;', ' ')).toBe('To dear ');
  },
);

test('monaco: an editor that opens another file while it is being found is stale', async () => {
  const { edit, page, saved, call, ref } = await open('monaco', 'rate = 1');
  // This is the first place where the editor is looked for.
  await page(`void (window.monaco = { editor: { getEditors() {
    delete window.monaco;
    openFile('rate = 1 # another file');
  } } })`);
  expect((await edit('rate = 1', 'rate = 2')).text).toContain('is stale');
  expect(await saved()).toBe('rate = 1 # another file');

  await call('edit', { ref: await ref('textbox'), find: 'rate = 1', replace: 'rate = 2' });
  expect(await saved()).toBe('rate = 2 # another file');
});

test('a value stays masked when its label is edited away', async () => {
  const { edit, read, call } = await open('textarea', 'Door PIN: 4821\nRing twice');
  expect(await read()).toMatch(/^Door PIN: \[PIN_1\]/);
  await edit('Door PIN: ', '');
  expect(`${await read()}${await call('snapshot')}`).not.toContain('4821');
});

test('formatted text that was not read is not replaced without a yes, by keys either', async () => {
  const { call, attempt, field, saved } = await open('contenteditable', ARTICLE, denies);
  expect((await attempt('type', { ref: field, text: 'Gone' })).text).toContain('with edit');
  await call('click', { ref: field });
  await call('press', { key: 'Control+A' });
  expect((await attempt('press', { key: 'Delete' })).fault).toBe('needs-person');
  expect((await attempt('type', { text: 'Gone' })).fault).toBe('needs-person');
  expect(await saved()).toBe(ARTICLE);
});

test('a canvas app gets any script as keys, and a focused button gets none', async () => {
  const { on, call, attempt, page } = await rig.open(
    `<canvas></canvas><button>Next</button>
    <script>got = ''; addEventListener('keydown', (event) => (got += event.key))</script>`,
  );
  await on('canvas', 'click');
  await call('type', { text: 'Müsli 東京 😀' });
  await on('Next', 'click');
  expect((await attempt('type', { text: ' ' })).text).toContain('takes no text');
  expect(await page('got')).toBe('Müsli 東京 😀');
});

test('an editor in a frame gets its edit, wherever the focus was', async () => {
  const { on, page } = await rig.open(
    `<input id="subject" aria-label="Subject"><iframe srcdoc="<body contenteditable><p>Hi <b>there</b> all</p>"></iframe>`,
  );
  await on('Subject', 'type', { text: 'News' });
  await on('Hi there', 'edit', { find: 'all', replace: 'folks' });
  expect(await page('[subject.value, frames[0].document.body.innerHTML]')).toEqual([
    'News',
    '<p>Hi <b>there</b> folks</p>',
  ]);
});
