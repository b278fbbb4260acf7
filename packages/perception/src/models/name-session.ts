import type { Runner } from './devices.ts';
import { loadRuntime, sessionOptions } from './runtime.ts';
import { MARK } from './word-pieces.ts';
import { WIDTH } from './word-table.ts';

/** Rows of word pieces, padded to one length. */
export interface Batch {
  words: Float32Array;
  marks: Float32Array;
  /** 1 for a piece, 0 for padding. */
  visible: Float32Array;
  length: number;
}

/** Gives four odds for each piece. */
export type NameSession = Runner<Batch, Float32Array>;

async function bytesOf(file: Promise<{ default: string }>): Promise<Buffer> {
  const dataUrl = (await file).default;
  return Buffer.from(dataUrl.slice(dataUrl.indexOf(',') + 1), 'base64');
}

async function open(device: string, graph: Buffer, weights?: Buffer): Promise<NameSession> {
  const { InferenceSession, Tensor } = await loadRuntime();
  const session = await InferenceSession.create(graph, {
    ...sessionOptions(device),
    ...(weights && { externalData: [{ path: 'tagger.weights', data: weights }] }),
  });
  return {
    async run({ words, marks, visible, length }) {
      const size = [visible.length / length, length];
      const { odds } = await session.run({
        words: new Tensor(words, [...size, WIDTH]),
        marks: new Tensor(marks, [...size, MARK.count]),
        visible: new Tensor(visible, size),
      });
      return odds?.data as Float32Array;
    },
    release: () => session.release(),
  };
}

export const openScreen = async (): Promise<NameSession> =>
  open('cpu', await bytesOf(import('../../data/name-model/screen.onnx?url&inline')));

export async function openTagger(device: string): Promise<NameSession> {
  const graph =
    device === 'cpu'
      ? import('../../data/name-model/tagger-cpu.onnx?url&inline')
      : import('../../data/name-model/tagger-gpu.onnx?url&inline');
  const weights = import('../../data/name-model/tagger.weights?url&inline');
  return open(device, await bytesOf(graph), await bytesOf(weights));
}
