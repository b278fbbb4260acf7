import { messageOf } from '@chaperone/core';
import { lazy } from '../lazy.ts';
import type { DeviceChoice } from '../models/device-choice.ts';
import { languagesFolder, pictureLanguages } from '../models/picture-languages.ts';
import { loadLineDetector } from './line-detector.ts';
import { PictureScanner } from './picture-scanner.ts';
import { PictureText } from './picture-text.ts';

export interface Pictures {
  scanner: Pick<PictureScanner, 'scan'>;
  /** Loads every detector, and says which could not be. While any is missing, pictures stay covered. */
  load: () => Promise<string[]>;
  /** Undefined unless a text detector is installed, and loads. */
  lineDevices: () => Promise<DeviceChoice | undefined>;
  close(): Promise<void>;
}

export function createPictures(modelsFolder: string): Pictures {
  const lines = lazy(() => loadLineDetector(modelsFolder));
  const faces = lazy(async () => (await import('./faces.ts')).loadFaceFinder());
  const barcodes = lazy(async () => (await import('./barcodes.ts')).loadBarcodeFinder());
  const readingIn = (
    languages: string[],
  ): { languages: string[]; text: PictureText; scanner: PictureScanner } => {
    const text = new PictureText(async () =>
      (await import('./more-languages.ts')).startReaderOf(languages, languagesFolder(modelsFolder)),
    );
    const scanner = new PictureScanner([
      async (picture, signal) => text.scan(picture, signal, (await lines())?.detect),
      async (picture) => ({ covers: await (await barcodes())(picture) }),
      async (picture) => ({ covers: await (await faces())(picture) }),
    ]);
    return { languages, text, scanner };
  };
  let current = readingIn([]);

  /** What was read in other languages is forgotten along with their reader. */
  async function followLanguages(): Promise<unknown> {
    const languages = await pictureLanguages(modelsFolder);
    const before = current;
    if (languages.join() !== before.languages.join()) {
      current = readingIn(languages);
      before.scanner.close();
      await before.text.close();
    }
    return current.text.ready();
  }

  return {
    scanner: { scan: (request, signal) => current.scanner.scan(request, signal) },
    async load() {
      const loads = await Promise.allSettled([followLanguages(), faces(), barcodes(), lines()]);
      return loads.flatMap((load) =>
        load.status === 'rejected'
          ? `Pictures are covered, not scanned, because a detector did not load: ${messageOf(load.reason)}`
          : [],
      );
    },
    async lineDevices() {
      // `load` reports a failure.
      const [loaded] = await Promise.allSettled([lines()]);
      return loaded.status === 'fulfilled' ? loaded.value?.devices : undefined;
    },
    async close() {
      current.scanner.close();
      await current.text.close();
    },
  };
}
