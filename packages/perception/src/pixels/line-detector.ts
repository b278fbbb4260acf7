import { existsSync } from 'node:fs';
import path from 'node:path';
import { intersect, outward, pad, scaleRect, type Rect } from '@chaperone/core';
import { createCanvas } from '@napi-rs/canvas';
import { loadRuntime, sessionOptions } from '../models/runtime.ts';
import { blotsOf } from './ink.ts';
import { canvasOf, frameOf, type Picture } from './picture.ts';

/** The boxes of a picture's lines of text. */
export type LineDetector = (picture: Picture) => Promise<Rect[]>;

/** A PP-OCR detection model, which the person may put in the models folder. */
export const LINE_DETECTOR_FILE = 'text-detector.onnx';

// The network halves its input five times.
const STRIDE = 32;
const LONGEST_SIDE = 1280;
const LEAST_ODDS = 0.3;
// It was trained on boxes shrunk by this much of their area over their perimeter.
const REGROWTH = 1.6;

/** Planes of blue, green and red, from -1 to 1, padded to the stride. */
function inputOf(
  picture: Picture,
  scale: number,
): { planes: Float32Array; width: number; height: number } {
  const [width = 0, height = 0] = [picture.width, picture.height].map(
    (side) => Math.ceil((side * scale) / STRIDE) * STRIDE,
  );
  const pen = createCanvas(width, height).getContext('2d');
  pen.drawImage(canvasOf(picture), 0, 0, picture.width * scale, picture.height * scale);
  const { data } = pen.getImageData(0, 0, width, height);
  const size = width * height;
  const planes = new Float32Array(3 * size);
  for (let at = 0; at < planes.length; at++) {
    planes[at] = (data[(at % size) * 4 + 2 - Math.floor(at / size)] ?? 0) / 127.5 - 1;
  }
  return { planes, width, height };
}

/** Undefined where none is installed. */
export async function loadLineDetector(modelsFolder: string): Promise<LineDetector | undefined> {
  const file = path.join(modelsFolder, LINE_DETECTOR_FILE);
  if (!existsSync(file)) return undefined;
  const { InferenceSession, Tensor } = await loadRuntime();
  const session = await InferenceSession.create(file, sessionOptions('cpu'));
  return async (picture) => {
    const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
    const { planes, width, height } = inputOf(picture, scale);
    const input = new Tensor('float32', planes, [1, 3, height, width]);
    const [output] = Object.values(await session.run({ [session.inputNames[0] ?? '']: input }));
    const odds = Int16Array.from(output?.data as Float32Array, (each) => each * 100);
    return blotsOf(odds, width, LEAST_ODDS * 100, Infinity)
      .filter(
        (core) => Math.max(core.width, core.height) >= 12 && Math.min(core.width, core.height) >= 3,
      )
      .flatMap((core) => {
        const grown = pad(
          core,
          (REGROWTH * core.width * core.height) / (2 * (core.width + core.height)),
        );
        return intersect(outward(scaleRect(grown, 1 / scale)), frameOf(picture)) ?? [];
      });
  };
}
