// Batches and saved workflows in the agent's loop.
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { done } from '../rig/checkout.ts';
import { startChromium, type TestChromium } from '../rig/chromium.ts';
import { anApproval, anEnd, startTestEngine, type TestEngine } from '../rig/engine.ts';
import { startMockProvider, type MockProvider } from '../rig/mock-provider.ts';
import { startSite, type TestSite } from '../rig/site.ts';

const EMAIL = 'ines.varga@mailbox.example';
const FORM = `<p>Signed in as ${EMAIL}</p>
  <form method="post" action="/joined"><label>Email <input name="email"></label><button>Join</button></form>`;

let chromium: TestChromium;
let site: TestSite;
let mock: MockProvider;
let engine: TestEngine;
let onCard: () => Promise<unknown>;

beforeAll(async () => {
  chromium = await startChromium();
  engine = await startTestEngine(chromium.endpoint);
  await engine.send('settings.update', { changes: { mode: 'ask-before-changes' } });
  engine.subscribe((event) => {
    const card = anApproval(event);
    const answer = { decision: 'approve' } as const;
    if (card) void onCard().then(() => engine.send('approval.answer', { id: card.id, answer }));
  });
});
afterAll(async () => {
  await engine.discard();
  await chromium.stop();
});
beforeEach(async () => {
  site = await startSite({ '/': FORM, '/joined': '<p>You are on the list.' });
  mock = await startMockProvider();
  onCard = async () => {};
  await engine.send('provider.save', { provider: mock.settings });
});
afterEach(() => Promise.all([site.stop(), mock.stop()]));

async function start(task: string, url = site.url()) {
  const end = engine.next(anEnd);
  return { ...(await engine.send('run.start', { task, url, closeTabs: true })), end };
}
const posted = () =>
  site.requests
    .filter(({ method }) => method === 'POST')
    .map(({ body }) => decodeURIComponent(body));

test('a task is one reply, is kept with its batch, and the second time is one call', async () => {
  const code = `await type({ target: { label: 'Email' }, text: '[EMAIL_1]' });
    await click({ target: { name: 'Join' } })`;
  const checks = [{ type: 'text_contains', value: 'on the list' }];
  mock.script.push({
    calls: [
      { tool: 'batch', input: { code } },
      { tool: 'done', input: { answer: 'Joined.', checks } },
    ],
  });
  const first = await start(`Put ${EMAIL} on the list`);
  expect([(await first.end).status, mock.requests.length]).toEqual(['completed', 1]);
  await engine.send('workflow.saveRun', { runId: first.runId });

  const name = 'Put … on the list';
  const again = { tool: 'workflow', input: { name, inputs: { email: '[EMAIL_1]' } } };
  mock.script.push(again, done('Joined.'));
  expect((await (await start('Add tam@mail.example too')).end).status).toBe('completed');
  expect(mock.requests[1]!.page).toContain(`- "${name}" inputs: email`);
  expect(mock.requests[2]!.result).toContain('The workflow has run, and its check held.');
  expect(posted()).toEqual([`email=${EMAIL}`, 'email=tam@mail.example']);

  mock.script.push(again);
  await (
    await start('Add tam@mail.example', site.url('/', 'club'))
  ).end;
  expect(mock.requests[3]!.page).not.toContain(name);
  expect(mock.requests[4]!.result).toContain('This site has no workflow of that name.');
  expect(mock.requests.map(({ raw }) => raw).join()).not.toMatch(/mail(box)?\.example/);
});

test.each([
  ['a stored change', `await click({ target: { name: 'Join' } })`, 1],
  ['nothing stored', `await navigate({ url: '/joined' })`, 2],
])('a batch that goes back after %s takes the replies that it should', async (_, step, replies) => {
  await site.stop();
  site = await startSite({
    '/': `<button onclick="fetch('/joined', { method: 'POST', body: 'plan=gold' }).then(() => (location.hash = 'in'))">Join</button>`,
    '/joined': '<p>You are on the list.',
  });
  const code = `${step.replace('/joined', site.url('/joined'))}; await back()`;
  const finish = { tool: 'done', input: { answer: 'Joined.' } };
  mock.script.push({ calls: [{ tool: 'batch', input: { code } }, finish] }, finish);
  await (
    await start('Join')
  ).end;
  expect(mock.requests).toHaveLength(replies);
});

test("a workflow answers no guess of the model's, and leaves it the page where it stopped", async () => {
  await engine.send('workflow.save', {
    text: `version: 1\nname: Check\nsites: [shop.localhost]\ninputs: { who: {} }\nsteps:
  - type: { target: { css: input }, text: hello }
  - expect: { text_contains: "{{who}}", timeout: 0 }`,
  });
  const ask = (who: string) => ({ tool: 'workflow', input: { name: 'Check', inputs: { who } } });
  mock.script.push(ask(EMAIL), ask('nobody@mailbox.example'), ask('[EMAIL_1]'));
  await (
    await start('Look.')
  ).end;
  const [right, wrong, masked] = mock.requests.slice(1).map(({ result }) => result);
  expect(right).toMatch(/The workflow stopped[^]*Typed[^]*Go on from this page/);
  expect(wrong).toBe(right);
  expect(masked).toContain('its check held');
});

test('a pause holds a batch between its steps, and a note ends it', async () => {
  site.routes['/'] =
    `<button onclick="fetch('/tick', { method: 'POST', body: 'tick' })">Save</button>`;
  const code = `for (let round = 0; round < 3; round++) await click({ target: { name: 'Save' } })`;
  mock.script.push({ tool: 'batch', input: { code } });
  const clicked = engine.next(
    (event) =>
      event.type === 'run.entry' &&
      event.entry.type === 'step' &&
      event.entry.step.tool === 'click' &&
      event.entry.step.outcome,
  );
  onCard = () => engine.send('run.pause', { runId });
  const { runId, end } = await start('Save three times.');
  await clicked;
  await engine.send('run.message', { runId, text: 'Once is enough.' });
  await engine.send('run.resume', { runId });
  await end;
  expect(posted()).toEqual(['tick']);
  expect(mock.requests[1]!.result).toMatch(/the person stepped in[^]*Clicked “Save”/);
  expect(mock.requests[1]!.raw).toContain('Once is enough.');
});

test('a task does not end unseen on a batch whose last step put up a question', async () => {
  site.routes['/asks'] =
    `<button onclick="box.showModal()">Tidy</button><dialog id="box">Sure?</dialog>`;
  const code = `await click({ target: { name: 'Tidy' } })`;
  mock.script.push(
    {
      calls: [
        { tool: 'batch', input: { code } },
        { tool: 'done', input: { answer: 'Tidied.' } },
      ],
    },
    done('It asks first.'),
  );
  const { end } = await start('Tidy up', site.url('/asks'));
  expect(await end).toMatchObject({ answer: 'It asks first.' });
});
