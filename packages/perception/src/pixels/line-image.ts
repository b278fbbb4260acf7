import { createCanvas, ImageData } from '@napi-rs/canvas';
import { cropShades, type Shades, shadesOf } from './picture.ts';
import { tonesOf } from './print-likeness.ts';

/** A line of print as readers like it: dark on white, `height` px high, with a white margin round it. */
export function darkOnWhite(line: Shades, height: number, margin: number): Shades {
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

  const width = (line.width * height) / line.height;
  const canvas = createCanvas(Math.ceil(width) + 2 * margin, height + 2 * margin);
  const pen = canvas.getContext('2d');
  pen.fillStyle = '#fff';
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(small, margin, margin, width, height);
  return shadesOf(pen.getImageData(0, 0, canvas.width, canvas.height));
}
