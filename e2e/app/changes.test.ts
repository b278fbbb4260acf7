import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startApp, type TestApp } from '../rig/app.ts';
import { startChromium, type TestChromium } from '../rig/chromium.ts';
import { startMockProvider, type MockProvider, type MockStep } from '../rig/mock-provider.ts';
import { startSite, type TestSite } from '../rig/site.ts';
import { personAt, prepareForReview } from '../rig/window-review.ts';

// One sitting, in order.
describe.runIf(process.platform === 'linux')('a new user and a page that saves by script', () => {
  let app: TestApp;
  let chromium: TestChromium;
  let site: TestSite;
  let model: MockProvider;
  const { armed, button, field, review, shows } = personAt(() => app);
  const saved = () =>
    site.requests.filter(({ method }) => method === 'PUT').map(({ body }) => body);
  const card = () => app.window.locator('.waiting-card');

  const retitle = (text: string): MockStep[] => [
    (request) => ({ tool: 'type', input: { ref: request.ref('Title'), text } }),
    (request) => ({ tool: 'click', input: { ref: request.ref('Save') } }),
  ];
  const start = (task: string) =>
    app.send('run.start', { task, url: site.url(), provider: model.settings });

  beforeAll(async () => {
    [app, chromium, model, site] = await Promise.all([
      startApp(),
      startChromium(),
      startMockProvider(),
      startSite({
        '/': `<h1>Edit note</h1><label>Title <input id="box" value="Call ines@post.example"></label>
          <button onclick="fetch('/notes/12', { method: 'PUT', body: JSON.stringify({ title: box.value }) })">Save</button>`,
        '/notes/12': 'Saved',
      }),
    ]);
    await app.send('chrome.attach', { way: 'endpoint', url: chromium.endpoint });
    await prepareForReview(app);
  });
  afterAll(async () => {
    await app?.stop();
    await Promise.all([chromium?.stop(), site?.stop(), model?.stop()]);
  });

  test('the card shows real values and the request, and "Always" covers the next save', async () => {
    model.script.push(...retitle('Monday'), ...retitle('Tuesday'));
    await start('Rename the note');
    await app.open('Rename the note');
    await card().getByText('The exact request').click();
    expect(await card().innerText()).toMatch(
      /Call ines@post\.example → Monday[^]*PUT http:\S+\/notes\/12\s+{"title":"Monday"}/,
    );
    expect(await card().innerText()).not.toContain('[EMAIL');
    await review('change-card');
    expect(saved()).toEqual([]);

    await armed('Always').click();
    await app.window.getByRole('article', { name: 'Answer' }).waitFor();
    expect(saved()).toEqual(['{"title":"Monday"}', '{"title":"Tuesday"}']);
  });

  test('"What changed" lists both writes', async () => {
    await button('What changed').click();
    await expect.poll(() => app.window.getByText('Accepted (200)').count()).toBe(2);
    await review('what-changed');
  });

  test('once revoked it asks again, and a note withdraws the card', async () => {
    await app.open('Settings');
    await button(/^Revoke/).scrollIntoViewIfNeeded();
    await review('allowed-changes');
    await button(/^Revoke/).click();

    model.script.push(...retitle('Wednesday'));
    await start('Rename it again');
    await app.open('Rename it again');
    await card().waitFor();
    await field('Message').fill('Leave it after all');
    await field('Message').press('Enter');
    await shows(/Withdrawn/);
    await expect.poll(() => model.requests.at(-1)!.raw).toContain('Leave it after all');
    expect(saved()).toHaveLength(2);
  });
});
