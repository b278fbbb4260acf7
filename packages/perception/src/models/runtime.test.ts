import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import type { LocalPerceiver } from '../perceiver.ts';

const TEXT = 'Yesterday I had lunch with Quenthia and her brother.';

async function perceiverWithout(...runtimes: string[]): Promise<LocalPerceiver> {
  for (const name of runtimes) vi.doMock(name, () => Promise.reject(new Error('No such module.')));
  const { createPerceiver } = await import('../perceiver.ts');
  const perceiver = createPerceiver({ modelsFolder: 'none' });
  onTestFinished(() => perceiver.close());
  return perceiver;
}

afterEach(() => {
  vi.resetModules();
});

test.each([
  ['', false],
  ['cpu', true],
])('on Windows, with CHAPERONE_DEVICE “%s”, the native runtime is used: %s', async (device, is) => {
  const { loadRuntime } = await import('./runtime.ts');
  // It picks its binary by the platform, so it is loaded before that is changed.
  await import('onnxruntime-node');
  vi.stubEnv('CHAPERONE_DEVICE', device);
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => {
    platform.mockRestore();
    vi.unstubAllEnvs();
  });
  expect((await loadRuntime()).isNative).toBe(is);
});

test('where the native runtime does not load, WebAssembly finds the name', async () => {
  const perceiver = await perceiverWithout('onnxruntime-node');
  const [findings] = await perceiver.findInText([{ text: TEXT }], []);
  expect(findings!.map(({ start, end }) => TEXT.slice(start, end))).toEqual(['Quenthia']);
  expect(await perceiver.status()).toMatchObject({
    device: expect.stringContaining('WebAssembly'),
    weaknesses: [],
  });
});

test('with neither runtime, nothing is answered', async () => {
  const perceiver = await perceiverWithout('onnxruntime-node', 'onnxruntime-web');
  await expect(perceiver.findInText([{ text: TEXT }], [])).rejects.toThrow(
    /neither natively nor as WebAssembly.*Install Chaperone again/,
  );
});
