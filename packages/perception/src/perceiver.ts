import { ChaperoneError, messageOf, type Perceiver, unlessAborted } from '@chaperone/core';
import { lazy } from './lazy.ts';
import { modelFilesIn, shippedModelFolder } from './models/shipped-files.ts';
import type { NameModel } from './models/name-model.ts';

export interface PerceiverOptions {
  /** Holds what the person added for pictures: languages and text networks. */
  modelsFolder: string;
  /** By default the one in the package. */
  nameModelFolder?: string;
  /** Asked at each `status`, which is when the device is chosen. */
  allowGpu?: () => boolean;
}

export interface LocalPerceiver extends Perceiver {
  close(): Promise<void>;
}

async function openNameModel(folder: string): Promise<NameModel> {
  const { loadNameModel } = await import('./models/name-model.ts');
  return loadNameModel(modelFilesIn(folder)).catch((error: unknown) => {
    throw new ChaperoneError(
      'failed',
      `The name model did not load (${messageOf(error)}), so nothing can be masked and nothing is shown. Install Chaperone again.`,
      { cause: error },
    );
  });
}

/** Detection in this process. Its parts load on first use, so that importing it costs nothing. */
export function createPerceiver({
  modelsFolder,
  nameModelFolder = shippedModelFolder('name-model'),
  allowGpu = () => true,
}: PerceiverOptions): LocalPerceiver {
  const painter = lazy(() => import('./pixels/paint.ts'));
  const text = lazy(async () => {
    const [{ TextFinder }, { refineWith }] = await Promise.all([
      import('./text/text-finder.ts'),
      import('./text/model-findings.ts'),
    ]);
    return { finder: new TextFinder(), refineWith };
  });
  const pictures = lazy(async () =>
    (await import('./pixels/picture-detectors.ts')).createPictures(modelsFolder),
  );
  let opening: Promise<NameModel> | undefined;
  const names = lazy(() => (opening = openNameModel(nameModelFolder)));

  return {
    async findInText(passages, skip, signal) {
      const wantsModel = (['NAME', 'ADDRESS', 'HEALTH'] as const).some(
        (kind) => !skip.includes(kind),
      );
      const [{ finder, refineWith }, model] = await unlessAborted(
        Promise.all([text(), wantsModel ? names() : undefined]),
        signal,
      );
      return finder.find(passages, skip, model && refineWith(model), signal);
    },
    async scanPictures(request, signal) {
      if (request.regions.length === 0) return [];
      const { scanner, load } = await unlessAborted(pictures(), signal);
      // Loading is not charged to the budget, or a first look would show no picture at all.
      await unlessAborted(load(), signal);
      return scanner.scan(request, signal);
    },
    async scanSource(source, signal) {
      const { scanner, load } = await pictures();
      await load();
      await scanner.scanSource(source, signal);
    },
    paint: async (request, signal) => unlessAborted((await painter()).paint(request), signal),
    async status() {
      const { load, chooseDevices } = await pictures();
      const weaknesses = await load();
      const device = await names().then(
        (model) => model.devices.choose(allowGpu()),
        (error: unknown) => {
          weaknesses.push(messageOf(error));
          return 'none';
        },
      );
      const { finding, reading } = await chooseDevices(allowGpu());
      const jobs = [
        { job: 'Names and addresses in text', device },
        { job: 'Finding text in pictures', device: finding },
        { job: 'Reading text in pictures', device: reading },
        { job: 'Faces and barcodes', device: 'CPU' },
      ];
      return { device, jobs, weaknesses };
    },
    async close() {
      await (await pictures()).close();
      const [opened] = await Promise.allSettled([opening]);
      if (opened.status === 'fulfilled') await opened.value?.close();
    },
  };
}
