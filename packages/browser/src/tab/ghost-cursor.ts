import { delay, type Point, type Rect } from '@chaperone/core';
import { quadOf } from '../capture/placement.ts';
import { ignoreUnanswered } from '../cdp/connection.ts';
import type { Tab } from './tab.ts';

const ACCENT = { r: 11, g: 111, b: 98 };
const FRAME_MS = 25;

/** Chrome's overlay holds one quad at a time, so the cursor is an arrowhead of four corners. */
const arrowAt = ({ x, y }: Point): number[] => [x, y, x + 18, y + 14, x + 7, y + 14, x + 2, y + 23];
const eased = (share: number): number => share * share * (3 - 2 * share);

const lastPoints = new WeakMap<Tab, Point>();

/** The overlay ignores the page's zoom, and applies the screen's scale twice (crbug.com/437807128). */
async function overlayScaleOf({ session }: Tab): Promise<number> {
  const { visualViewport, cssVisualViewport } = await session.send('Page.getLayoutMetrics');
  const { zoom = 1, clientWidth } = cssVisualViewport;
  const screenScale = visualViewport.clientWidth / clientWidth / zoom;
  return zoom / screenScale;
}

/**
 * Glides a cursor over the tab to its target, and outlines that until `wait` is over. The overlay
 * shows up in screenshots, so it is always gone again before this returns.
 */
export async function whilePointingAt(
  tab: Tab,
  { bounds, point, glideMs }: { bounds: Rect; point: Point; glideMs: number },
  wait: () => Promise<void>,
): Promise<void> {
  const { session } = tab;
  const from = lastPoints.get(tab) ?? { x: 0, y: 0 };
  lastPoints.set(tab, point);
  let isOver = false;
  let gliding: Promise<void> | undefined;

  async function drawAt(share: number, scale: number): Promise<void> {
    const along = (axis: keyof Point): number =>
      from[axis] + (point[axis] - from[axis]) * eased(share);
    const quad = share < 1 ? arrowAt({ x: along('x'), y: along('y') }) : quadOf(bounds);
    await session
      .send('Overlay.highlightQuad', {
        quad: quad.map((length) => length * scale),
        color: { ...ACCENT, a: share < 1 ? 1 : 0.2 },
        outlineColor: share < 1 ? { r: 255, g: 255, b: 255 } : ACCENT,
      })
      .catch(ignoreUnanswered);
  }

  async function glide(scale: number): Promise<void> {
    const start = performance.now();
    for (let share = 0; share < 1;) {
      await delay(FRAME_MS);
      if (isOver) return;
      share = (performance.now() - start) / glideMs;
      await drawAt(share, scale);
    }
  }

  try {
    const [scale = 1] = await Promise.all([
      overlayScaleOf(tab).catch(ignoreUnanswered),
      session.send('DOM.enable').catch(ignoreUnanswered),
      session.send('Overlay.enable').catch(ignoreUnanswered),
    ]);
    await drawAt(0, scale);
    gliding = glide(scale);
    await Promise.all([gliding, wait().finally(() => (isOver = true))]);
  } finally {
    isOver = true;
    await Promise.allSettled([gliding]);
    await Promise.all([session.send('Overlay.disable'), session.send('DOM.disable')]);
  }
}
