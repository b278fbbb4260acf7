// Draws the PNG icons from resources/icons/icon.svg. Run it after changing that file.
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { readFileSync, writeFileSync } from 'node:fs';

const folder = new URL('../resources/icons/', import.meta.url);
const logo = await loadImage(readFileSync(new URL('icon.svg', folder)));

function draw(name, size, { dot = false } = {}) {
  const canvas = createCanvas(size, size);
  const context = canvas.getContext('2d');
  context.imageSmoothingQuality = 'high';
  context.drawImage(logo, 0, 0, size, size);
  if (dot) {
    context.fillStyle = '#ff9f1a';
    context.arc(size * 0.74, size * 0.26, size * 0.26, 0, 2 * Math.PI);
    context.fill();
  }
  writeFileSync(new URL(`${name}.png`, folder), canvas.toBuffer('image/png'));
}

draw('icon', 1024);
draw('extension', 128);
for (const [suffix, size] of Object.entries({ '': 16, '@2x': 32 })) {
  draw(`tray${suffix}`, size);
  draw(`tray-waiting${suffix}`, size, { dot: true });
}
