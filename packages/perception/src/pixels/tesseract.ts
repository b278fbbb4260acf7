import path from 'node:path';
import { type Rect, scaleRect } from '@chaperone/core';
import tesseract from 'tesseract.js';
import { installedFile } from '../installed.ts';
import { darkOnWhite } from './line-image.ts';
import type { Shades } from './picture.ts';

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

/** The height that Tesseract reads best. */
const LINE_HEIGHT = 44;
const MARGIN = 8;

function pgmFileOf({ data, width, height }: Shades): Buffer {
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
        pgmFileOf(darkOnWhite(line, LINE_HEIGHT, MARGIN)),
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
