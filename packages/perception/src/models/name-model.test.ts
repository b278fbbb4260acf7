import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { cp, mkdtemp, open, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { OPTIONAL_KINDS } from '@chaperone/core';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { chromiumPath } from '../../../../e2e/rig/chromium.ts';
import { createPerceiver, type LocalPerceiver } from '../perceiver.ts';
import { refineWith } from '../text/model-findings.ts';
import { TextFinder } from '../text/text-finder.ts';
import { shippedModelFolder } from './shipped-files.ts';

const modelsFolder = path.join(tmpdir(), 'chaperone-no-models');

async function valuesIn(perceiver: LocalPerceiver, text: string): Promise<string[]> {
  const [findings] = await perceiver.findInText([{ text }], OPTIONAL_KINDS);
  return findings!.map(({ start, end }) => text.slice(start, end));
}

const UNLISTED = 'Yesterday 😀 I had lunch with Quenthia and her brother.';

describe('the model in the package', () => {
  const perceiver = createPerceiver({ modelsFolder });
  afterAll(() => perceiver.close());

  const inField = { label: 'Name', field: { type: 'text' } };
  test.each([
    ['Reading lamp 1', inField, []],
    ['Hope green', inField, ['Hope green']],
    ['https://shop.example/orders/?_facets=True', { isUrl: true }, []],
    ['https://shop.example/orders/?q=Quenthia+Varga', { isUrl: true }, ['Quenthia+Varga']],
    ['Admin', { label: 'Change your login password.' }, []],
    ['Admin', { label: 'Password' }, ['Admin']],
    ["don't care", { label: 'Assigned to:' }, []],
  ])('in its place on a page, %s', async (text, context, values) => {
    const [findings] = await perceiver.findInText([{ text, context }], OPTIONAL_KINDS);
    expect(findings!.map(({ start, end }) => text.slice(start, end))).toEqual(values);
  });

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
    ['이름은 김민준입니다', expect.stringContaining('김민준')],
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
    'Klembord...',
    'Schowek jest pusty.',
    'Bekijk posts van',
    '2. Alto',
    'Set the colour of the slide to #2D1B69.',
    'We invite you to speak at the Summit 2026 in Paris.',
    "Ce nom d'utilisateur est déjà présent",
    '해당 이름은 사용할 수 없습니다',
  ])('%j stays', async (text) => expect(await valuesIn(perceiver, text)).toEqual([]));

  test('an app’s word on a short line of a longer text stays', async () => {
    const mail = 'Segue o boleto de maio. Qualquer coisa fala com o Robson.\nAbs,\nThaís';
    expect(await valuesIn(perceiver, mail)).toEqual(['Robson', 'Thaís']);
  });

  test('a name is found after a million characters', async () => {
    const filler = `${'- '.repeat(10)}${' '.repeat(400)}\n`.repeat(2500);
    expect(await valuesIn(perceiver, filler + UNLISTED)).toEqual(['Quenthia']);
  });

  test('takes less than 50 MB', async () => {
    const folder = shippedModelFolder('name-model');
    const files = await Promise.all(
      (await readdir(folder)).map((name) => stat(path.join(folder, name))),
    );
    expect(files.reduce((sum, { size }) => sum + size, 0)).toBeLessThan(50e6);
  });

  test('when it is missing or damaged, nothing is answered', async () => {
    const nameModelFolder = await mkdtemp(path.join(tmpdir(), 'chaperone-models-'));
    const own = createPerceiver({ modelsFolder, nameModelFolder });
    onTestFinished(() => own.close().then(() => rm(nameModelFolder, { recursive: true })));
    await expect(valuesIn(own, UNLISTED)).rejects.toThrow(/is missing.*Install Chaperone again/);

    await cp(shippedModelFolder('name-model'), nameModelFolder, { recursive: true });
    const weights = await open(path.join(nameModelFolder, 'tagger.weights'), 'r+');
    await weights.write('damage', 500_000).finally(() => weights.close());
    await expect(valuesIn(own, UNLISTED)).rejects.toThrow('tagger.weights is damaged');
    expect((await own.status()).weaknesses).toEqual([expect.stringContaining('is damaged')]);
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
      const marks = await mkdtemp(path.join(tmpdir(), 'chaperone-models-'));
      vi.stubEnv('CHAPERONE_MODELS', marks);
      onTestFinished(() => {
        vi.unstubAllEnvs();
        return rm(marks, { recursive: true });
      });
      expect((await perceiver.status()).device).toMatch(/^CPU \(WebGPU was slower: \d+ ms/);
    },
  );
});

test('when the model throws, no finding comes back', async () => {
  const broken = refineWith({ tag: () => Promise.reject(new Error('broken')) });
  await expect(new TextFinder().find([{ text: UNLISTED }], [], broken)).rejects.toThrow('broken');
});
