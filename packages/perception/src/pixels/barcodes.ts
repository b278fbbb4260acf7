import { readFile } from 'node:fs/promises';
import { intersect, outward, pad, type PictureCover, type Rect } from '@chaperone/core';
import { prepareZXingModule, readBarcodes, type ReadResult } from 'zxing-wasm/reader';
import { installedFile } from '../installed.ts';
import { frameOf, type Picture, type Shades, shadesOf } from './picture.ts';

/** A QR code has at least 21 modules to a side. */
const SMALLEST = { long: 21, short: 10 };

/** A linear code is reported only over the rows that were read, and any other row reads as well. */
function withWholeBars({ data, width, height }: Shades, code: Rect): Rect {
  const isUpright = code.width >= code.height;
  const [along, length] = isUpright ? [code.x, code.width] : [code.y, code.height];
  const [from, depth, limit] = isUpright
    ? [code.y, code.height, height]
    : [code.x, code.width, width];
  const shadeAt = (row: number, at: number): number =>
    data[isUpright ? row * width + at : at * width + row] ?? 0;
  const middle = from + (depth >> 1);
  const repeatsBars = (row: number): boolean => {
    let difference = 0;
    for (let at = along; at < along + length; at++) {
      difference += Math.abs(shadeAt(row, at) - shadeAt(middle, at));
    }
    return row >= 0 && row < limit && difference < 40 * length;
  };
  let [first, last] = [from, from + depth - 1];
  while (repeatsBars(first - 1)) first--;
  while (repeatsBars(last + 1)) last++;
  const span = last - first + 1;
  return isUpright ? { ...code, y: first, height: span } : { ...code, x: first, width: span };
}

function coverOf({ position, isValid }: ReadResult, picture: Picture): PictureCover {
  const corners = [position.topLeft, position.topRight, position.bottomLeft, position.bottomRight];
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  const frame = frameOf(picture);
  const read = { x, y, width: Math.max(...xs) - x + 1, height: Math.max(...ys) - y + 1 };
  const code = withWholeBars(shadesOf(picture), intersect(read, frame) ?? frame);
  const margin = 3 + 0.03 * Math.max(code.width, code.height);
  return {
    kind: 'BARCODE',
    bounds: intersect(outward(pad(code, margin)), frame) ?? frame,
    detector: 'barcodes',
    confidence: isValid ? 1 : 0.6,
    reason: 'A QR code or barcode',
  };
}

export async function loadBarcodeFinder(): Promise<(picture: Picture) => Promise<PictureCover[]>> {
  // Left to itself the library fetches this from a CDN.
  const wasm = await readFile(installedFile('zxing-wasm', 'dist/reader/zxing_reader.wasm'));
  await prepareZXingModule({
    overrides: { wasmBinary: new Uint8Array(wasm).buffer },
    fireImmediately: true,
  });
  return async (picture) => {
    const { width, height } = picture;
    if (Math.max(width, height) < SMALLEST.long || Math.min(width, height) < SMALLEST.short)
      return [];
    // One that is seen and fails its checksum here may still yield to a better reader.
    const codes = await readBarcodes(picture as ImageData, { returnErrors: true });
    return codes
      .filter(({ isValid, format }) => isValid || /^(?:QRCode|PDF417|Aztec)/.test(format))
      .map((code) => coverOf(code, picture));
  };
}
