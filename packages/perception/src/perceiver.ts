import { type Perceiver, unlessAborted } from '@chaperone/core';
import { lazy } from './lazy.ts';
import { InstalledNameModel } from './models/installed-name-model.ts';

export interface PerceiverOptions {
  modelsFolder: string;
  /** Asked at each `status`, which is when the device is chosen. */
  allowGpu?: () => boolean;
}

export interface LocalPerceiver extends Perceiver {
  close(): Promise<void>;
}

const WITHOUT_NAME_MODEL =
  'names and addresses are found by rules and word lists alone, which miss many, and most of those in other scripts than Latin.';
const HOW_TO_PULL = ' Download it under Privacy, or run "chaperone models pull".';

/** Detection in this process. Its parts load on first use, so that importing it costs nothing. */
export function createPerceiver({
  modelsFolder,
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

  const names = new InstalledNameModel(modelsFolder);
  let trial: Promise<void> | undefined;

  return {
    async findInText(passages, skip, signal) {
      const wantsModel = (['NAME', 'ADDRESS', 'HEALTH'] as const).some(
        (kind) => !skip.includes(kind),
      );
      const [{ finder, refineWith }, model] = await unlessAborted(
        Promise.all([text(), wantsModel ? names.get() : undefined]),
        signal,
      );
      return finder.find(
        passages,
        skip,
        model && 'tag' in model ? refineWith(model) : undefined,
        signal,
      );
    },
    async scanPictures(request, signal) {
      if (request.regions.length === 0) return [];
      const { scanner, load } = await unlessAborted(pictures(), signal);
      // Loading is not charged to the budget, or a first look would show no picture at all.
      await unlessAborted(load(), signal);
      return scanner.scan(request, signal);
    },
    paint: async (request, signal) => unlessAborted((await painter()).paint(request), signal),
    async status() {
      const weaknesses = await (await pictures()).load();
      const model = await names.get();
      if ('problem' in model) {
        weaknesses.push(
          `The name model ${model.problem}, so ${WITHOUT_NAME_MODEL}${model.isMendedByPull ? HOW_TO_PULL : ''}`,
        );
        return { device: 'CPU', weaknesses };
      }
      if (allowGpu()) await (trial ??= model.tryDevices());
      else if (trial) {
        await trial;
        trial = undefined;
        await model.returnToCpu();
      }
      return { device: model.device(), weaknesses };
    },
    async close() {
      await (await pictures()).close();
      await trial;
      await names.close();
    },
  };
}
