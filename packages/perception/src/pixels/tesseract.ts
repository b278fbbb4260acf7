import path from 'node:path';
import { type Rect, scaleRect } from '@chaperone/core';
import { createCanvas, ImageData } from '@napi-rs/canvas';
import tesseract from 'tesseract.js';
import { installedFile } from '../installed.ts';
import { cropShades, type Shades, shadesOf } from './picture.ts';
import { tonesOf } from './print-likeness.ts';

export interface ReadWord {
  text: string;
  /** From 0 to 100. */
  confidence: number;
  bounds: Rect;
}

export interface LineReader {
  read(line: Shades): Promise<ReadWord[]>;
  close(): Promise<void>;
}

const LINE_HEIGHT = 44;
const MARGIN = 8;

/** Dark on white at the height that Tesseract reads best, as a PGM file. */
function prepared(line: Shades, scale: number): Buffer {
  const { cut } = tonesOf(line);
  const rim = [0, line.height - 1].flatMap((y) => [
    ...cropShades(line, { x: 0, y, width: line.width, height: 1 }).data,
  ]);
  const ground = rim.sort((a, b) => a - b)[rim.length >> 1] ?? 255;
  const ink = line.data.reduce((far, shade) =>
    ground > cut ? Math.min(far, shade) : Math.max(far, shade),
  );
  const rgba = new Uint8ClampedArray(line.data.length * 4).fill(255);
  for (const [at, shade] of line.data.entries()) {
    rgba.fill((255 * (shade - ink)) / (ground - ink || 1), at * 4, at * 4 + 3);
  }
  const small = createCanvas(line.width, line.height);
  small.getContext('2d').putImageData(new ImageData(rgba, line.width, line.height), 0, 0);

  const [width, height] = [Math.ceil(line.width * scale) + 2 * MARGIN, LINE_HEIGHT + 2 * MARGIN];
  const pen = createCanvas(width, height).getContext('2d');
  pen.fillStyle = '#fff';
  pen.fillRect(0, 0, width, height);
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(small, MARGIN, MARGIN, line.width * scale, LINE_HEIGHT);
  const { data } = shadesOf(pen.getImageData(0, 0, width, height));
  return Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), data]);
}

/** Tesseract, on a thread of its own. `added` languages are read along with English. */
export async function startLineReader(added?: {
  languages: string[];
  folder: string;
}): Promise<LineReader> {
  const language = installedFile('@tesseract.js-data/eng', '4.0.0_best_int/eng.traineddata.gz');
  const worker = await new Promise<tesseract.Worker>((resolve, reject) => {
    const options = {
      langPath: path.dirname(language),
      // Its cache is the one way to give it a second folder.
      ...(added ? { cacheMethod: 'readOnly', cachePath: added.folder } : { cacheMethod: 'none' }),
      // Without a handler, a failure is thrown where nothing can catch it.
      errorHandler: (problem: unknown) => reject(new Error(`Tesseract: ${String(problem)}`)),
    };
    const languages = [...(added?.languages ?? []), 'eng'];
    tesseract.createWorker(languages, tesseract.OEM.LSTM_ONLY, options).then(resolve, reject);
  });
  await worker.setParameters({
    tessedit_pageseg_mode: tesseract.PSM.SINGLE_LINE,
    tessedit_do_invert: '0',
    user_defined_dpi: '300',
    debug_file: '/dev/null',
  });

  return {
    async read(line) {
      const scale = LINE_HEIGHT / line.height;
      const { data } = await worker.recognize(
        prepared(line, scale),
        {},
        { text: false, blocks: true },
      );
      const lines = (data.blocks ?? []).flatMap(({ paragraphs }) =>
        paragraphs.flatMap((p) => p.lines),
      );
      return lines
        .flatMap(({ words }) => words)
        .map(({ text, confidence, bbox: { x0, x1 } }) => ({
          text,
          confidence,
          bounds: scaleRect(
            { x: x0 - MARGIN, y: 0, width: x1 - x0, height: LINE_HEIGHT },
            1 / scale,
          ),
        }));
    },
    async close() {
      await worker.terminate();
    },
  };
}
