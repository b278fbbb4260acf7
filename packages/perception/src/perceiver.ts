import { type Perceiver, unlessAborted } from '@chaperone/core';
import { lazy } from './lazy.ts';
import type { NameModel } from './models/name-model.ts';
import { InstalledNameModel, type NameModelProblem } from './models/installed-name-model.ts';

export interface PerceiverOptions {
  modelsFolder: string;
  /** Asked at each `status`, which is when the device is chosen. */
  allowGpu?: () => boolean;
  /** See the event `models.problem`. A model that was never downloaded is announced before a run. */
  onModelProblem?: (problem: string | undefined) => void;
}

export interface LocalPerceiver extends Perceiver {
  close(): Promise<void>;
}

const WITHOUT_NAME_MODEL =
  'names and addresses are found by rules and word lists alone, which miss many, and most of those in other scripts than Latin.';
const HOW_TO_PULL = ' Download it under Privacy, or run "chaperone models pull".';

const explain = ({ problem, isMendedByPull }: NameModelProblem): string =>
  `The name model ${problem}, so ${WITHOUT_NAME_MODEL}${isMendedByPull ? HOW_TO_PULL : ''}`;

/** Detection in this process. Its parts load on first use, so that importing it costs nothing. */
export function createPerceiver({
  modelsFolder,
  allowGpu = () => true,
  onModelProblem,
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
  let hadProblem = false;
  function reportOn(model: NameModel | NameModelProblem): void {
    const problem = 'problem' in model && model.isInstalled ? explain(model) : undefined;
    if (problem ?? hadProblem) onModelProblem?.(problem);
    hadProblem = problem !== undefined;
  }

  return {
    async findInText(passages, skip, signal) {
      const wantsModel = (['NAME', 'ADDRESS', 'HEALTH'] as const).some(
        (kind) => !skip.includes(kind),
      );
      const [{ finder, refineWith }, model] = await unlessAborted(
        Promise.all([text(), wantsModel ? names.get() : undefined]),
        signal,
      );
      if (model) reportOn(model);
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
      const { load, chooseDevices } = await pictures();
      const weaknesses = await load();
      const model = await names.get();
      if ('problem' in model) weaknesses.push(explain(model));
      const device = 'problem' in model ? 'CPU' : await model.devices.choose(allowGpu());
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
      await names.close();
    },
  };
}
