import { boundsAround, type Point, type Rect, type Size } from '@chaperone/core';
import type { Frame } from '../tab/frames.ts';

/** An affine map from a frame's viewport to the top one's. Clicks and boxes share it. */
export class Placement {
  static readonly TOP = new Placement({ x: 0, y: 0 }, { x: 1, y: 0 }, { x: 0, y: 1 });
  private readonly origin: Point;
  private readonly across: Point;
  private readonly down: Point;

  private constructor(origin: Point, across: Point, down: Point) {
    this.origin = origin;
    this.across = across;
    this.down = down;
  }

  /** Undefined where no affine map fits, as under perspective. */
  static between(size: Size, [first, second, third, fourth]: Point[]): Placement | undefined {
    if (!first || !second || !third || !fourth || size.width === 0 || size.height === 0)
      return undefined;
    const skew = Math.hypot(
      first.x + third.x - second.x - fourth.x,
      first.y + third.y - second.y - fourth.y,
    );
    const step = (to: Point, length: number): Point => ({
      x: (to.x - first.x) / length,
      y: (to.y - first.y) / length,
    });
    const placement = new Placement(first, step(second, size.width), step(fourth, size.height));
    return skew < 1 && Math.abs(placement.area) > 1e-6 ? placement : undefined;
  }

  private get area(): number {
    return this.across.x * this.down.y - this.across.y * this.down.x;
  }

  toTop({ x, y }: Point): Point {
    const { origin, across, down } = this;
    return { x: origin.x + x * across.x + y * down.x, y: origin.y + x * across.y + y * down.y };
  }

  fromTop(point: Point): Point {
    const { origin, across, down, area } = this;
    const [x, y] = [point.x - origin.x, point.y - origin.y];
    return { x: (x * down.y - y * down.x) / area, y: (y * across.x - x * across.y) / area };
  }

  rectToTop(rect: Rect): Rect {
    return this === Placement.TOP
      ? rect
      : boundsAround(cornersOf(rect).map((corner) => this.toTop(corner)));
  }

  rectFromTop(rect: Rect): Rect {
    return boundsAround(cornersOf(rect).map((corner) => this.fromTop(corner)));
  }
}

export function quadOf({ x, y, width, height }: Rect): number[] {
  return [x, y, x + width, y, x + width, y + height, x, y + height];
}

function cornersOf(rect: Rect): Point[] {
  return pointsOf(quadOf(rect));
}

export function pointsOf(quad: number[]): Point[] {
  return [0, 2, 4, 6].map((index) => ({ x: quad[index] ?? 0, y: quad[index + 1] ?? 0 }));
}

export async function placementOf(frame: Frame): Promise<Placement | undefined> {
  const { parent } = frame;
  if (!parent) return Placement.TOP;
  const backendNodeId = await frame.owner(parent);
  const [{ model }, { viewport }, outer] = await Promise.all([
    parent.session.send('DOM.getBoxModel', { backendNodeId }),
    frame.world().then((world) => world.call('overview')),
    placementOf(parent.sessionRoot),
  ]);
  return (
    outer &&
    Placement.between(
      viewport,
      pointsOf(model.content).map((corner) => outer.toTop(corner)),
    )
  );
}
