// The person's own tabs must never wait on us.
import { execFileSync } from 'node:child_process';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { delay } from '@chaperone/core';
import { expect, onTestFinished, test } from 'vitest';
import { COMMAND, environmentOf } from '../rig/command.ts';
import { scratchFolder, sendTo, useBrowser } from '../rig/tools.ts';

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
