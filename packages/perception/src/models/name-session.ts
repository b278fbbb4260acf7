import type { Runner } from './devices.ts';
import { inFixedShapes } from './fixed-shapes.ts';
import type { ReadModelFile } from './shipped-files.ts';
import { loadRuntime, sessionOptions } from './runtime.ts';
import type { Batch } from './windows.ts';
import { MARK } from './word-pieces.ts';
import { WIDTH } from './word-table.ts';

export const ODDS = { perPiece: 4, name: 0, address: 1, health: 3 };

/** Gives `ODDS` for each piece. */
export type NameSession = Runner<Batch, Float32Array>;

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

export const openScreen = async (read: ReadModelFile): Promise<NameSession> =>
  open('cpu', await read('screen.onnx'));

export async function openTagger(read: ReadModelFile, device: string): Promise<NameSession> {
  const graph = await read(device === 'cpu' ? 'tagger-cpu.onnx' : 'tagger-gpu.onnx');
  const session = await open(device, graph, await read('tagger.weights'));
  return device === 'cpu' ? session : inFixedShapes(session, ODDS.perPiece);
}
