// The person's own tabs must never wait on us.
import { execFileSync } from 'node:child_process';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { delay } from '@chaperone/core';
import { expect, onTestFinished, test } from 'vitest';
import { COMMAND, environmentOf } from '../rig/command.ts';
import { scratchFolder, sendTo, useBrowser, type DriverOptions } from '../rig/tools.ts';

const rig = useBrowser(() => ({ flags: ['--disable-popup-blocking'] }));

async function startCommandOnPage(route: string) {
  rig.site.routes[route] = 'Ours';
  const client = new Client({ name: 'test', version: '1' });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [COMMAND, 'mcp', '--cdp', rig.chromium.endpoint, '--allow-site', '*.localhost'],
    env: environmentOf(scratchFolder()),
  });
  await client.connect(transport);
  const pid = transport.pid!;
  onTestFinished(() => client.close());
  await client.callTool({ name: 'navigate', arguments: { url: rig.site.url(route) } });
  return pid;
}

async function expectPersonsTabToLoad(route: string) {
  await sendTo(rig.chromium, 'browser', 'Target.createTarget', {
    url: rig.site.url(route, 'theirs'),
  });
  await expect.poll(() => rig.site.requests.map(({ path }) => path)).toContain(route);
}

const isStopped = (pid: number) =>
  execFileSync('ps', ['-o', 'stat=', '-p', `${pid}`], { encoding: 'utf8' }).startsWith('T');

test('the person’s tab loads while the main thread is busy right after an action', async () => {
  await rig.open('Ours');
  // This blocks our thread until the other process has seen its page load.
  const person = `const { WebSocket } = require('ws');
    const server = require('http').createServer(() => process.exit(0)).listen(0, '127.0.0.1', async () => {
      const socket = new WebSocket((await (await fetch('${rig.chromium.endpoint}/json/version')).json()).webSocketDebuggerUrl);
      const params = { url: 'http://127.0.0.1:' + server.address().port };
      socket.on('open', () => socket.send(JSON.stringify({ id: 1, method: 'Target.createTarget', params })));
    });`;
  expect(() => execFileSync(process.execPath, ['-e', person], { timeout: 30_000 })).not.toThrow();
});

/** Has the page fill a blank pop-up while our thread is blocked, so that no guard is on it in time. */
async function writePopUpWhileBusy(html: string, options: DriverOptions) {
  const driver = await rig.open('<button>Go</button>', options);
  await driver.call('click', { ref: await driver.ref('Go') });
  await driver.page(`void setTimeout(() => open().document.write(${JSON.stringify(html)}), 300)`);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000);
  return driver;
}

test('frames written into a pop-up before its guard is on are judged all the same', async () => {
  const [blocked, allowed] = [rig.site.url('/early', 'banned'), rig.site.url('/framed')];
  await writePopUpWhileBusy(
    `<img src="${blocked}"><iframe src="${blocked}"></iframe>
    <iframe sandbox src="${blocked}"></iframe><iframe src="${allowed}"></iframe>`,
    { blocked: ['banned.localhost'] },
  );
  await expect.poll(() => rig.site.requests.map(({ path }) => path)).toContain('/framed');
  expect(rig.site.requests.filter(({ host }) => host === 'banned.localhost')).toEqual([]);
});

test.each(['deny', 'approve'] as const)(
  'a post from such a frame asks once: %s',
  async (decision) => {
    const route = `/orders/${decision}/delete`;
    const { cards, call } = await writePopUpWhileBusy(
      `<iframe name="sink"></iframe><form method="post" target="sink" action="${rig.site.url(route)}"></form>
    <script>document.forms[0].submit()</script>`,
      { answer: () => ({ decision }) },
    );
    await expect.poll(() => cards).toHaveLength(1);
    await call('tabs', { action: 'list' });
    const sent = () => rig.site.requests.filter(({ path }) => path === route);
    await expect.poll(sent).toHaveLength(decision === 'approve' ? 1 : 0);
    expect(cards).toHaveLength(1);
  },
);

test('a post that passes both a new pop-up’s guard and the browser’s asks once', async () => {
  const route = '/orders/twice/delete';
  const html = `<iframe name="sink"></iframe><form method="post" target="sink" action="${rig.site.url(route)}"><button type="button" onclick="form.submit()">Next</button></form>`;
  const { call, ref, cards } = await rig.open(
    `<button onclick='window.open().document.write(${JSON.stringify(html)})'>Go</button>`,
  );
  await call('click', { ref: await ref('Go') });
  await call('click', { ref: await ref('Next') });
  await expect.poll(() => rig.site.requests.filter(({ path }) => path === route)).toHaveLength(1);
  expect(cards).toHaveLength(1);
});

test('a script written into a pop-up before its guard is on has its write held', async () => {
  const route = '/orders/scripted/delete';
  const { cards } = await writePopUpWhileBusy(
    `<script>fetch('${rig.site.url(route)}', { method: 'POST' })</script>`,
    { answer: () => ({ decision: 'deny' }) },
  );
  await expect.poll(() => cards).toHaveLength(1);
  expect(rig.site.requests.map(({ path }) => path)).not.toContain(route);
});

test('the person’s tab loads while an idle command is frozen', async () => {
  const pid = await startCommandOnPage('/idle');
  await delay(7000);
  process.kill(pid, 'SIGSTOP');
  await expectPersonsTabToLoad('/while-frozen').finally(() => process.kill(pid, 'SIGCONT'));
});

test('the person’s tab loads after Ctrl-Z right after an action', async () => {
  const pid = await startCommandOnPage('/suspended');
  process.kill(pid, 'SIGTSTP');
  await expect.poll(() => isStopped(pid)).toBe(true);
  await expectPersonsTabToLoad('/while-suspended').finally(() => process.kill(pid, 'SIGCONT'));
});

test('closing the terminal closes our tab', async () => {
  const pid = await startCommandOnPage('/hung-up');
  const tabs = async () =>
    JSON.stringify(await sendTo(rig.chromium, 'browser', 'Target.getTargets'));
  expect(await tabs()).toContain('/hung-up');
  process.kill(pid, 'SIGHUP');
  await expect.poll(tabs).not.toContain('/hung-up');
});

test('long after an action, a blocked site still gets neither a navigation nor a pop-up', async () => {
  const blocked = rig.site.url('/late', 'banned');
  const { page } = await rig.open(
    `<a href="${blocked}" target="_blank">Away</a><form action="${blocked}" target="_blank"></form>
    <script>setTimeout(() => {
      open('${blocked}');
      document.links[0].click();
      document.forms[0].submit();
      setTimeout(() => ((location = '${blocked}'), fetch('/tried')), 1000);
    }, 7000)</script>`,
    { blocked: ['banned.localhost'] },
  );
  await expect.poll(() => rig.site.requests.map(({ path }) => path)).toContain('/tried');
  expect(await page('location.hostname')).toBe('shop.localhost');
  expect(rig.site.requests.filter(({ host }) => host === 'banned.localhost')).toEqual([]);
});
