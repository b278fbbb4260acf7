import type { Blot } from './ink.ts';
import type { Shades } from './picture.ts';

export interface Tones {
  /** Otsu's measure: the share of the variance that the best split into two tones explains. */
  clarity: number;
  cut: number;
  /** The commonest shade, and the share of pixels close to it. */
  ground: number;
  evenness: number;
}

export function tonesOf({ data }: Shades): Tones {
  const counts = new Uint32Array(256);
  // By index, which is several times quicker than an iterator over a typed array.
  for (let at = 0; at < data.length; at++) {
    const shade = data[at] ?? 0;
    counts[shade] = (counts[shade] ?? 0) + 1;
  }
  const sum = counts.reduce((total, count, shade) => total + count * shade, 0);
  const squares = counts.reduce((total, count, shade) => total + count * shade * shade, 0);
  const variance = squares / data.length - (sum / data.length) ** 2;
  const tones = { clarity: 0, cut: 128, ground: 0, evenness: 0 };
  let [below, belowSum, nearby] = [0, 0, 0];
  for (let shade = 0; shade < 256; shade++) {
    const count = counts[shade] ?? 0;
    below += count;
    belowSum += shade * count;
    const over = data.length - below;
    const apart = belowSum / below - (sum - belowSum) / over;
    const clarity = (below * over * apart ** 2) / data.length ** 2 / variance;
    if (clarity > tones.clarity) [tones.clarity, tones.cut] = [clarity, shade];
    nearby += count - (counts[shade - 10] ?? 0);
    if (nearby / data.length > tones.evenness) {
      [tones.evenness, tones.ground] = [nearby / data.length, shade];
    }
  }
  return tones;
}

/** How many strokes the busiest row crosses, per stretch as long as the line is high. */
export function strokeRate({ data, width, height }: Shades, cut: number): number {
  let most = 0;
  for (let y = 0; y < height; y++) {
    let crossings = 0;
    for (let at = y * width + 1; at < (y + 1) * width; at++) {
      if ((data[at] ?? 0) > cut !== (data[at - 1] ?? 0) > cut) crossings++;
    }
    most = Math.max(most, crossings);
  }
  return (most / 2) * (height / width);
}

/** The share of blots that stand on one line with the next, and are about as high. */
export function alignment(blots: Blot[]): number {
  const level = blots.filter((blot, at) => {
    const next = blots[at + 1];
    if (!next || next.x < blot.x + blot.width - 2) return false;
    const step = Math.abs(blot.y + blot.height - next.y - next.height);
    return (
      step <= 0.1 * blot.height &&
      Math.abs(blot.height - next.height) <= 0.4 * Math.max(blot.height, next.height)
    );
  });
  return level.length / Math.max(1, blots.length - 1);
}
