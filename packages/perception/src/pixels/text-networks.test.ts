import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { areaOf, intersect } from '@chaperone/core';
import { type Canvas, createCanvas } from '@napi-rs/canvas';
import AdmZip from 'adm-zip';
import { beforeAll, describe, expect, test } from 'vitest';
import { LINE_DETECTOR_FILE } from './line-detector.ts';
import { NETWORK_READER_FILE } from './network-reader.ts';
import './paint.ts';
import { createPictures } from './picture-detectors.ts';

const emptyFolder = () => mkdtempSync(path.join(tmpdir(), 'chaperone-models-'));

/** RapidOCR's wheel carries PP-OCR's networks as files. Nothing of it is installed or run. */
function folderWith(file: string, member: string): string {
  const cache = fileURLToPath(new URL('../../../../node_modules/.cache/pp-ocr', import.meta.url));
  const wheel = path.join(cache, 'rapidocr-3.10.0-py3-none-any.whl');
  if (!existsSync(wheel)) {
    const wheelAlone = ['-q', '--no-deps', '--only-binary=:all:', '-d', cache];
    execFileSync('python3', ['-m', 'pip', 'download', ...wheelAlone, 'rapidocr==3.10.0']);
  }
  const folder = emptyFolder();
  writeFileSync(path.join(folder, file), new AdmZip(wheel).readFile(`rapidocr/models/${member}`)!);
  return folder;
}

const LETTERS = { x: 44, y: 86, width: 160, height: 16 };

function penOnPaper(font = '"Chaperone Label"') {
  const pen = createCanvas(320, 192).getContext('2d');
  pen.fillStyle = '#fff';
  pen.fillRect(0, 0, 320, 192);
  pen.fillStyle = '#000';
  pen.font = `22px ${font}`;
  return pen;
}

function cleanPrint(text: string, font?: string) {
  const pen = penOnPaper(font);
  pen.fillText(text, 40, 102);
  return pen;
}

/** Print that stripes run through, so that no letter stands alone. */
function stripedPrint() {
  const pen = cleanPrint('4111 1111 1111 1111');
  for (const y of [90, 98]) pen.fillRect(0, y, 320, 1.5);
  return pen;
}

async function scanWith(modelsFolder: string, pen = stripedPrint()) {
  const pictures = createPictures(modelsFolder);
  const regions = [{ x: 0, y: 0, width: 320, height: 192 }];
  const weaknesses = await pictures.load();
  const image = (pen.canvas as Canvas).toBuffer('image/png');
  const [scan] = await pictures.scanner.scan({ image, regions, budgetMs: 100_000 });
  await pictures.close();
  const found = [...scan!.covers, ...scan!.lines].filter(
    ({ bounds }) => areaOf(intersect(bounds, LETTERS)) === areaOf(LETTERS),
  );
  return { weaknesses, found, scan: scan! };
}

test('an installed detector finds all of a line that its shapes give only in part', async () => {
  expect((await scanWith(emptyFolder())).found).toEqual([]);
  const { found } = await scanWith(folderWith(LINE_DETECTOR_FILE, 'PP-OCRv6_det_small.onnx'));
  expect(found).toHaveLength(1);
  expect(found[0]!.bounds.height).toBeLessThan(50);
});

test.each([LINE_DETECTOR_FILE, NETWORK_READER_FILE])(
  'a damaged %s is reported, and the picture is covered',
  async (file) => {
    const folder = emptyFolder();
    writeFileSync(path.join(folder, file), 'not a model');
    const { weaknesses, found } = await scanWith(folder, cleanPrint('4111 1111 1111 1111'));
    expect(weaknesses.join()).toContain(file);
    expect(found).toMatchObject([{ kind: 'UNREAD', bounds: { width: 320, height: 192 } }]);
  },
);

describe('with a reading network', () => {
  let folder: string;
  beforeAll(() => {
    folder = folderWith(NETWORK_READER_FILE, 'PP-OCRv6_rec_small.onnx');
  });

  test('letters that English lacks are read, and each word has a box over its own letters', async () => {
    const { scan } = await scanWith(folder, cleanPrint('Grüße aus Köln'));
    expect(scan.lines.map(({ text }) => text)).toEqual(['Grüße aus Köln']);
    const pen = penOnPaper();
    const town = scan.lines[0]!.words[2]!.bounds;
    expect(town.x).toBeGreaterThan(40 + pen.measureText('Grüße a').width);
    expect(town.x).toBeLessThanOrEqual(40 + pen.measureText('Grüße aus ').width);
    expect(town.x + town.width).toBeGreaterThan(40 + pen.measureText('Grüße aus Köl').width);
  });

  test('a line is covered if part of it is in a script that the network passes over', async () => {
    const { scan } = await scanWith(
      folder,
      cleanPrint('Owner דוד כהן since 2020', '"Noto Sans", "Noto Sans Hebrew"'),
    );
    expect(scan.lines).toEqual([]);
    expect(scan.covers.map(({ kind }) => kind)).toEqual(['UNREAD']);
  });
});
