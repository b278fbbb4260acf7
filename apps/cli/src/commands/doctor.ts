import { messageOf, type EngineClient } from '@chaperone/core';
import { connectToApp } from '@chaperone/engine/client';
import { defaultHome, diagnosticLogOf } from '@chaperone/engine/home';
import { defaultModelsFolder } from '@chaperone/perception';
import { startEngine } from '../engine.ts';
import type { BrowserFlags } from '../flags.ts';

type Check = (engine: EngineClient, flags: BrowserFlags) => Promise<string[]>;

const DEBUGGING = {
  on: 'remote debugging is on',
  off: 'remote debugging is off; turn it on at',
  stale: 'it is not running, or remote debugging was turned off at',
  denied: 'its folder may not be read (on macOS, allow Full Disk Access); the switch is at',
};

const CHECKS: Record<string, Check> = {
  async 'Data folder'(engine) {
    const { problem, policyFile } = await engine.send('settings.get', {});
    const policy = policyFile && `An administrator's policy applies: ${policyFile}`;
    return [defaultHome(), problem, policy].filter((line) => line !== undefined);
  },
  Log: () => Promise.resolve([diagnosticLogOf(defaultHome())]),
  async App() {
    const app = await connectToApp(defaultHome());
    await app?.close();
    return [app ? 'running; commands without --cdp use it' : 'not running'];
  },
  async Chrome(engine, { cdp }) {
    if (cdp !== undefined) {
      await engine.send('chrome.tabs', {});
      const status = await engine.send('chrome.status', {});
      return [status.state === 'attached' ? `${status.product} at ${cdp}` : status.state];
    }
    const browsers = await engine.send('chrome.find', {});
    if (browsers.length === 0)
      return ['none found. Install Chrome, Chromium, Edge or Brave, or pass --cdp.'];
    return browsers.map(
      ({ name, debugging, switchUrl }) =>
        `${name}: ${DEBUGGING[debugging]}${debugging === 'on' ? '' : ` ${switchUrl}`}`,
    );
  },
  async Keychain() {
    const { keychainProblem } = await import('@chaperone/engine');
    return [(await keychainProblem()) ?? 'available'];
  },
  async Models(engine) {
    const { weaknesses } = await engine.send('perception.status', {});
    return [defaultModelsFolder(), ...(weaknesses.length > 0 ? weaknesses : ['all in place'])];
  },
  Device: async (engine) =>
    (await engine.send('perception.status', {})).jobs.map(
      ({ job, device }) => `${device} · ${job}`,
    ),
  async Provider(engine) {
    const { providers, defaultProvider } = (await engine.send('settings.get', {})).settings;
    const provider = providers.find(({ id }) => id === defaultProvider) ?? providers[0];
    return [
      provider
        ? `${provider.name} · ${provider.model}`
        : 'none saved. Pass --provider and --model to run.',
    ];
  },
};

/** A report, not a test: what is missing is said, and the exit code stays 0. */
export async function doctor(flags: BrowserFlags): Promise<void> {
  const engine = await startEngine({ cdp: flags.cdp });
  try {
    for (const [subject, check] of Object.entries(CHECKS)) {
      const lines = await check(engine, flags).catch((error: unknown) => [messageOf(error)]);
      lines.forEach((line, at) => console.log((at === 0 ? subject : '').padEnd(13) + line));
    }
  } finally {
    await engine.close();
  }
}
