import { type Picture, type Shades, shadesOf } from './picture.ts';

/** One way to reduce a picture to shades, and the contrasts at which to look for ink in it. */
export interface Shading {
  shades: Shades;
  thresholds: number[];
  /** All but the extremes were clipped away, so an even ground means nothing here. */
  isClipped?: boolean;
}

/** Text, charts and icons are flat colours with hard edges. A photograph has gentle slopes, on more than so many `pixels`. */
export function isShaded({ data, width }: Shades, pixels: number): boolean {
  let gentle = 0;
  for (let at = width + 1; gentle <= pixels && at < data.length - width - 1; at++) {
    const across = Math.abs((data[at - 1] ?? 0) - (data[at + 1] ?? 0));
    const down = Math.abs((data[at - width] ?? 0) - (data[at + width] ?? 0));
    if (across > 0 && across < 40 && down > 0 && down < 40) gentle++;
  }
  return gentle > pixels;
}

/** Red on green can be plain to the eye and blank in grey. */
function channelView(picture: Picture, grey: Shades, channel: number): Shading[] {
  const data = new Uint8Array(grey.data.length);
  let hiddenEdges = 0;
  for (let at = 0; at < data.length; at++) {
    data[at] = picture.data[at * 4 + channel] ?? 0;
    if (at < 2 || Math.abs((data[at] ?? 0) - (data[at - 2] ?? 0)) < 80) continue;
    if (Math.abs((grey.data[at] ?? 0) - (grey.data[at - 2] ?? 0)) < 32) hiddenEdges++;
  }
  return hiddenEdges > 100 ? [{ shades: { ...grey, data }, thresholds: [-40, 40] }] : [];
}

function stretched(grey: Shades, from: number, to: number): Shades {
  const shades = Uint8ClampedArray.from(
    { length: 256 },
    (_, shade) => (255 * (shade - from)) / (to - from),
  );
  const data = new Uint8Array(grey.data.length);
  for (let at = 0; at < data.length; at++) data[at] = shades[grey.data[at] ?? 0] ?? 0;
  return { ...grey, data };
}

export function viewsOf(picture: Picture): Shading[] {
  const grey = shadesOf(picture);
  // A caption over a photograph is nearly always pure white or pure black.
  const captions: Shading[] = isShaded(grey, grey.data.length / 10)
    ? [
        { shades: stretched(grey, 205, 255), thresholds: [60], isClipped: true },
        { shades: stretched(grey, 0, 60), thresholds: [-60], isClipped: true },
      ]
    : [];
  return [
    { shades: grey, thresholds: [-16, 16, -55, 55] },
    ...channelView(picture, grey, 0),
    ...channelView(picture, grey, 2),
    ...captions,
  ];
}
