import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  areaOf,
  intersect,
  outward,
  scaleRect,
  union,
  type PictureCover,
  type Rect,
} from '@chaperone/core';
import { type Canvas, createCanvas } from '@napi-rs/canvas';
import { type FaceNetwork, loadFaceNetworks, type Sighting } from './face-networks.ts';
import { canvasOf, cropShades, frameOf, type Picture, type Shades, shadesOf } from './picture.ts';
import { isShaded } from './views.ts';

const SMALLEST_AVATAR = 20;
/** Up to this size, a face that the near model misses is too small to tell whose it is. */
const ONE_FACE_ONLY = 72;
/** The far model sees a face of a twelfth of its view, which in a tile is 24 px. */
const TILE = 288;
const TILE_OVERLAP = 0.2;
/** How much of each model's input the picture fills. Both like a margin. */
const FILL = { near: 0.8, far: 1, nearAgain: 0.55, farAgain: 0.5 };
const MOST_SECOND_LOOKS = 16;
const SURE = { near: 0.72, far: 0.62, together: 1.15, closeUp: 0.55 };
/** The models box eyes to chin. Hair and ears give a person away too. */
const HEAD = { side: 0.25, above: 0.55, below: 0.2 };

const hasShading = (shades: Shades): boolean =>
  isShaded(shades, Math.min(150, areaOf(shades) / 10));

async function look(
  network: FaceNetwork,
  fill: number,
  source: Canvas,
  view: Rect,
): Promise<Sighting[]> {
  const { side } = network;
  const scale = (side * fill) / Math.max(view.width, view.height);
  const { width, height } = scaleRect(view, scale);
  const [left, top] = [(side - width) / 2, (side - height) / 2];
  const pen = createCanvas(side, side).getContext('2d');
  pen.fillStyle = '#808080';
  pen.fillRect(0, 0, side, side);
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(source, view.x, view.y, view.width, view.height, left, top, width, height);
  return (await network.find(pen.getImageData(0, 0, side, side))).map(({ bounds, score }) => {
    const found = scaleRect({ ...bounds, x: bounds.x - left, y: bounds.y - top }, 1 / scale);
    return { bounds: { ...found, x: found.x + view.x, y: found.y + view.y }, score };
  });
}

function tilesOf(frame: Rect): Rect[] {
  const starts = (length: number): number[] => {
    const steps = Math.ceil(Math.max(0, length - TILE) / (TILE * (1 - TILE_OVERLAP)));
    return Array.from(
      { length: steps + 1 },
      (_, at) => Math.round((at * (length - TILE)) / steps) || 0,
    );
  };
  const size = { width: Math.min(TILE, frame.width), height: Math.min(TILE, frame.height) };
  return starts(frame.height).flatMap((y) => starts(frame.width).map((x) => ({ x, y, ...size })));
}

const isSame = (a: Rect, b: Rect): boolean =>
  areaOf(intersect(a, b)) > 0.4 * Math.min(areaOf(a), areaOf(b));

function coverOf({ bounds: { x, y, width, height }, score }: Sighting, frame: Rect): PictureCover {
  const head = {
    x: x - width * HEAD.side,
    y: y - height * HEAD.above,
    width: width * (1 + 2 * HEAD.side),
    height: height * (1 + HEAD.above + HEAD.below),
  };
  // In a close-up the models may box only part of the face.
  const isPortrait = areaOf(head) > areaOf(frame) / 5;
  const bounds = isPortrait ? frame : (intersect(outward(head), frame) ?? frame);
  return { kind: 'FACE', bounds, detector: 'faces', confidence: score, reason: 'A face' };
}

export async function loadFaceFinder(): Promise<
  (picture: Picture, signal?: AbortSignal) => Promise<PictureCover[]>
> {
  const { near, far } = await loadFaceNetworks();

  return async (picture, signal) => {
    const frame = frameOf(picture);
    if (Math.min(frame.width, frame.height) < SMALLEST_AVATAR) return [];
    const shades = shadesOf(picture);
    if (!hasShading(shades)) return [];
    const canvas = canvasOf(picture);
    const longest = Math.max(frame.width, frame.height);

    const sightings = await look(near, FILL.near, canvas, frame);
    const isSure = ({ score, bounds }: Sighting): boolean =>
      score >= SURE.near ||
      (score >= SURE.closeUp && areaOf(bounds) > areaOf(frame) / (longest > ONE_FACE_ONLY ? 2 : 5));
    const faces = sightings.filter(isSure);
    const doubts = sightings.filter((sighting) => !isSure(sighting));
    const isCovered = faces.some((face) => coverOf(face, frame).bounds === frame);

    const views = longest > ONE_FACE_ONLY && !isCovered ? [frame] : [];
    if (longest > TILE && !isCovered) views.push(...tilesOf(frame));
    for (const view of views) {
      await nextTurn(undefined, { signal });
      if (!hasShading(cropShades(shades, view))) continue;
      for (const sighting of await look(far, FILL.far, canvas, view)) {
        (sighting.score >= SURE.far ? faces : doubts).push(sighting);
      }
    }

    // A doubtful face gets a second look from both models, each at the distance that suits it.
    for (const doubt of doubts.sort((a, b) => b.score - a.score).slice(0, MOST_SECOND_LOOKS)) {
      if (isCovered || faces.some(({ bounds }) => isSame(bounds, doubt.bounds))) continue;
      await nextTurn(undefined, { signal });
      const { x, y, width, height } = doubt.bounds;
      const around = { x: x - width / 2, y: y - height / 2, width: 2 * width, height: 2 * height };
      const view = intersect(around, frame) ?? frame;
      const best = (found: Sighting[]): number =>
        Math.max(
          0,
          ...found.filter(({ bounds }) => isSame(bounds, doubt.bounds)).map(({ score }) => score),
        );
      const nearScore = best(await look(near, FILL.nearAgain, canvas, view));
      const farScore = best(await look(far, FILL.farAgain, canvas, view));
      if (farScore >= SURE.far || nearScore >= SURE.near || nearScore + farScore >= SURE.together) {
        faces.push({ bounds: doubt.bounds, score: Math.max(nearScore, farScore) });
      }
    }

    const covers: PictureCover[] = [];
    for (const cover of faces.map((face) => coverOf(face, frame))) {
      const twin = covers.find(({ bounds }) => isSame(bounds, cover.bounds));
      if (twin) twin.bounds = union(twin.bounds, cover.bounds);
      else covers.push(cover);
    }
    return covers;
  };
}
