// Compares a device with the CPU: node bench/run.mjs devices DEVICE TEXTS.jsonl [PICTURE]
// Each line of TEXTS is {text}. PICTURE is for the text detector and reader, which must then be installed.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { loadImage, createCanvas } from '@napi-rs/canvas';
import type { Runner } from '../packages/perception/src/models/devices.ts';
import { defaultModelsFolder } from '../packages/perception/src/models/folder.ts';
import {
  modelFilesIn,
  shippedModelFolder,
} from '../packages/perception/src/models/shipped-files.ts';
import { loadNameModel, loadPiecer } from '../packages/perception/src/models/name-model.ts';
import { openTagger } from '../packages/perception/src/models/name-session.ts';
import { batchOf, groupsOf, windowsOf } from '../packages/perception/src/models/windows.ts';
import { WordTable } from '../packages/perception/src/models/word-table.ts';
import * as lines from '../packages/perception/src/pixels/line-detector.ts';
import * as reading from '../packages/perception/src/pixels/network-reader.ts';
import { findLines } from '../packages/perception/src/pixels/text-lines.ts';

const [device = 'webgpu', textsFile = '', pictureFile] = process.argv.slice(2);
const folder = defaultModelsFolder();
const ROUNDS = 7;
process.env.CHAPERONE_DEVICE = device;

async function timeOf<Input>(
  runner: Runner<Input, Float32Array>,
  inputs: Input[],
): Promise<{ ms: number; outputs: Float32Array[] }> {
  const started = performance.now();
  const outputs = [];
  for (const input of inputs) outputs.push(await runner.run(input));
  return { ms: Number((performance.now() - started).toFixed(1)), outputs };
}

/** The first round meets each shape of input for the first time, which costs a GPU more. */
async function compare<Input>(
  label: string,
  open: (device: string) => Promise<Runner<Input, Float32Array>>,
  inputs: Input[],
  counted: (odds: Float32Array, input: number) => number[] = (odds) => [...odds],
): Promise<void> {
  const answers = [];
  for (const name of ['cpu', device]) {
    const runner = await open(name);
    const first = await timeOf(runner, inputs);
    const later = [];
    for (let round = 0; round < ROUNDS; round++) later.push((await timeOf(runner, inputs)).ms);
    await runner.release();
    const median = later.toSorted((a, b) => a - b)[(ROUNDS - 1) / 2];
    console.log(`${label} on ${name}: first ${first.ms} ms, then ${median} ms`);
    answers.push(first.outputs.flatMap(counted));
  }
  const [onCpu = [], onDevice = []] = answers;
  const gaps = onCpu.map((odds, at) => Math.abs(odds - (onDevice[at] ?? NaN)));
  console.log({
    odds: gaps.length,
    likely: onCpu.filter((odds) => odds >= 0.5).length,
    crossedAHalf: onCpu.filter((odds, at) => odds >= 0.5 !== (onDevice[at] ?? NaN) >= 0.5).length,
    meanGap: gaps.reduce((sum, gap) => sum + gap, 0) / gaps.length,
    widestGap: gaps.reduce((most, gap) => Math.max(most, gap), 0),
  });
}

const read = modelFilesIn(shippedModelFolder('name-model'));
const piece = await loadPiecer(read);
const table = new WordTable(await read('words.table'));
const windows = readFileSync(textsFile, 'utf8')
  .trim()
  .split('\n')
  .flatMap((line) => windowsOf(piece((JSON.parse(line) as { text: string }).text)));

for (const some of [windows.slice(0, 1), windows.slice(0, 20), windows]) {
  const groups = groupsOf(some);
  const batches = groups.map((group) => batchOf(group, table));
  const pieces = some.reduce((sum, { ids }) => sum + ids.length, 0);
  // Each word's odds of being part of a name.
  await compare(
    `Tagger, ${pieces} pieces in ${batches.length} batches`,
    (name) => openTagger(read, name),
    batches,
    (odds, at) =>
      (groups[at] ?? []).flatMap(({ answers }, row) =>
        answers.map((answer) => odds[(row * (batches[at]?.length ?? 0) + answer.piece) * 4] ?? NaN),
      ),
  );
}
const model = await loadNameModel(read);
console.log('The name model chooses', await model.devices.choose(true));
await model.close();

if (pictureFile) {
  const image = await loadImage(pictureFile);
  const pen = createCanvas(image.width, image.height).getContext('2d');
  pen.drawImage(image, 0, 0);
  const { width, height, data } = pen.getImageData(0, 0, image.width, image.height);
  const picture = { width, height, data };
  const file = path.join(folder, lines.LINE_DETECTOR_FILE);
  for (const side of [320, 1280]) {
    const input = lines.inputOf(picture, side / Math.max(width, height));
    const label = `Text detector, ${input.width}×${input.height}`;
    await compare(label, (name) => lines.openLineNetwork(file, name), [input]);
  }
  const detector = await lines.loadLineDetector(folder);
  console.log('The text detector chooses', await detector?.devices.choose(true));

  const images = (await findLines(picture)).map(({ line }) => reading.imageOf(line));
  const guessed = new Map<string, string[]>();
  async function openReader(name: string): Promise<Runner<number, Float32Array>> {
    const network = await reading.openReadingNetwork(
      path.join(folder, reading.NETWORK_READER_FILE),
      name,
    );
    const entries: string[] = [];
    guessed.set(name, entries);
    return {
      async run(at) {
        const guesses = await network.run(
          images[at] ?? { data: new Uint8Array(), width: 0, height: 0 },
        );
        entries[at] = guesses.map(({ entry }) => entry).join();
        return Float32Array.from(guesses, ({ odds }) => odds);
      },
      release: () => network.release(),
    };
  }
  await compare(`Text reader, ${images.length} lines`, openReader, [...images.keys()]);
  const alike = guessed.get('cpu')?.filter((line, at) => line === guessed.get(device)?.[at]);
  console.log(`${alike?.length} of ${images.length} lines were read alike`);
  const reader = await reading.loadNetworkReader(folder);
  console.log('The text reader chooses', await reader?.devices.choose(true));
}
