// The app, a browser with the extension, and a person at the panel. Each test file has its own.
import axe from 'axe-core';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { startApp, type TestApp } from '../rig/app.ts';
import { CHECKOUT, EMAIL } from '../rig/checkout.ts';
import { startMockProvider, type MockProvider, type MockStep } from '../rig/mock-provider.ts';
import { startSite, type TestSite } from '../rig/site.ts';
import { faultsIn, personAt, prepareForReview } from '../rig/window-review.ts';
import { startBrowserWithExtension, type BrowserWithExtension } from './rig.ts';

declare const chrome: any;

/** With this set to a folder, each reviewed state is saved there. */
const { SCREENSHOTS } = process.env;

export let app: TestApp;
export let rig: BrowserWithExtension;
export let provider: MockProvider;
export let shop: TestSite;
export let tab: Page;
export let panel: Page;

/** One sitting, in order: each test goes on from where the last left off. */
export function useSitting() {
  beforeAll(async () => {
    const notes = `<title>Notes</title><h1 style="font-size:200px;margin:0">Zanzibar</h1>
      <p id="contact" class="lead">Write to ${EMAIL}</p>`;
    [app, provider, shop] = await Promise.all([
      startApp(),
      startMockProvider(),
      startSite({ ...CHECKOUT, '/notes': notes }),
    ]);
    await prepareForReview(app);
    await app.send('settings.update', { changes: { mode: 'ask-when-it-matters' } });
    rig = await startBrowserWithExtension(app);
    tab = rig.context.pages()[0]!;
    await tab.goto(shop.url('/'));
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') console.log(await panel?.locator('body').innerText());
  });
  afterAll(async () => {
    await rig?.stop();
    await Promise.all([app?.stop(), shop?.stop(), provider?.stop()]);
  });
}

/** A sitting that begins with the panel open, paired and attached, and a model chosen. */
export function useReadySitting() {
  useSitting();
  beforeAll(async () => {
    await openPanel();
    await app.open('Chrome');
    await pair({ reviewed: false });
    await attach();
  });
}

export const inApp = personAt(() => app);
export const button = (name: string) => panel.getByRole('button', { name, exact: true });
export const armed = (name: string) =>
  panel.getByRole('button', { name, exact: true, disabled: false });
export const shows = (text: string | RegExp) =>
  panel.getByText(text).filter({ visible: true }).first().waitFor();
export const answer = () => panel.getByRole('article', { name: 'Answer' }).last().innerText();
export const badge = () => rig.worker.evaluate(() => chrome.action.getBadgeText({}));
export const groups = () => rig.worker.evaluate(() => chrome.tabGroups.query({}));
export const tabs = (): Promise<any[]> => rig.worker.evaluate(() => chrome.tabs.query({}));
export const sendFromPanel = (name: string, input: unknown = {}) =>
  panel.evaluate(([one, two]) => (globalThis as any).chaperone.request(one, two), [name, input]);

/** A step at which the model says nothing until the test lets it. */
export function heldStep() {
  let release!: (step: MockStep) => void;
  const released = new Promise<any>((resolve) => (release = resolve));
  provider.script.push(() => released);
  return release;
}

export async function startTask(words: string) {
  if (await button('New task').isVisible()) await button('New task').click();
  await panel.getByRole('textbox', { name: 'Task' }).fill(words);
  await panel.keyboard.press('Enter');
}

/** At 320 px, in both themes: no serious axe-core finding, and nothing too wide. */
export async function review(name: string) {
  await panel.evaluate(axe.source);
  await panel.evaluate(() => (document.documentElement.style.width = '320px'));
  for (const colorScheme of ['dark', 'light'] as const) {
    await panel.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    if (SCREENSHOTS)
      await panel.screenshot({
        path: path.join(SCREENSHOTS, `panel-${name}-${colorScheme}.png`),
      });
    expect.soft(await faultsIn(panel, false), `${name}, ${colorScheme}`).toEqual([]);
  }
  await panel.evaluate(() => (document.documentElement.style.width = ''));
}

export async function pair({ reviewed = true } = {}) {
  await button('Pair').click();
  const code = await panel.locator('.pairing-code').innerText();
  await inApp.shows(`asks to pair, with the code ${code}`);
  await inApp.armed('Pair').waitFor();
  if (reviewed) await inApp.review('pairing');
  await inApp.armed('Pair').click();
  await panel.getByRole('textbox', { name: 'Task' }).waitFor();
}

export async function openPanel() {
  panel = await rig.openPanel();
}

export async function attach() {
  const way = { way: 'endpoint', url: rig.chromium.endpoint };
  await app.send('settings.update', { changes: { attach: way } });
  await app.send('provider.save', { provider: provider.settings });
  await button('Attach').click();
  await panel.getByText('Attach this browser').waitFor({ state: 'detached' });
}
