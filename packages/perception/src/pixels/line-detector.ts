import { existsSync } from 'node:fs';
import path from 'node:path';
import { intersect, outward, pad, scaleRect, type Rect } from '@chaperone/core';
import { createCanvas } from '@napi-rs/canvas';
import { type DeviceChoice, placeModel, sameOdds } from '../models/device-choice.ts';
import type { Runner } from '../models/devices.ts';
import { loadRuntime, sessionOptions } from '../models/runtime.ts';
import { blotsOf } from './ink.ts';
import { canvasOf, frameOf, type Picture } from './picture.ts';

/** The boxes of a picture's lines of text. */
export type LineDetector = (picture: Picture) => Promise<Rect[]>;

export interface LoadedLineDetector {
  detect: LineDetector;
  devices: DeviceChoice;
}

/** A PP-OCR detection model, which the person may put in the models folder. */
export const LINE_DETECTOR_FILE = 'text-detector.onnx';

// The network halves its input five times.
const STRIDE = 32;
const LONGEST_SIDE = 1280;
const LEAST_ODDS = 0.3;
// It was trained on boxes shrunk by this much of their area over their perimeter.
const REGROWTH = 1.6;

/** Planes of blue, green and red, from -1 to 1, padded to the stride. */
interface Input {
  planes: Float32Array;
  width: number;
  height: number;
}

export function inputOf(picture: Picture, scale: number): Input {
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

/** Rows of dark dashes, which the network takes for print. They need no font. */
function trialInput(width: number, height: number): Input {
  const planes = Float32Array.from({ length: 3 * width * height }, (_, at) => {
    const [x, y] = [at % width, Math.floor(at / width) % height];
    const isInLine = y % 40 > 12 && y % 40 < 28 && x > 20 && x < width - 20;
    return isInLine && (x % 11 < 2 || (y % 7 < 2 && x % 11 < 8)) ? -1 : 1;
  });
  return { planes, width, height };
}

export async function openLineNetwork(
  file: string,
  device: string,
): Promise<Runner<Input, Float32Array>> {
  const { InferenceSession, Tensor } = await loadRuntime();
  const session = await InferenceSession.create(file, sessionOptions(device));
  return {
    async run({ planes, width, height }) {
      const input = new Tensor('float32', planes, [1, 3, height, width]);
      const [output] = Object.values(await session.run({ [session.inputNames[0] ?? '']: input }));
      return output?.data as Float32Array;
    },
    release: () => session.release(),
  };
}

/** Undefined where none is installed. */
export async function loadLineDetector(
  modelsFolder: string,
): Promise<LoadedLineDetector | undefined> {
  const file = path.join(modelsFolder, LINE_DETECTOR_FILE);
  if (!existsSync(file)) return undefined;
  const network = await placeModel(
    (device) => openLineNetwork(file, device),
    () => ({ inputs: [trialInput(160, 96), trialInput(640, 384)], agree: sameOdds }),
  );
  const detect: LineDetector = async (picture) => {
    const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
    const input = inputOf(picture, scale);
    const odds = Int16Array.from(await network.run(input), (each) => each * 100);
    return blotsOf(odds, input.width, LEAST_ODDS * 100, Infinity)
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
  return { detect, devices: network };
}
