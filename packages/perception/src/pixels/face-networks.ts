import { areaOf, intersect, type Rect } from '@chaperone/core';
import { loadRuntime, sessionOptions } from '../models/runtime.ts';
import { modelFilesIn, shippedModelFolder } from '../models/shipped-files.ts';
import type { Picture } from './picture.ts';

export interface Sighting {
  bounds: Rect;
  score: number;
}

export interface FaceNetwork {
  /** Of the square picture that it takes. */
  side: number;
  find(picture: Picture): Promise<Sighting[]>;
}

/** BlazeFace answers for each cell of some grids, with several boxes to a cell. */
interface Layout {
  file: string;
  side: number;
  grids: { cell: number; boxes: number }[];
}

const NEAR: Layout = {
  file: 'near.onnx',
  side: 128,
  grids: [
    { cell: 8, boxes: 2 },
    { cell: 16, boxes: 6 },
  ],
};
const FAR: Layout = { file: 'far.onnx', side: 192, grids: [{ cell: 4, boxes: 1 }] };

/** A box is its centre's offset and its size, followed by six points of the face. */
const NUMBERS_PER_BOX = 16;
const LOWEST_SCORE = 0.3;
/** Two boxes are of one face if they share more than this of the area that they cover. */
const SAME_FACE = 0.3;

function anchorsOf({ side, grids }: Layout): { x: number; y: number }[] {
  return grids.flatMap(({ cell, boxes }) => {
    const across = side / cell;
    return Array.from({ length: across * across * boxes }, (_, at) => {
      const number = Math.floor(at / boxes);
      return { x: ((number % across) + 0.5) * cell, y: (Math.floor(number / across) + 0.5) * cell };
    });
  });
}

const LEVELS = Float32Array.from({ length: 256 }, (_, level) => level / 127.5 - 1);

/** Red, green and blue, each from -1 to 1. */
function inputOf({ data }: Picture): Float32Array {
  const input = new Float32Array((data.length / 4) * 3);
  for (let from = 0, to = 0; from < data.length; from++)
    for (const end = from + 3; from < end; from++) input[to++] = LEVELS[data[from] ?? 0] ?? 0;
  return input;
}

/** One sighting for each face: the best score, and the mean of the boxes as their scores weigh them, in whole pixels. */
function merged(sightings: Sighting[]): Sighting[] {
  const faces: Sighting[] = [];
  let left = sightings.toSorted((a, b) => b.score - a.score);
  for (let best = left[0]; best; best = left[0]) {
    const { bounds: place, score } = best;
    const same = left.filter(({ bounds }) => {
      const shared = areaOf(intersect(bounds, place));
      return bounds === place || shared > SAME_FACE * (areaOf(bounds) + areaOf(place) - shared);
    });
    const total = same.reduce((sum, each) => sum + each.score, 0);
    const mean = (part: keyof Rect): number =>
      Math.trunc(same.reduce((sum, each) => sum + each.score * each.bounds[part], 0) / total);
    const bounds = { x: mean('x'), y: mean('y'), width: mean('width'), height: mean('height') };
    faces.push({ bounds, score });
    left = left.filter((each) => !same.includes(each));
  }
  return faces;
}

async function open(layout: Layout): Promise<FaceNetwork> {
  const { file, side } = layout;
  const { InferenceSession, Tensor } = await loadRuntime();
  const graph = await modelFilesIn(shippedModelFolder('face-model'))(file);
  // The networks are too small to gain from a second thread.
  const options = { ...sessionOptions('cpu'), intraOpNumThreads: 1 };
  const session = await InferenceSession.create(graph, options);
  const anchors = anchorsOf(layout);
  return {
    side,
    async find(picture) {
      const input = new Tensor(inputOf(picture), [1, side, side, 3]);
      const outputs = await session.run({ input });
      const [boxes, scores] = session.outputNames.map(
        (name) => outputs[name]?.data as Float32Array,
      );
      if (!boxes || scores?.length !== anchors.length) throw new Error(`${file} gave no answer.`);
      const sightings: Sighting[] = [];
      anchors.forEach((anchor, at) => {
        const score = 1 / (1 + Math.exp(-(scores[at] ?? 0)));
        if (score < LOWEST_SCORE) return;
        const [right = 0, down = 0, width = 0, height = 0] = boxes.subarray(at * NUMBERS_PER_BOX);
        const [x, y] = [anchor.x + right - width / 2, anchor.y + down - height / 2];
        if (width > 0 && height > 0) sightings.push({ bounds: { x, y, width, height }, score });
      });
      return merged(sightings);
    },
  };
}

/** The near network is for a face that fills the picture, the far one for smaller ones. */
export async function loadFaceNetworks(): Promise<{ near: FaceNetwork; far: FaceNetwork }> {
  return { near: await open(NEAR), far: await open(FAR) };
}
