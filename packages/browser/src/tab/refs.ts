import { ChaperoneError } from '@chaperone/core';
import type { Frame } from './frames.ts';
import type { Tab } from './tab.ts';

export interface RefTarget {
  tab: Tab;
  frame: Frame;
  generation: number;
  id: string;
}

export function staleRef(ref: string): ChaperoneError {
  return new ChaperoneError(
    'failed',
    `${ref} is stale: that element is no longer on the page. Take a new snapshot.`,
    { detail: 'stale-ref' },
  );
}

const SWEEP_EVERY = 2000;

/** A run's refs. Each is given out once, so an old one can never mean another element. */
export class Refs {
  private readonly targets = new Map<string, RefTarget>();
  private count = 0;

  refFor(tab: Tab, frame: Frame, id: string): string {
    let ref = frame.refs.get(id);
    if (!ref) {
      ref = `e${++this.count}`;
      frame.refs.set(id, ref);
      this.targets.set(ref, { tab, frame, generation: frame.generation, id });
      if (this.count % SWEEP_EVERY === 0) this.sweep();
    }
    return ref;
  }

  targetOf(ref: string): RefTarget {
    const target = this.targets.get(ref);
    if (target && target.generation === target.frame.generation) return target;
    if (Number(ref.slice(1)) <= this.count) throw staleRef(ref);
    throw new ChaperoneError(
      'failed',
      `There is no element ${ref}. Use a ref from the latest snapshot.`,
    );
  }

  private sweep(): void {
    for (const [ref, { frame, generation }] of this.targets) {
      if (generation !== frame.generation) this.targets.delete(ref);
    }
  }
}
