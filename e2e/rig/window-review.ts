import axe from 'axe-core';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import type { TestApp } from './app.ts';

/** With this set to a folder, each reviewed state is saved there. */
const { SCREENSHOTS } = process.env;

/** Makes the window as small as it may be, and ready for `review`. */
export async function prepareForReview(app: TestApp): Promise<void> {
  await app.resize(1024, 640);
  await app.window.emulateMedia({ reducedMotion: 'reduce' });
  await app.window.evaluate(axe.source);
  await app.send('settings.update', { changes: { cursorSpeed: 'instant' } });
}

/** Serious axe-core findings, and boxes that are too wide. */
export function faultsIn(window: Page, onlyColours: boolean): Promise<string[]> {
  return window.evaluate(
    async (runOnly) => {
      const { violations } = await (globalThis as any).axe.run({
        resultTypes: ['violations'],
        runOnly,
      });
      const serious = violations.filter(({ impact }: any) =>
        ['serious', 'critical'].includes(impact),
      );
      const boxes = document.querySelectorAll(
        'html, .screen-body, .bar, .watching-body, .dialog-body, footer',
      );
      const tooWide = [...boxes].filter((box) => box.scrollWidth > box.clientWidth);
      return [
        ...serious.map(({ id, nodes }: any) => `${id}: ${nodes[0].html}`),
        ...tooWide.map((box) => `too wide: ${box.className}`),
      ];
    },
    onlyColours ? ['color-contrast'] : undefined,
  );
}

/** Whether "Your view" is on screen and all of one colour. */
function isViewBlank(window: Page): Promise<boolean> {
  return window.evaluate(() => {
    const view = document.querySelector<HTMLCanvasElement>('.live-view canvas');
    if (!view) return false;
    const copy = new OffscreenCanvas(64, 64).getContext('2d')!;
    copy.drawImage(view, 0, 0, 64, 64);
    return new Set(new Uint32Array(copy.getImageData(0, 0, 64, 64).data.buffer)).size === 1;
  });
}

/** The ways a person uses the window, by what they see. `current` gives the app once it has started. */
export function personAt(current: () => TestApp) {
  const window = () => current().window;
  const button = (name: string | RegExp) => window().getByRole('button', { name, exact: true });
  return {
    button,
    /** A card's button, once it takes a yes. */
    armed: (name: string) => window().getByRole('button', { name, exact: true, disabled: false }),
    field: (name: string) => window().getByLabel(name, { exact: true }),
    choose: (name: string) => window().getByRole('radio', { name }).click(),
    shows: (text: string | RegExp) => window().getByText(text).first().waitFor(),
    /** The system's file dialogs cannot be driven, so the next ones answer with this file. */
    pickFile: (file: string) =>
      current().electron.evaluate(({ dialog }, filePath) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
        dialog.showSaveDialog = async () => ({ canceled: false, filePath });
      }, file),
    /** Fails on a serious axe-core finding, or on anything too wide, in either theme, and on a blank tab. */
    review: async (name: string) => {
      await expect
        .poll(() => isViewBlank(window()), { message: `${name}: the view is blank` })
        .toBe(false);
      for (const colorScheme of ['light', 'dark'] as const) {
        await window().emulateMedia({ colorScheme });
        if (SCREENSHOTS)
          await window().screenshot({ path: path.join(SCREENSHOTS, `${name}-${colorScheme}.png`) });
        expect
          .soft(await faultsIn(window(), colorScheme === 'dark'), `${name}, ${colorScheme}`)
          .toEqual([]);
      }
    },
  };
}
