import { areaOf, centreOf, intersect, pad, union, type Rect } from '@chaperone/core';
import { type Blot, blotsOf, contrastOf } from './ink.ts';
import type { LineDetector } from './line-detector.ts';
import { cropShades, frameOf, type Picture, type Shades, shadesOf } from './picture.ts';
import { alignment, strokeRate, tonesOf } from './print-likeness.ts';
import { type View, viewsOf } from './views.ts';

export interface LineCandidate {
  bounds: Rect;
  /** Its pixels, in the view that shows it best. */
  line: Shades;
  /** Such a line is covered if it cannot be read. The others may be a row of bricks. */
  isSurelyText: boolean;
  /** Only level lines are read. */
  isLevel: boolean;
}

/** Nothing this small holds a value that can be read. */
const ICON = 32;
const LETTER = { least: 4, most: 160 };
const MOST_DOUBTFUL = 40;

const isLetterSized = ({ width, height, pixels }: Blot): boolean =>
  height >= LETTER.least && height <= LETTER.most && width <= 14 * height && pixels >= 5;

interface Chain {
  bounds: Rect;
  blots: Blot[];
  last: Blot;
}

function chainsOf(blots: Blot[], follows: (chain: Chain, blot: Blot) => boolean): Chain[] {
  const chains: Chain[] = [];
  let open: Chain[] = [];
  for (const [at, blot] of blots.entries()) {
    if (at % 32 === 0) {
      open = open.filter(({ bounds, last }) => bounds.x + bounds.width + 3 * last.height > blot.x);
    }
    const chain = open.find((candidate) => follows(candidate, blot));
    if (chain) {
      chain.bounds = union(chain.bounds, blot);
      chain.blots.push(blot);
      chain.last = blot;
    } else {
      const started = { bounds: blot, blots: [blot], last: blot };
      chains.push(started);
      open.push(started);
    }
  }
  return chains;
}

function continuesRow({ bounds, last }: Chain, blot: Blot): boolean {
  const shared = Math.min(last.y + last.height, blot.y + blot.height) - Math.max(last.y, blot.y);
  const [low, high] = [Math.min(last.height, blot.height), Math.max(last.height, blot.height)];
  const gap = blot.x - bounds.x - bounds.width;
  return shared > 0.55 * low && high < 2.4 * low && gap < 2.2 * high;
}

/** Letters of one size, close together, in whatever direction. */
function slantedChains(blots: Blot[]): Chain[] {
  const sizeOf = ({ width, height }: Rect): number => Math.max(width, height);
  const isNext = ({ last }: Chain, blot: Blot): boolean => {
    const [from, to] = [centreOf(last), centreOf(blot)];
    const [low, high] = [
      Math.min(sizeOf(last), sizeOf(blot)),
      Math.max(sizeOf(last), sizeOf(blot)),
    ];
    return high < 3 * low && Math.hypot(to.x - from.x, to.y - from.y) < 2.4 * high;
  };
  const turned = <T extends Rect>(rect: T): T => ({
    ...rect,
    x: rect.y,
    y: rect.x,
    width: rect.height,
    height: rect.width,
  });
  return chainsOf(
    blots.map(turned).sort((a, b) => a.x - b.x),
    isNext,
  )
    .filter((chain) => chain.blots.length >= 6 && isStrokes(chain))
    .map((chain) => ({ ...chain, bounds: turned(chain.bounds) }));
}

/** Not a row of bars, dots or tiles. */
const isStrokes = ({ blots }: Chain): boolean =>
  blots.filter((blot) => blot.pixels < 0.8 * areaOf(blot)).length >= blots.length / 2;

function isRowOfLetters(chain: Chain): boolean {
  const { bounds, blots } = chain;
  const inked = blots.reduce((sum, { width }) => sum + width, 0);
  const hasLetters = blots.length >= 3 || inked >= 2 * bounds.height;
  return (
    hasLetters &&
    bounds.width >= 1.5 * bounds.height &&
    inked > 0.35 * bounds.width &&
    isStrokes(chain)
  );
}

interface Judged extends LineCandidate {
  /** Which of two candidates for one line to keep. */
  merit: number;
}

function judge(
  { shades, isClipped }: View,
  chain: Chain,
  isLightInk: boolean,
  isLevel: boolean,
): Judged[] {
  const { bounds: tight, blots } = chain;
  const margin = Math.ceil(1 + 0.12 * Math.min(tight.width, tight.height, 40));
  const bounds = intersect(pad(tight, margin), frameOf(shades)) ?? tight;
  const line = cropShades(shades, bounds);
  const { clarity, cut, ground, evenness } = tonesOf(line);
  // The ground around dark letters also stands out, as a row of light blots.
  if (isLightInk === ground > cut + 9 && evenness > 0.3) return [];
  const length = Math.max(bounds.width, bounds.height);
  const isBusy = !isLevel || strokeRate(line, cut) >= 1.3;
  const aligned = isLevel ? alignment(blots) : 0;
  // A slanted line leaves most of its box empty, and a few blots line up by chance more easily than many.
  const isSquarish = length < 3 * Math.min(bounds.width, bounds.height);
  const leastEven = aligned >= 0.3 ? 0.5 : isSquarish ? 0.75 : 0.58;
  const isOnPlainGround = !isClipped && evenness > leastEven && clarity > 0.62 && isBusy;
  const isRegular =
    blots.length >= 8 && aligned >= 0.5 + 1.6 / blots.length && clarity > 0.55 && isBusy;
  const isSurelyText = isRegular || (isOnPlainGround && length >= 36 && isStrokeLike(chain));
  if (!isSurelyText && !(isLevel && (isOnPlainGround || (blots.length >= 5 && aligned >= 0.5))))
    return [];
  const merit = length * (clarity + aligned + evenness) + (isSurelyText ? 1e6 : 0);
  return [{ bounds, line, isSurelyText, isLevel, merit }];
}

/** Letters are thin for their size, and a word of them fills its line. Stars and specks are not. */
function isStrokeLike({ blots, bounds }: Chain): boolean {
  const thickness = Math.min(bounds.width, bounds.height);
  const large = blots.filter(({ width, height }) => Math.max(width, height) >= 6);
  const covered = large.reduce((sum, blot) => sum + Math.max(blot.width, blot.height), 0);
  const isOpen =
    large.filter((blot) => blot.pixels < 0.68 * areaOf(blot)).length >= 0.5 * large.length;
  return (
    isOpen &&
    covered >= 0.6 * Math.max(bounds.width, bounds.height) &&
    (large.length >= 5 || covered > 4 * thickness)
  );
}

function candidatesIn(view: View): Judged[] {
  const { shades, thresholds, isClipped } = view;
  const contrast = contrastOf(shades);
  const rows: Judged[] = [];
  const passes = thresholds.map((threshold) => {
    const blots = blotsOf(contrast, shades.width, threshold).filter(isLetterSized);
    const chains = chainsOf(
      blots.toSorted((a, b) => a.x - b.x),
      continuesRow,
    );
    rows.push(
      ...chains.filter(isRowOfLetters).flatMap((chain) => judge(view, chain, threshold > 0, true)),
    );
    return { blots, isLightInk: threshold > 0 };
  });
  const sure = rows.filter(({ isSurelyText }) => isSurelyText);
  const slanted = (isClipped ? [] : passes).flatMap(({ blots, isLightInk }) =>
    slantedChains(
      blots.filter((blot) => !sure.some(({ bounds }) => intersect(bounds, blot))),
    ).flatMap((chain) => judge(view, chain, isLightInk, false)),
  );
  return [...rows, ...slanted];
}

/** Where a picture has something shaped like a line of text, in any script. */
export async function findLines(
  picture: Picture,
  detector?: LineDetector,
): Promise<LineCandidate[]> {
  if (areaOf(picture) < 300 || Math.max(picture.width, picture.height) <= ICON) return [];
  const found = viewsOf(picture).flatMap(candidatesIn);
  const lines: LineCandidate[] = [];
  let doubtful = 0;
  for (const candidate of found.sort((a, b) => b.merit - a.merit)) {
    // Each view and threshold finds the same line again.
    const isKnown = lines.some(({ bounds }) => liesWithin(candidate.bounds, bounds));
    if (!isKnown && (candidate.isSurelyText || doubtful++ < MOST_DOUBTFUL)) lines.push(candidate);
  }
  // A detector only adds to what the shapes gave, so installing one can hide no line.
  const detected = (await detector?.(picture)) ?? [];
  const shades = detected.length > 0 ? shadesOf(picture) : undefined;
  for (const bounds of detected) {
    const core = pad(bounds, -Math.min(bounds.width, bounds.height) / 4);
    const isKnown = lines.some(
      (line) =>
        line.isSurelyText &&
        line.bounds.height >= 0.65 * bounds.height &&
        liesWithin(core, line.bounds),
    );
    if (!shades || isKnown) continue;
    const isLevel = bounds.width > bounds.height;
    lines.push({ bounds, line: cropShades(shades, bounds), isSurelyText: true, isLevel });
  }
  return lines.sort((a, b) => inReadingOrder(a.bounds, b.bounds));
}

function inReadingOrder(a: Rect, b: Rect): number {
  const apart = centreOf(a).y - centreOf(b).y;
  return Math.abs(apart) < Math.min(a.height, b.height) / 2 ? a.x - b.x : apart;
}

function liesWithin(inner: Rect, outer: Rect): boolean {
  const shared = intersect(inner, outer);
  return (
    !!shared && shared.height > 0.7 * inner.height && shared.width > inner.width - inner.height / 2
  );
}
