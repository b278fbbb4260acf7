import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf, OPTIONAL_KINDS } from '@chaperone/core';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { chromiumPath } from '../../../../e2e/rig/chromium.ts';
import { createPerceiver, type LocalPerceiver } from '../perceiver.ts';
import { refineWith } from '../text/model-findings.ts';
import { TextFinder } from '../text/text-finder.ts';
import { MODEL_FILES } from './manifest.ts';
import { pullModels } from './pull.ts';

const modelsFolder = fileURLToPath(
  new URL('../../../../node_modules/.cache/models', import.meta.url),
);
const unreachable = await pullModels({
  folder: modelsFolder,
  signal: AbortSignal.timeout(90_000),
}).then(
  () => false,
  (error: unknown) => (console.warn(`The name model is not tested: ${messageOf(error)}`), true),
);

async function valuesIn(perceiver: LocalPerceiver, text: string): Promise<string[]> {
  const [findings] = await perceiver.findInText([{ text }], OPTIONAL_KINDS);
  return findings!.map(({ start, end }) => text.slice(start, end));
}

const UNLISTED = 'Yesterday 😀 I had lunch with Quenthia and her brother.';

describe.skipIf(unreachable)('with the model from the hub', () => {
  const perceiver = createPerceiver({ modelsFolder });
  afterAll(() => perceiver.close());

  test('a name in no list is found, also after 5,000 words that each need reading', async () => {
    expect(await valuesIn(perceiver, UNLISTED)).toEqual(['Quenthia']);
    const filler = 'We moved the whole service to Kubernetes in the spring. '.repeat(500);
    expect(await valuesIn(perceiver, filler + UNLISTED)).toEqual(['Quenthia']);
  });

  test.each([
    ['Вчера Воронцова подписала договор.', 'Воронцова'],
    ['昨天我和欧阳晓峰一起吃饭。', '欧阳晓峰'],
    ['資料は佐々木さんに渡しました。', '佐々木'],
    ['وصل فهد المطيري إلى المكتب صباحا', 'فهد المطيري'],
    ['OLUWASEUN ADEYEMI 2409.49', 'OLUWASEUN ADEYEMI'],
  ])('the name in %j is found', async (text, name) => {
    expect(await valuesIn(perceiver, text)).toEqual([name]);
  });

  test.each([
    'Add to Cart',
    'Sony Bravia 55 Inch TV',
    'Sair',
    'Deploy with Terraform on Fargate',
    'It takes YYYY-MM-DD.',
    'It takes YYYY-Www.',
    'Blue Bottle Coffee 6.50',
    '账户管理',
  ])('%j stays', async (text) => expect(await valuesIn(perceiver, text)).toEqual([]));

  test('a model that arrives is used at once, and a damaged one is reported and mended', async () => {
    const folder = await mkdtemp(path.join(tmpdir(), 'chaperone-models-'));
    const own = createPerceiver({ modelsFolder: folder });
    onTestFinished(() => own.close().then(() => rm(folder, { recursive: true })));
    expect(await valuesIn(own, UNLISTED)).toEqual([]);

    await pullModels({ folder, from: modelsFolder });
    const weights = await open(path.join(folder, MODEL_FILES[0]!.path), 'r+');
    await weights.write('damage', 50_000).finally(() => weights.close());
    expect((await own.status()).weaknesses).toEqual([expect.stringContaining('is damaged')]);

    await pullModels({ folder, from: modelsFolder });
    expect(await valuesIn(own, UNLISTED)).toEqual(['Quenthia']);
  });

  const chromium = path.dirname(realpathSync(chromiumPath()));
  const softwareGpu = [chromium, '/usr/lib/chromium']
    .map((folder) => path.join(folder, 'vk_swiftshader_icd.json'))
    .find(existsSync);

  const hasVulkan = String(spawnSync('/sbin/ldconfig', ['-p']).stdout).includes('libvulkan.so.1');

  test.runIf(softwareGpu && hasVulkan)(
    'WebGPU really runs, agrees with the CPU, and loses the trial when it is only software',
    async () => {
      vi.stubEnv('VK_ICD_FILENAMES', softwareGpu);
      vi.stubEnv('CHAPERONE_DEVICE', 'webgpu');
      onTestFinished(() => {
        vi.unstubAllEnvs();
      });
      expect((await perceiver.status()).device).toMatch(/^CPU \(WebGPU was slower: \d+ ms/);
    },
  );
});

test('when the model throws, no finding comes back', async () => {
  const broken = refineWith({ tag: () => Promise.reject(new Error('broken')) });
  await expect(new TextFinder().find([{ text: UNLISTED }], [], broken)).rejects.toThrow('broken');
});
