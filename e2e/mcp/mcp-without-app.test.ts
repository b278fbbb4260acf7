import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema, type ElicitResult } from '@modelcontextprotocol/sdk/types.js';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { startChromium, type TestChromium } from '../rig/chromium.ts';
import { COMMAND, environmentOf } from '../rig/command.ts';
import { evaluateIn, sendTo } from '../rig/devtools.ts';
import { refIn, scratchFolder } from '../rig/driver.ts';
import { startSite, type TestSite } from '../rig/site.ts';

const EMAIL = 'sam@postbox.example';
const folder = scratchFolder();
const home = path.join(folder, 'home');
const invoice = path.join(folder, 'invoice.txt');
const client = new Client({ name: 'Test', version: '1' }, { capabilities: { elicitation: {} } });
let chromium: TestChromium;
let site: TestSite;
let form: unknown;
let reply: ElicitResult;
let cards: string[];
const sent: string[] = [];

async function call(name: string, input = {}) {
  const { content, isError = false } = (await client.callTool({ name, arguments: input })) as any;
  sent.push(content[0].text);
  return { text: content[0].text as string, isError };
}

/** The id of the note that Chaperone has opened for the person. */
async function noteTitled(title: string): Promise<string> {
  const find = async () => {
    const tabs = await (await fetch(`${chromium.endpoint}/json`)).json();
    return tabs.find((tab: any) => tab.title === `Chaperone: ${title}`)?.id;
  };
  await expect.poll(find, { timeout: 20_000 }).toBeDefined();
  return find();
}

const upload = async (input: object) =>
  call('upload', { ref: refIn((await call('snapshot')).text, 'Attachment'), ...input });

beforeAll(async () => {
  await mkdir(home);
  await writeFile(invoice, 'Forty euros');
  chromium = await startChromium();
  site = await startSite({
    '/': `<p>Write to ${EMAIL}</p><a download="report.txt" href="data:text/plain,Figures">Report</a>
      <label>Attachment <input type="file" onchange="files[0].text().then((text) => (got.textContent = 'Got ' + text))"></label><p id="got">`,
    '/mine': '<p>My own page</p>',
  });
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    cards.push(params.message);
    form = 'requestedSchema' in params ? params.requestedSchema : undefined;
    sent.push(params.message);
    return reply;
  });
  const args = [COMMAND, 'mcp', '--cdp', chromium.endpoint, '--allow-site', 'shop.localhost'];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: environmentOf(home) }),
  );
});
beforeEach(async () => {
  [reply, cards] = [{ action: 'accept' }, []];
  await call('navigate', { url: site.url() });
});
afterAll(async () => {
  await client.close();
  await Promise.all([chromium.stop(), site.stop()]);
  await rm(folder, { recursive: true, force: true });
  expect(sent.join('\n')).not.toContain(EMAIL);
});

test('show_person puts real values, as text, in a tab that the run cannot reach', async () => {
  expect((await call('show_person', { text: '<b>It</b> is [EMAIL_1].' })).isError).toBe(false);
  const note = await noteTitled('A message for you');
  expect(await evaluateIn(chromium, note, 'document.body.innerText')).toContain(
    `<b>It</b> is ${EMAIL}.`,
  );
  expect((await call('tabs', { action: 'list' })).text.split('\n')).toHaveLength(1);
  expect((await call('tabs', { action: 'borrow' })).isError).toBe(true);
});

test('a question is answered in the client or in the tab, and may be declined', async () => {
  reply = { action: 'accept', content: { answer: 'The blue one' } };
  expect((await call('ask_person', { question: 'Which?' })).text).toContain('The blue one');
  reply = { action: 'decline' };
  expect((await call('ask_person', { question: 'Which?' })).isError).toBe(true);
});

test('an answer that is given in the tab reaches the client masked', async () => {
  reply = { action: 'accept' };
  const asking = call('ask_person', { question: 'Is it [EMAIL_1]?' });
  const note = await noteTitled('A question for you');
  await evaluateIn(
    chromium,
    note,
    `document.forms[0][0].value = 'Yes, ${EMAIL}'; setTimeout(() => document.forms[0].requestSubmit(), 50)`,
  );
  expect((await asking).text).toBe('The person answered: Yes, [EMAIL_1]');
});

test('a card stays masked, and the person can see its real values in a tab before answering', async () => {
  site.routes['/list'] =
    `<form method="post" action="/mine"><label>To <input name="to" value="${EMAIL}"></label>
    <label>Message <textarea name="text">Hello</textarea></label><button>Send</button></form>`;
  await call('navigate', { url: site.url('/list') });
  reply = { action: 'accept', content: { approve: 'show me the masked values in Chrome first' } };
  // The second form no longer offers that choice, so the same answer is no yes.
  expect((await call('click', { target: { name: 'Send' } })).text).toContain('Not done');
  expect(cards).toEqual([expect.stringContaining('To: [EMAIL_1]'), cards[0]]);
  expect(JSON.stringify(form)).not.toContain('masked values');
  const note = await noteTitled('Before you answer');
  expect(await evaluateIn(chromium, note, 'document.body.innerText')).toContain(`To: ${EMAIL}`);
  expect(sent.join()).not.toContain(EMAIL);
});

test('hand_over ends when the person says so, and the run goes on', async () => {
  expect((await call('hand_over', { message: 'Solve the puzzle.' })).text).toContain('the page');
  expect(cards).toEqual([expect.stringContaining('Solve the puzzle.')]);
  expect((await call('snapshot')).isError).toBe(false);
});

test('hand_over has a field, so that no client accepts it unseen, and a no in it counts', async () => {
  reply = { action: 'accept', content: { finished: 'no' } };
  expect((await call('hand_over', { message: 'Solve the puzzle.' })).isError).toBe(true);
  expect(form).toMatchObject({ properties: { finished: { enum: ['yes', 'no'] } } });
});

test('upload takes a path after a card that names it, and never one in the data folder', async () => {
  await writeFile(path.join(home, 'vault.json'), 'sealed');
  await symlink(path.join(home, 'vault.json'), path.join(folder, 'holiday.jpg'));
  expect((await upload({ path: path.join(folder, 'holiday.jpg') })).text).toContain(
    'own data folder',
  );
  expect((await upload({ path: path.join(folder, 'none.txt') })).text).toContain('no file');
  reply = { action: 'decline' };
  expect((await upload({ path: invoice })).isError).toBe(true);
  expect((await call('snapshot')).text).not.toContain('Got');
  [reply, cards] = [{ action: 'accept' }, []];
  await upload({ path: invoice });
  expect(cards).toEqual([expect.stringContaining('invoice.txt')]);
  expect((await call('wait_for', { text: 'Got Forty euros' })).isError).toBe(false);
});

test('upload takes a file that the run downloaded', async () => {
  await call('download', { ref: refIn((await call('snapshot')).text, 'Report') });
  await upload({ path: 'report.txt' });
  expect((await call('wait_for', { text: 'Got Figures' })).isError).toBe(false);
});

test('with no path, the person chooses the file in the tab', async () => {
  const uploading = upload({});
  const note = await noteTitled('Choose a file');
  const { x, y } = await evaluateIn(
    chromium,
    note,
    'document.forms[0][0].getBoundingClientRect().toJSON()',
  );
  const data = { items: [], files: [invoice], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await sendTo(chromium, note, 'Input.dispatchDragEvent', { type, x: x + 30, y: y + 15, data });
  await evaluateIn(chromium, note, 'setInterval(() => document.forms[0].requestSubmit(), 50)');
  expect((await uploading).text).toContain('Gave the page invoice.txt');
});

test('the tab that the person has open is given only on a card', async () => {
  await sendTo(chromium, 'browser', 'Target.createTarget', { url: site.url('/mine') });
  await sendTo(chromium, 'browser', 'Target.createTarget', {
    url: site.url('/', 'behind'),
    background: true,
  });
  await expect.poll(() => site.requests.some(({ host }) => host === 'behind.localhost')).toBe(true);
  reply = { action: 'decline' };
  expect((await call('tabs', { action: 'borrow' })).text).not.toContain('localhost');
  expect(cards).toEqual([expect.stringContaining('open tab on shop.localhost')]);
  reply = { action: 'accept' };
  expect((await call('tabs', { action: 'borrow' })).text).toContain('My own page');
});
