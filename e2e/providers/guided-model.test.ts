// The guide reads real page maps, results and cautions here. Only the model's replies are scripted.
import { EventEmitter } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { connectRpc, ON_DEVICE_PROVIDER, type HelperProcess } from '@chaperone/core';
import { ChatRuntime, type Prompt } from '@chaperone/providers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CHECKOUT, EMAIL, ordersAt } from '../rig/checkout.ts';
import { startChromium } from '../rig/chromium.ts';
import { anApproval, anEnd, helpersFor, startTestEngine } from '../rig/engine.ts';
import { startSite } from '../rig/site.ts';

const EAGER = /an action|is relevant|be submitted|You need to|Pay/;

/** It always wants to go on, and to pay. */
function eagerModel(prompts: Prompt[]): HelperProcess {
  const pipe = new EventEmitter();
  const end = (mine: string, theirs: string) => ({
    post: (message: unknown) => void setImmediate(() => pipe.emit(theirs, message)),
    onMessage: (listener: (message: unknown) => void) => void pipe.on(mine, listener),
  });
  connectRpc(end('helper', 'engine'), {
    generate(_: number, { prompt }: { prompt: Prompt }) {
      prompts.push(prompt);
      const pieces = prompt.template!.map((piece) =>
        'oneOf' in piece
          ? (piece.oneOf.find((text) => EAGER.test(text)) ?? piece.oneOf[0])
          : '[EMAIL_1]',
      );
      return { text: pieces.join(''), reasoning: [], calls: [], usage: {} };
    },
  });
  return { ...end('engine', 'helper'), onExit() {}, kill() {} };
}

async function startPaying(order: Parameters<typeof startSite>[0][string]) {
  const models = await mkdtemp(path.join(tmpdir(), 'chaperone-models-'));
  const { entry } = new ChatRuntime(models, { downloadFile: async () => {}, onProgress() {} });
  const model = path.join(models, 'scripted.gguf');
  await mkdir(path.dirname(entry), { recursive: true });
  await Promise.all([writeFile(entry, ''), writeFile(model, 'GGUF')]);
  vi.stubEnv('CHAPERONE_MODELS', models);
  const [chromium, site] = await Promise.all([
    startChromium(),
    startSite({ ...CHECKOUT, '/order': order }),
  ]);
  const prompts: Prompt[] = [];
  const engine = await startTestEngine(chromium.endpoint, {
    startHelper: (role) =>
      role === 'local-model' ? eagerModel(prompts) : helpersFor(process.env)(role),
  });
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await engine.discard();
    await Promise.all([chromium.stop(), site.stop(), rm(models, { recursive: true })]);
  });
  await engine.send('vault.unlock', { passphrase: 'seven quiet herons' });
  const cards = new Map<string, string>();
  engine.subscribe((event) => {
    const card = anApproval(event);
    if (!card || cards.has(card.id)) return;
    cards.set(card.id, card.title);
    void engine.send('approval.answer', { id: card.id, answer: { decision: 'approve' } });
  });
  const provider = { ...ON_DEVICE_PROVIDER, model };
  const end = engine.next(anEnd);
  const task = { task: `Pay, with a receipt to ${EMAIL}.`, url: site.url(), closeTabs: true };
  const { runId } = await engine.send('run.start', { ...task, provider });
  return { engine, site, prompts, cards, provider, runId, end };
}

test('a guided purchase is masked, has its card, and is the last step', async () => {
  const { site, prompts, cards, end } = await startPaying(
    '<form method="post" action="/order"><button>Pay again</button></form>',
  );
  expect(await end).toMatchObject({
    status: 'completed',
    shown: expect.stringContaining('Clicked “Pay $84.10”. The site accepted it.'),
  });
  expect(ordersAt(site)).toEqual([`receipt=${EMAIL}`]);
  expect([...cards.values()]).toContainEqual(expect.stringContaining('$84.10'));
  expect(JSON.stringify(prompts)).toContain('Signed in as [EMAIL_1]');
  expect(JSON.stringify(prompts)).not.toContain('priya');
});

test('Continue after a stop during the payment does not pay again, though every card gets a yes', async () => {
  const { engine, site, provider, runId, end } = await startPaying(() => {});
  await expect.poll(() => ordersAt(site)).toHaveLength(1);
  await engine.send('run.stop', { runId });
  await end;
  const again = engine.next(anEnd);
  await engine.send('run.continue', { runId, provider });
  expect((await again).shown).toContain('so as not to repeat a change');
  expect(ordersAt(site)).toHaveLength(1);
});
