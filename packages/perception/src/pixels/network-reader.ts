import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { scaleRect } from '@chaperone/core';
import { PbfReader } from 'pbf';
import { type DeviceChoice, placeModel } from '../models/device-choice.ts';
import type { Runner } from '../models/devices.ts';
import { loadRuntime, sessionOptions } from '../models/runtime.ts';
import { darkOnWhite } from './line-image.ts';
import type { Shades } from './picture.ts';
import type { LineReader, ReadWord } from './tesseract.ts';

/** A PP-OCR recognition model, which the person may put in the models folder. */
export const NETWORK_READER_FILE = 'text-reader.onnx';

export interface NetworkReader extends LineReader {
  devices: DeviceChoice;
}

/** The likeliest entry of the alphabet for one step along the line. Entry 0 is "nothing new". */
export interface Guess {
  entry: number;
  odds: number;
}

const HEIGHT = 48;
const MARGIN = 2;
const STEP = 8;
/** A GPU compiles its kernels again for each new width. */
const WIDTH_UNIT = 160;
const LONGEST_LINE = 40 * WIDTH_UNIT;
const LEAST_ODDS = 0.6;
/** Enough for a word to show that its line is text, and too little for the line to count as read. */
const DOUBTFUL = 60;
/** How far from the place of a letter its ink can lie. */
const LETTER_REACH = 0.5 * HEIGHT;

/** The field numbers of `ModelProto.metadata_props` in onnx.proto. ONNX Runtime for Node does not give them. */
const ONNX = { metadata: 14, key: 1, value: 2 };

function alphabetIn(model: Uint8Array): string[] {
  const entries: Record<number, string>[] = [];
  const reader = new PbfReader(model);
  reader.readFields((field) => {
    if (field !== ONNX.metadata) return;
    const entry: Record<number, string> = {};
    entries.push(reader.readMessage((part) => void (entry[part] = reader.readString()), entry));
  }, undefined);
  const listed = entries.find((entry) => entry[ONNX.key] === 'character')?.[ONNX.value];
  if (!listed) throw new Error(`${NETWORK_READER_FILE} does not list its characters`);
  return ['', ...listed.replace(/\n$/, '').split('\n'), ' '];
}

export const imageOf = (line: Shades): Shades => darkOnWhite(line, HEIGHT - 2 * MARGIN, MARGIN);

function guessesIn(odds: Float32Array, entries: number): Guess[] {
  return Array.from({ length: odds.length / entries }, (_, step) => {
    const row = odds.subarray(step * entries, (step + 1) * entries);
    let entry = 0;
    for (let at = 1; at < entries; at++) if ((row[at] ?? 0) > (row[entry] ?? 0)) entry = at;
    return { entry, odds: row[entry] ?? 0 };
  });
}

export async function openReadingNetwork(
  file: string,
  device: string,
): Promise<Runner<Shades, Guess[]>> {
  const { InferenceSession, Tensor } = await loadRuntime();
  const session = await InferenceSession.create(file, sessionOptions(device));
  return {
    async run(image) {
      const width = Math.ceil(image.width / WIDTH_UNIT) * WIDTH_UNIT;
      // Three equal planes, from -1 to 1. The network was trained with 0 as its padding.
      const planes = new Float32Array(3 * HEIGHT * width);
      for (let row = 0; row < 3 * HEIGHT; row++) {
        for (let x = 0; x < image.width; x++)
          planes[row * width + x] = (image.data[(row % HEIGHT) * image.width + x] ?? 0) / 127.5 - 1;
      }
      const input = new Tensor('float32', planes, [1, 3, HEIGHT, width]);
      const [output] = Object.values(await session.run({ [session.inputNames[0] ?? '']: input }));
      return guessesIn(output?.data as Float32Array, output?.dims[2] ?? 1);
    },
    release: () => session.release(),
  };
}

interface Letter {
  text: string;
  odds: number;
  x: number;
}

function lettersOf(guesses: Guess[], alphabet: string[]): Letter[] {
  return guesses.flatMap(({ entry, odds }, step) =>
    entry === 0 || entry === guesses[step - 1]?.entry
      ? []
      : { text: alphabet[entry] ?? '', odds, x: (step + 0.5) * STEP },
  );
}

/** The network passes over a script that it does not know, and is sure of the rest of the line. */
function leavesInkUnread({ data, width }: Shades, letters: Letter[]): boolean {
  const places = letters.filter(({ text }) => text.trim()).map(({ x }) => x);
  let unread = 0;
  for (let x = 0; x < width; x++) {
    if (places.some((place) => Math.abs(place - x) <= LETTER_REACH)) continue;
    for (let y = 0; y < HEIGHT; y++) unread += Number((data[y * width + x] ?? 255) < 128);
  }
  return unread > HEIGHT;
}

function wordsOf(letters: Letter[], scale: number): ReadWord[] {
  const groups: Letter[][] = [[]];
  for (const letter of letters) {
    if (letter.text.trim()) groups.at(-1)?.push(letter);
    else groups.push([]);
  }
  return groups
    .filter((group) => group.length > 0)
    .map((group) => {
      const [from, to] = [(group[0]?.x ?? 0) - STEP, (group.at(-1)?.x ?? 0) + STEP];
      return {
        text: group.map(({ text }) => text).join(''),
        confidence: 100 * Math.min(...group.map(({ odds }) => odds)),
        bounds: scaleRect({ x: from - MARGIN, y: 0, width: to - from, height: HEIGHT }, scale),
      };
    });
}

/** A row of the letter H, which needs no font. */
function trialImage(width: number): Shades {
  const data = Uint8Array.from({ length: width * HEIGHT }, (_, at) => {
    const [x, y] = [at % width, Math.floor(at / width)];
    const isInLetter = x % 32 > 4 && x % 32 < 26 && y > 8 && y < 40;
    return isInLetter && (x % 32 < 9 || x % 32 > 21 || (y > 21 && y < 26)) ? 0 : 255;
  });
  return { data, width, height: HEIGHT };
}

const sameGuesses = (a: Guess[], b: Guess[]): boolean =>
  a.every(({ entry, odds }, step) => entry === b[step]?.entry || odds < LEAST_ODDS);

/** Undefined where none is installed. */
export async function loadNetworkReader(modelsFolder: string): Promise<NetworkReader | undefined> {
  const file = path.join(modelsFolder, NETWORK_READER_FILE);
  if (!existsSync(file)) return undefined;
  const network = await placeModel(
    (device) => openReadingNetwork(file, device),
    () => ({ inputs: [trialImage(WIDTH_UNIT), trialImage(4 * WIDTH_UNIT)], agree: sameGuesses }),
  );
  const alphabet = alphabetIn(await readFile(file));
  return {
    async read(line) {
      const image = imageOf(line);
      if (image.width > LONGEST_LINE) return [];
      const letters = lettersOf(await network.run(image), alphabet);
      const words = wordsOf(letters, line.height / (HEIGHT - 2 * MARGIN));
      const isSure = words.every(({ confidence }) => confidence >= 100 * LEAST_ODDS);
      if (isSure && !leavesInkUnread(image, letters)) return words;
      return words.map((word) => ({ ...word, confidence: Math.min(word.confidence, DOUBTFUL) }));
    },
    // The network outlives its readers, which are replaced when a language is added.
    close: async () => {},
    devices: network,
  };
}
