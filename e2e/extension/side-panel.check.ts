import axe from 'axe-core';
import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { ATTEMPTS_BY_A_PAGE, ATTEMPTS_BY_AN_EXTENSION } from '../hostile/panel-attempts.ts';
import { ROOT, startApp, type TestApp } from '../rig/app.ts';
import { CHECKOUT, done, EMAIL, fillReceipt, ordersAt, pay } from '../rig/checkout.ts';
import { startMockProvider, type MockProvider, type MockStep } from '../rig/mock-provider.ts';
import { startSite, type TestSite } from '../rig/site.ts';
import { faultsIn, personAt, prepareForReview } from '../rig/window-review.ts';
import { openDevTools } from './devtools.ts';
import {
  EXTENSION_ID,
  PANEL_URL,
  startBrowserWithExtension,
  type BrowserWithExtension,
} from './rig.ts';

declare const chrome: any;

/** With this set to a folder, each reviewed state is saved there. */
const { SCREENSHOTS } = process.env;

// One sitting, in order: each test goes on from where the last left off.
describe.runIf(process.platform === 'linux')('the side panel', () => {
  let app: TestApp;
  let rig: BrowserWithExtension;
  let provider: MockProvider;
  let shop: TestSite;
  let tab: Page;
  let panel: Page;
  let restartedApp: number | undefined;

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
    if (restartedApp) process.kill(restartedApp, 'SIGKILL');
    await rig?.stop();
    await Promise.all([app?.stop(), shop?.stop(), provider?.stop()]);
  });

  const inApp = personAt(() => app);
  const button = (name: string) => panel.getByRole('button', { name, exact: true });
  const armed = (name: string) => panel.getByRole('button', { name, exact: true, disabled: false });
  const shows = (text: string | RegExp) =>
    panel.getByText(text).filter({ visible: true }).first().waitFor();
  const answer = () => panel.getByRole('article', { name: 'Answer' }).last().innerText();
  const badge = () => rig.worker.evaluate(() => chrome.action.getBadgeText({}));
  const groups = () => rig.worker.evaluate(() => chrome.tabGroups.query({}));
  const tabs = (): Promise<any[]> => rig.worker.evaluate(() => chrome.tabs.query({}));
  const sendFromPanel = (name: string, input: unknown = {}) =>
    panel.evaluate(([one, two]) => (globalThis as any).chaperone.request(one, two), [name, input]);

  /** A step at which the model says nothing until the test lets it. */
  function heldStep() {
    let release!: (step: MockStep) => void;
    const released = new Promise<any>((resolve) => (release = resolve));
    provider.script.push(() => released);
    return release;
  }

  async function startTask(words: string) {
    if (await button('New task').isVisible()) await button('New task').click();
    await panel.getByRole('textbox', { name: 'Task' }).fill(words);
    await panel.keyboard.press('Enter');
  }

  /** At 320 px, in both themes: no serious axe-core finding, and nothing too wide. */
  async function review(name: string) {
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

  async function pair() {
    await button('Pair').click();
    const code = await panel.locator('.pairing-code').innerText();
    await inApp.shows(`asks to pair, with the code ${code}`);
    await inApp.armed('Pair').waitFor();
    await inApp.review('pairing');
    await inApp.armed('Pair').click();
    await panel.getByRole('textbox', { name: 'Task' }).waitFor();
  }

  test('it asks for nothing with which to drive a page', () => {
    const manifest = JSON.parse(
      readFileSync(path.join(ROOT, 'dist/extension/manifest.json'), 'utf8'),
    );
    expect(manifest.permissions).not.toContain('debugger');
    expect(
      Object.keys(manifest).filter((key) => /host_perm|content_scripts|web_acc/.test(key)),
    ).toEqual([]);
  });

  test('the Chrome screen registers the host with the browsers found, and removes it', async () => {
    const hosts = path.join(app.env.XDG_CONFIG_HOME!, 'chromium/NativeMessagingHosts');
    await app.open('Chrome');
    await inApp.button('Set up').click();
    await inApp.shows(/Set up for .*Chromium/);
    expect(existsSync(path.join(hosts, 'app.chaperone.host.json'))).toBe(true);
    await inApp.shows('Press Load unpacked');
    await inApp.button('Remove').focus();
    await inApp.review('side-panel-set-up');
    await inApp.button('Remove').click();
    await inApp.shows('Not set up');
    expect(existsSync(path.join(hosts, 'app.chaperone.host.json'))).toBe(false);
  });

  test('it opens by its shortcut, and can do nothing until it is paired in the app', async () => {
    panel = await rig.openPanel();
    await shows('Pair with the app');
    await review('unpaired');
    expect(await sendFromPanel('run.active')).toMatchObject({ ok: false, fault: 'refused' });
    await pair();
    expect(await sendFromPanel('run.active')).toMatchObject({ ok: true });
    await inApp.shows('Paired with Chromium');
  });

  test('it shows what is missing, and attaches', async () => {
    await shows('Attach this browser');
    await shows('Choose a model in the app');
    await review('missing');
    const attach = { way: 'endpoint', url: rig.chromium.endpoint };
    await app.send('settings.update', { changes: { attach } });
    await app.send('provider.save', { provider: provider.settings });
    await button('Attach').click();
    await panel.getByText('Attach this browser').waitFor({ state: 'detached' });
  });

  test('it shows what the model sees of this tab', async () => {
    await button('What the model sees').click();
    await panel.getByRole('img', { name: 'The masked screenshot' }).waitFor();
    await review('sees');
    await button('Show the text').click();
    const pageMap = await panel.getByRole('group', { name: 'Page map' }).innerText();
    expect(pageMap).toContain('Signed in as [EMAIL_1]');
    await panel.keyboard.press('Escape');
  });

  test('a purchase waits on a card, in the tab’s own group, with a badge', async () => {
    const markup = '<img src=x onerror="document.title=1">';
    provider.script.push(fillReceipt, pay, done(`Paid. The receipt goes to [EMAIL_1]. ${markup}`));
    await startTask('Finish this checkout');
    await armed('Approve').waitFor();
    await review('card');
    await expect.poll(badge).toBe('1');
    await expect.poll(groups).toMatchObject([{ title: 'Finish this checkout', color: 'orange' }]);
    expect(ordersAt(shop)).toEqual([]);
  });

  test('no page and no other extension reaches the panel, or answers that card', async () => {
    const [{ id: card }] = (await app.send('run.active')).approvals;
    const target = { id: EXTENSION_ID, url: PANEL_URL, card };
    const page = await rig.context.newPage();
    await page.goto(shop.url('/notes', 'other'));
    for (const [name, attempt] of Object.entries(ATTEMPTS_BY_A_PAGE))
      expect.soft(await page.evaluate(attempt, target), name).toBe(false);
    const views = await rig.worker.evaluate(() => chrome.runtime.getContexts({}));
    expect(views.map(({ contextType }: any) => contextType).sort()).toEqual([
      'BACKGROUND',
      'SIDE_PANEL',
    ]);
    for (const [name, attempt] of Object.entries(ATTEMPTS_BY_AN_EXTENSION))
      expect.soft(await rig.otherWorker.evaluate(attempt, target), name).toBe(false);
    // The controls: from our own panel and worker, the same attempts get through.
    for (const name of ['start the native host', 'connect to the worker'] as const) {
      const from = name === 'connect to the worker' ? panel : rig.worker;
      const attempt = ATTEMPTS_BY_AN_EXTENSION[name]!;
      expect(await from.evaluate(attempt, { ...target, card: 'none' }), name).toBe(true);
    }
    // Chrome did let the other extension open the page in a tab. There it is an empty shell.
    const shell = rig.context.pages().find((each) => each.url() === PANEL_URL)!;
    await shell.getByText('Chaperone works beside the page').waitFor();
    expect(await shell.evaluate(ATTEMPTS_BY_AN_EXTENSION['connect to the worker']!, target)).toBe(
      false,
    );
    expect((await app.send('run.active')).approvals).toHaveLength(1);

    // The panel follows the tab in front.
    await panel.getByRole('heading', { name: 'Notes' }).waitFor();
    for (const other of rig.context.pages())
      if (other !== tab && other !== panel) await other.close();
    await panel.getByRole('heading', { name: 'Finish this checkout' }).waitFor();
  });

  test('the panel cannot make a yes last, read the vault or loosen a run', async () => {
    const [{ id }] = (await app.send('run.active')).approvals;
    for (const [name, input] of [
      ['approval.answer', { id, answer: { decision: 'approve', scope: 'always' } }],
      ['vault.list', {}],
      ['settings.update', { changes: { mode: 'hands-off' } }],
      ['run.start', { task: 'Pay', mode: 'hands-off' }],
    ] as const)
      expect(await sendFromPanel(name, input), name).toMatchObject({ ok: false, fault: 'refused' });
  });

  test('the run goes on while the panel is closed, and a yes by keyboard places one order', async () => {
    const closed = panel.waitForEvent('close');
    rig.xdotool('key', 'alt+shift+k');
    await closed;
    panel = await rig.openPanel();
    await shows('Type into “Receipt to”');
    await panel.keyboard.press('Control+j');
    await armed('Approve').waitFor();
    await panel.keyboard.press('a');

    expect(await answer()).toContain(`Paid. The receipt goes to ${EMAIL}. <img src=x`);
    expect(await panel.locator('img').count()).toBe(0);
    expect(ordersAt(shop)).toEqual([`receipt=${EMAIL}`]);
    expect(provider.requests.map(({ raw }) => raw).join()).not.toContain(EMAIL);
    await review('answer');
    await expect.poll(badge).toBe('');
    // The tab was the person's, so it is theirs again.
    await expect.poll(groups).toEqual([]);
  });

  test('a run cannot open the panel, and a site’s card here has no “Always”', async () => {
    provider.script.push(
      { tool: 'navigate', input: { url: PANEL_URL } },
      { tool: 'navigate', input: { url: shop.url('/notes', 'stranger') } },
      done('Left it.'),
    );
    await startTask('Look around');
    await armed('Allow for this task').waitFor();
    expect(provider.requests.at(-1)!.result).toMatch(/http/);
    expect((await tabs()).map(({ url }) => url)).toEqual([shop.url('/order')]);
    expect(await panel.getByRole('button', { name: /Always/ }).count()).toBe(0);
    await button('Deny').click();
    await shows('Left it.');
  });

  test('of two tabs at one address the run gets the one in front; dragging gives and takes tabs', async () => {
    await tab.goto(shop.url('/notes'));
    const twin = await rig.context.newPage();
    await twin.goto(shop.url('/notes'));
    await twin.evaluate(() => document.body.append('The second twin'));
    await panel.getByRole('heading', { name: 'Notes' }).waitFor();
    const [first, second] = (await tabs()).map(({ id }) => id);
    const grouped = async () =>
      (await tabs()).filter(({ groupId }) => groupId >= 0).map(({ id }) => id);
    const asked = provider.requests.length;
    const release = heldStep();
    await startTask('Read the notes');
    await expect.poll(() => provider.requests[asked]?.page).toContain('The second twin');
    await expect.poll(grouped).toEqual([second]);
    await expect.poll(groups).toMatchObject([{ color: 'blue' }]);

    await button('Pause').click();
    await expect.poll(groups).toMatchObject([{ color: 'yellow' }]);
    await button('Resume').click();

    const [{ id: groupId }] = await groups();
    const dragIn = () =>
      rig.worker.evaluate((into) => chrome.tabs.group(into), { tabIds: first, groupId });
    const dragOut = (id: number) => rig.worker.evaluate((out) => chrome.tabs.ungroup(out), id);
    await dragIn();
    await button('Deny').click();
    await expect.poll(grouped).toEqual([second]);
    await dragIn();
    await armed('Approve').click();
    await shows('I have given you tab 2.');

    await dragOut(second);
    await expect.poll(() => app.send('chrome.tabs')).toHaveLength(1);
    provider.script.push({ tool: 'tabs', input: { action: 'list' } });
    const end = heldStep();
    release({ tool: 'tabs', input: { action: 'list' } });
    await expect.poll(() => provider.requests.length).toBe(asked + 3);
    expect(provider.requests.at(-1)!.raw).toContain('Tab 2:');
    expect(provider.requests.at(-1)!.raw).not.toContain('Tab 1:');

    await dragOut(first);
    await shows('Stopped, because you took its last tab back.');
    end(done('Too late.'));
    expect(await tabs()).toHaveLength(2);
    await twin.close();
  });

  test('the context menu asks about a selection, and adds it to “always mask”', async () => {
    const choose = async (menuItemId: string) => {
      await tab.getByRole('heading').selectText();
      await rig.worker.evaluate(
        async (info) => {
          const [front] = await chrome.tabs.query({ active: true });
          chrome.contextMenus.onClicked.dispatch(info, front);
        },
        { menuItemId, selectionText: 'Zanzibar' },
      );
    };
    await choose('mask');
    await shows('is always masked from now on');
    expect((await app.send('settings.get')).settings.privacy.alwaysMask).toEqual(['Zanzibar']);

    provider.script.push(done('It is a word of yours.'));
    await choose('ask');
    await panel.getByRole('radio', { name: 'Chat', checked: true }).waitFor();
    await button('Start').click();
    await shows('It is a word of yours.');
    expect(provider.requests.at(-1)!.page).toMatch(/The person has selected: \[\w+_\d+\]/);
    await button('New task').click();
  });

  test('the DevTools panel chats about the element selected in Elements', async () => {
    const session = await rig.browser.newBrowserCDPSession();
    const { targetInfos } = await session.send('Target.getTargets');
    const { targetId } = targetInfos.find(({ url }) => url === tab.url())!;
    const devtools = await openDevTools(rig, targetId);
    provider.script.push(done('It is a paragraph.'));
    await devtools.inspect('#contact');
    await expect
      .poll(() => devtools.inPanel('document.body.innerText'))
      .toContain('p#contact.lead');
    await devtools.type('What is this element?');
    await expect
      .poll(() => devtools.inPanel('document.body.innerText'))
      .toContain('It is a paragraph.');
    const { page, raw } = provider.requests.at(-1)!;
    expect(page).toMatch(/selected, in DevTools: p#contact\.lead[^]*Text: Write to \[EMAIL_1\]/);
    expect(raw).not.toContain(EMAIL);
    await devtools.close();
  });

  test('with no page in front, a skill’s extraction runs in a tab of its own, and its table is saved', async () => {
    const blank = await rig.context.newPage();
    await shows('In a new background tab');
    await panel.getByRole('radio', { name: 'Extract' }).click();
    await panel.getByLabel('Columns').fill('Email');
    await panel.getByRole('textbox', { name: 'Task' }).fill('');
    await panel.keyboard.type('/');
    await panel.getByPlaceholder('Choose a skill…').fill('summarise');
    await panel.getByRole('option', { name: '/summarise', selected: true }).waitFor();
    await panel.keyboard.press('Enter');
    await panel.getByRole('dialog', { name: '/summarise' }).getByRole('textbox').fill('my notes');
    await button('Use').click();
    await expect
      .poll(() => panel.getByRole('textbox', { name: 'Task' }).inputValue())
      .toContain('Read all of my notes');
    await review('extract');

    const asked = provider.requests.length;
    provider.script.push({ tool: 'navigate', input: { url: shop.url('/notes') } });
    const release = heldStep();
    await button('Start').click();
    await armed('Allow for this task').click();
    await expect.poll(() => provider.requests.length).toBe(asked + 2);
    await expect.poll(groups).toMatchObject([{ color: 'blue' }]);
    await panel.getByRole('textbox', { name: 'Message' }).fill('Only the address.');
    await panel.keyboard.press('Enter');
    await shows('Only the address.');
    await button('Take over in Chrome').click();
    await shows('The tab is yours');
    await button('Resume').click();
    provider.script.push(
      { tool: 'add_rows', input: { rows: [{ Email: '[EMAIL_1]' }] } },
      done('One row.'),
    );
    release({ text: 'One moment.' });
    await panel.getByRole('cell', { name: EMAIL }).waitFor();
    await expect.poll(groups).toMatchObject([{ color: 'green' }]);
    await review('table');

    const downloadPath = path.join(rig.chromium.profile, 'downloads');
    const session = await rig.browser.newBrowserCDPSession();
    await session.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });
    await button('CSV').click();
    await expect
      .poll(() => readFileSync(path.join(downloadPath, 'table.csv'), 'utf8'))
      .toContain(EMAIL);
    await button('Copy the answer').click();
    await shows('Copied.');
    await blank.close();
  });

  test('revoking shuts it out at once, and clears what it showed', async () => {
    await app.open('Chrome');
    await inApp.button('Revoke').click();
    await shows('Pair with the app');
    expect(await sendFromPanel('run.active')).toMatchObject({ ok: false, fault: 'refused' });
    await pair();
  });

  test('opening the panel starts the app if it is closed, and the pairing has lasted', async () => {
    await app.electron.close();
    await shows('Chaperone is closed');
    const closed = panel.waitForEvent('close');
    await panel.evaluate(() => void setTimeout(() => window.close()));
    await closed;
    panel = await rig.openPanel();
    await panel
      .getByRole('textbox', { name: 'Task' })
      .waitFor()
      .finally(() => {
        // Electron's lock names the process that holds it.
        const lock = readlinkSync(path.join(app.home, 'window/SingletonLock'));
        restartedApp = Number(lock.split('-').at(-1));
      });
  });
});
