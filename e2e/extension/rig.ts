import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { chromium as playwright, type Browser, type Page } from 'playwright-core';
import { EXTENSION_ID } from '../../packages/side-panel/src/host/identity.ts';
import { ROOT, type TestApp } from '../rig/app.ts';
import { startChromium } from '../rig/chromium.ts';
import { chaperone } from '../rig/command.ts';
import { sendTo } from '../rig/devtools.ts';
import { startDisplay, type TestDisplay } from '../rig/display.ts';

export { EXTENSION_ID };
export const PANEL_URL = `chrome-extension://${EXTENSION_ID}/panel.html`;

declare const chrome: any;

const PATIENCE_MS = 60_000;

/** Another extension, with all that one can ask for short of the debugger. */
async function writeOtherExtension(folder: string): Promise<void> {
  const manifest = {
    manifest_version: 3,
    name: 'Other',
    version: '1',
    permissions: ['nativeMessaging', 'tabs', 'scripting'],
    host_permissions: ['<all_urls>'],
    background: { service_worker: 'other.js' },
  };
  await mkdir(folder);
  await writeFile(path.join(folder, 'manifest.json'), JSON.stringify(manifest));
  await writeFile(
    path.join(folder, 'other.js'),
    'setInterval(chrome.runtime.getPlatformInfo, 5000)',
  );
}

/** Waits for something to be there. */
async function eventually<T>(label: string, find: () => T | undefined | Promise<T>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline;) {
    const found = await find();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  throw new Error(`${label} did not appear.`);
}

/** A Chromium with a window of its own, the built extension, and the host as the command registers it. */
export async function startBrowserWithExtension(app: TestApp, screen?: TestDisplay) {
  const profile = await mkdtemp(path.join(tmpdir(), 'chaperone-chromium-'));
  const installed = await chaperone(app.home, ['extension', 'install', '--user-data-dir', profile]);
  if (installed.code !== 0) throw new Error(installed.stderr);
  const other = path.join(profile, 'other-extension');
  await writeOtherExtension(other);
  const display = screen ?? (await startDisplay({ windowManager: true }));
  const env = { ...app.env, ...display.env };
  const flags = [
    `--load-extension=${path.join(ROOT, 'dist/extension')},${other}`,
    '--window-position=0,0',
    // Leaves out the bar that warns of the test's flags.
    '--test-type',
  ];
  const chromium = await startChromium({ profile, env, flags });
  const connections: Browser[] = [];
  async function connect() {
    const connection = await playwright.connectOverCDP(chromium.endpoint, { noDefaults: true });
    connection.contexts()[0]!.setDefaultTimeout(PATIENCE_MS);
    connections.push(connection);
    return connection;
  }
  const browser = await connect();
  const context = browser.contexts()[0]!;
  const workerOf = (file: string) =>
    eventually(file, () => context.serviceWorkers().find((each) => each.url().endsWith(file)));
  const worker = await workerOf('/worker.js');
  const xdotool = (...words: string[]) => execFileSync('xdotool', words, { env }).toString();

  return {
    chromium,
    browser,
    context,
    env,
    xdotool,
    worker,
    otherWorker: await workerOf('/other.js'),
    /** Presses the shortcut, as the person would. */
    async openPanel(): Promise<Page> {
      await eventually('A window that takes the shortcut', () =>
        worker.evaluate(async () => {
          const { openPanelOnActionClick } = await chrome.sidePanel.getPanelBehavior();
          return openPanelOnActionClick && (await chrome.windows.getLastFocused()).focused;
        }),
      );
      xdotool('key', 'alt+shift+k');
      await eventually('The panel', async () => {
        const { targetInfos } = await sendTo(chromium, 'browser', 'Target.getTargets');
        return targetInfos.some(({ type, url }: any) => type === 'page' && url === PANEL_URL);
      });
      // A side panel becomes a page only after it opens, too late for a connection that was there.
      const pages = (await connect()).contexts()[0]!.pages();
      return pages.find((page) => page.url() === PANEL_URL)!;
    },
    async stop() {
      for (const connection of connections) await connection.close();
      await chromium.stop();
      await display.stop();
    },
  };
}

export type BrowserWithExtension = Awaited<ReturnType<typeof startBrowserWithExtension>>;
