import { centreOf, rangeOver } from '../rects.ts';
import { parentOf } from '../tree.ts';
import { remembered } from './slices.ts';

export type Colour = [red: number, green: number, blue: number, alpha: number];

/** What is behind an element. Undefined where a picture or gradient makes that unknowable. */
export type Backdrop = Colour | undefined;

// Channel differences below this are lost on a screen.
const LEAST_VISIBLE_DIFFERENCE = 14;

export const SMALLEST_LEGIBLE_PX = 4;

const parsed = new Map<string, Colour>();
let palette: OffscreenCanvasRenderingContext2D | null = null;

function parseColour(css: string): Colour {
  let colour = parsed.get(css);
  if (colour) return colour;
  const channels = /^rgba?\((.*)\)$/.exec(css)?.[1]?.split(',').map(Number);
  if (channels) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = channels;
    colour = [red, green, blue, alpha];
  } else {
    // Other colour spaces are left to the browser.
    palette ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    palette?.reset();
    if (palette) palette.fillStyle = css;
    palette?.fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0, alpha = 255] =
      palette?.getImageData(0, 0, 1, 1).data ?? [];
    colour = [red, green, blue, alpha / 255];
  }
  parsed.set(css, colour);
  return colour;
}

function over([red, green, blue, alpha]: Colour, below: Colour): Colour {
  const mix = (top: number, bottom: number): number => top * alpha + bottom * (1 - alpha);
  return [mix(red, below[0]), mix(green, below[1]), mix(blue, below[2]), 1];
}

export function canvasColour(): Colour {
  const scheme = getComputedStyle(document.documentElement).colorScheme;
  const meta = document.querySelector('meta[name="color-scheme"]')?.getAttribute('content') ?? '';
  const offered = scheme === 'normal' ? meta : scheme;
  const prefersDark = matchMedia('(prefers-color-scheme: dark)').matches;
  const dark = offered.includes('dark') && (prefersDark || !offered.includes('light'));
  return dark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}

export function hasBackground(style: CSSStyleDeclaration): boolean {
  return style.backgroundImage !== 'none' || parseColour(style.backgroundColor)[3] > 0;
}

export function isOpaque(style: CSSStyleDeclaration): boolean {
  return parseColour(style.backgroundColor)[3] === 1;
}

export function backdropWithin(style: CSSStyleDeclaration, outer: Backdrop): Backdrop {
  if (style.backgroundImage !== 'none') return undefined;
  const colour = parseColour(style.backgroundColor);
  if (colour[3] === 1) return colour;
  return outer && over(colour, outer);
}

function standsOut(ink: Colour, backdrop: Backdrop): boolean {
  if (!backdrop) return ink[3] >= 0.05;
  const drawn = over(ink, backdrop);
  return drawn.some(
    (channel, index) => Math.abs(channel - (backdrop[index] ?? 0)) >= LEAST_VISIBLE_DIFFERENCE,
  );
}

/** Ancestors are not all that can lie behind text: a positioned picture or panel can too. */
function standsOutFromLayers(element: Element, ink: Colour): boolean {
  const { x, y } = centreOf(rangeOver(element).getBoundingClientRect());
  const layers = document.elementsFromPoint(x, y);
  for (const layer of layers.slice(Math.max(0, layers.indexOf(element)))) {
    if (layer.matches('img,video,canvas,svg *:not(text,tspan)')) return standsOut(ink, undefined);
    const style = getComputedStyle(layer);
    if (hasBackground(style)) return standsOut(ink, backdropWithin(style, canvasColour()));
  }
  return false;
}

/** Whether an element's own text can be told from what is behind it. */
export function inkShows(
  element: Element,
  style: CSSStyleDeclaration,
  { backdrop, opacity }: { backdrop: Backdrop; opacity: number },
): boolean {
  const paint = element instanceof SVGElement ? style.fill : style.webkitTextFillColor;
  if (paint.startsWith('url(')) return true;
  const [red, green, blue, alpha] = parseColour(paint === 'none' ? 'transparent' : paint);
  const ink: Colour = [red, green, blue, alpha * opacity];
  if (standsOut(ink, backdrop)) return true;
  if (opacity < 0.05) return false;
  const outlined = style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0;
  if (outlined || (!backdrop && cutsFromBackground(element))) return true;
  return standsOutFromLayers(element, ink);
}

function cutsFromBackground(element: Element | null): boolean {
  if (!element) return false;
  return (
    getComputedStyle(element).backgroundClip === 'text' || cutsFromBackground(element.parentElement)
  );
}

const backdropOf = remembered((element: Element | undefined): Backdrop => {
  if (!element) return canvasColour();
  const style = getComputedStyle(element);
  const opaque = parseColour(style.backgroundColor)[3] === 1;
  return backdropWithin(style, opaque ? undefined : backdropOf(parentOf(element)));
});

/** As `inkShows`, for an element met outside the walk. */
export const ownTextShows = remembered((element: Element): boolean => {
  const style = getComputedStyle(element);
  if (parseFloat(style.fontSize) < SMALLEST_LEGIBLE_PX) return false;
  return inkShows(element, style, { backdrop: backdropOf(element), opacity: 1 });
});
