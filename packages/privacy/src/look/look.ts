import { createHash } from 'node:crypto';
import {
  controlsIn,
  markSafe,
  type Look,
  type Manifest,
  type Masker,
  type PaintRequest,
  type Rect,
  type Safe,
  type Screenshot,
} from '@chaperone/core';
import { sealImage } from '../sealed-images.ts';
import type { MaskedPage } from './masked-page.ts';
import { mapHeading, mapLines } from './page-map.ts';
import { pictureBoxes, type Perception } from './pictures.ts';
import { captionOf, manifestOf, textBoxes } from './regions.ts';
import { joinSafe, paginate, safe } from './safe-text.ts';

/** About 4,000 tokens. A viewport seldom comes near it. */
export const PAGE_BUDGET = 14_000;

export function textManifest(page: MaskedPage, masker: Masker): Safe<Manifest> {
  return manifestOf(page, textBoxes(page), masker);
}

// A run often looks again at a page that has not changed.
const lastPainted = new WeakMap<Masker, { key: string; screenshot: Screenshot }>();

async function painted(
  request: PaintRequest,
  { masker, perceiver, signal }: Perception,
): Promise<Safe<Screenshot>> {
  const { image, ...marks } = request;
  const key = createHash('sha256').update(image).update(JSON.stringify(marks)).digest('base64');
  let last = lastPainted.get(masker);
  if (last?.key !== key) {
    const base64 = Buffer.from(await perceiver.paint(request, signal)).toString('base64');
    const { width, height } = request.crop ?? request.size;
    last = { key, screenshot: { mediaType: 'image/jpeg', base64, width, height } };
    lastPainted.set(masker, last);
  }
  return sealImage(last.screenshot);
}

/** What a model gets of a page: its map and, if the capture has pixels, those painted over. */
export async function lookAt(
  page: MaskedPage,
  perception: Perception,
  { badges = false, crop }: { badges?: boolean | undefined; crop?: Rect | undefined } = {},
): Promise<Look> {
  const { masker } = perception;
  const { image, viewport, address, title, blocks } = page.capture;
  const [first, ...rest] = paginate(mapLines(page), PAGE_BUDGET);
  const more = rest.length > 0 && safe`(More is in view: call snapshot with page 2.)`;
  const look = {
    url: page.text([address]),
    title: page.text([title]),
    pageMap: joinSafe([mapHeading(page), first, more]),
  };
  if (!image || 'withheld' in image) {
    const caption =
      image && markSafe(`No screenshot was taken: ${image.withheld}. Use the page map.`);
    return { ...look, manifest: textManifest(page, masker), caption };
  }
  // Pictures first, so that a value's own label is painted on top of a plain cover.
  const boxes = [...(await pictureBoxes(page, image.png, perception)), ...textBoxes(page)];
  const manifest = manifestOf(page, boxes, masker);
  const refs = badges ? controlsIn(blocks).map(({ ref, bounds }) => ({ label: ref, bounds })) : [];
  const request = { image: image.png, size: viewport, boxes: manifest.regions, badges: refs, crop };
  const screenshot = await painted(request, perception);
  return { ...look, manifest, screenshot, caption: captionOf(manifest, crop) };
}

/** The look of a tab that cannot be read just now. */
export function lookWithout(url: Safe, why: Safe, masker: Masker): Look {
  const nothing = { viewport: { width: 0, height: 0 }, scroll: { x: 0, y: 0 }, regions: [] };
  const manifest = markSafe<Manifest>({ version: 1, level: masker.levelAt(undefined), ...nothing });
  return { url, title: safe``, pageMap: joinSafe([url, why]), manifest, caption: why };
}
