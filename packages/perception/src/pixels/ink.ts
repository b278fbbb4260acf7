import type { Rect } from '@chaperone/core';
import type { Shades } from './picture.ts';

/** A connected patch that is darker, or lighter, than its surroundings: perhaps a letter. */
export interface Blot extends Rect {
  pixels: number;
}

const REACH = 12;

/** How much lighter each pixel is than the mean of the square around it. */
export function contrastOf({ data, width, height }: Shades): Int16Array {
  const contrast = new Int16Array(data.length);
  // The square slides: each column's sum follows it down, and their sum follows it along a row.
  const columns = new Int32Array(width + REACH);
  const addRow = (y: number, sign: number): void => {
    if (y < 0 || y >= height) return;
    for (let x = 0, at = y * width; x < width; x++, at++)
      columns[x] = (columns[x] ?? 0) + sign * (data[at] ?? 0);
  };
  const reachAt = (at: number, length: number): number =>
    Math.min(length, at + REACH + 1) - Math.max(0, at - REACH);
  const widths = Int32Array.from({ length: width }, (_, x) => reachAt(x, width));
  for (let y = 0; y < REACH; y++) addRow(y, 1);
  for (let y = 0; y < height; y++) {
    addRow(y + REACH, 1);
    const rows = reachAt(y, height);
    let sum = 0;
    for (let x = 0; x < REACH; x++) sum += columns[x] ?? 0;
    for (let x = 0, at = y * width; x < width; x++, at++) {
      sum += columns[x + REACH] ?? 0;
      contrast[at] = (data[at] ?? 0) - sum / (rows * (widths[x] ?? 1));
      if (x >= REACH) sum -= columns[x - REACH] ?? 0;
    }
    addRow(y - REACH, -1);
  }
  return contrast;
}

interface Patch {
  joined?: Patch;
  left: number;
  top: number;
  right: number;
  bottom: number;
  pixels: number;
}

function rootOf(patch: Patch): Patch {
  let root = patch;
  while (root.joined) root = root.joined;
  if (root !== patch) patch.joined = root;
  return root;
}

function absorb(into: Patch, other: Patch): void {
  other.joined = into;
  into.left = Math.min(into.left, other.left);
  into.top = Math.min(into.top, other.top);
  into.right = Math.max(into.right, other.right);
  into.bottom = Math.max(into.bottom, other.bottom);
  into.pixels += other.pixels;
}

/** Rules and underlines would join every letter that touches them. No letter has so long a stroke. */
const LONGEST_STROKE = 70;

/** The patches whose contrast passes `threshold`: dark ones if it is negative, else light ones. */
export function blotsOf(
  contrast: Int16Array,
  width: number,
  threshold: number,
  longestRun = LONGEST_STROKE,
): Blot[] {
  const [sign, least] = [Math.sign(threshold), Math.abs(threshold)];
  const patches: Patch[] = [];
  let above: { start: number; end: number; patch: Patch }[] = [];
  for (let y = 0, offset = 0; offset < contrast.length; y++, offset += width) {
    const runs: typeof above = [];
    let first = 0;
    for (let x = 0; x < width; x++) {
      const start = x;
      while (x < width && (contrast[offset + x] ?? 0) * sign > least) x++;
      if (x === start || x - start > longestRun) continue;
      let patch: Patch = {
        joined: undefined,
        left: start,
        top: y,
        right: x,
        bottom: y + 1,
        pixels: x - start,
      };
      const own = patch;
      while ((above[first]?.end ?? Infinity) < start) first++;
      for (let at = first, run = above[at]; run && run.start <= x; run = above[++at]) {
        const root = rootOf(run.patch);
        if (root !== patch) absorb(root, patch);
        patch = root;
      }
      if (patch === own) patches.push(own);
      runs.push({ start, end: x, patch });
    }
    above = runs;
  }
  return patches
    .filter(({ joined }) => !joined)
    .map(({ left, top, right, bottom, pixels }) => ({
      x: left,
      y: top,
      width: right - left,
      height: bottom - top,
      pixels,
    }));
}
