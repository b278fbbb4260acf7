import { ChaperoneError } from '@chaperone/core';
import type { ItemPrint } from '../page/items.ts';
import type { Frame } from './frames.ts';
import { showsAgain, stillShows } from './same-item.ts';

/** A control as one reading showed it. */
export interface ElementSighting {
  id: string;
  /** Its role and name and, if it is in no item, its section. Raw. */
  words: string;
  item: ItemPrint | undefined;
  /** It is an entry of the site's navigation. */
  isWay?: boolean;
  /** Its page's first. Raw. */
  heading: string;
}

interface Known extends ElementSighting {
  address: string;
  /** No other control of its reading could be taken for it. */
  isUnique: boolean;
}

/** The tab that a ref is in. Refs only tell one from another, and name it in a message. */
interface RefOwner {
  readonly identity: { number: number };
}

export interface RefTarget {
  tab: RefOwner;
  frame: Frame;
  generation: number;
  id: string;
}

interface Binding extends RefTarget {
  known?: Known;
  /** Its element has gone, or shows another item now. */
  isLoose?: boolean;
}

export function staleRef(ref: string): ChaperoneError {
  return new ChaperoneError(
    'failed',
    `${ref} is stale: that element is no longer on the page. Take a new snapshot, or give a target.`,
    { detail: 'stale-ref' },
  );
}

const SWEEP_EVERY = 2000;
const MOST_REMEMBERED = 20_000;
const MOST_SHAPES = 300;

const isBound = ({ isLoose, generation, frame }: Binding): boolean =>
  !isLoose && generation === frame.generation;

/** The first is for an item that reads the same, and the others for one that kept its title and its place. */
function keysOf({ words, item }: ElementSighting): string[] {
  if (!item) return [words];
  const { pieces, rank, title, beside, besideTitles } = item;
  const keys = [
    `${pieces.join()}:${rank}`,
    `${title}/${beside.join()}`,
    `${title}~${besideTitles}`,
  ];
  return keys.map((key) => `${words}\n${key}`);
}

function isSamePage(then: Known, now: Known): boolean {
  if (!URL.canParse(then.address) || !URL.canParse(now.address))
    return then.address === now.address;
  const [a, b] = [new URL(then.address), new URL(now.address)];
  // An app's first view has no route of its own until something leads back to it.
  const isFirstView = a.hash.length <= 2 && then.heading !== '' && then.heading === now.heading;
  // A page that comes back from a form often has one more parameter, such as `saved=1`.
  return (
    a.origin + a.pathname === b.origin + b.pathname &&
    (a.hash === b.hash || isFirstView) &&
    [...a.searchParams].every(([name, value]) => b.searchParams.getAll(name).includes(value))
  );
}

const differInRouteOnly = (one: string, other: string): boolean =>
  one.split('#')[0] === other.split('#')[0];

function fits(then: Known, now: Known): boolean {
  if (!then.isUnique || !now.isUnique || then.words !== now.words) return false;
  const isSameWay = !!then.isWay && !!now.isWay && differInRouteOnly(then.address, now.address);
  if (then.item && now.item)
    return showsAgain(then.item, now.item) && (isSameWay || isSamePage(then, now));
  // With no item to go by, `?id=2` is another page.
  return !then.item && !now.item && (isSameWay || then.address === now.address);
}

/**
 * A run's refs. A ref stands for one control of one item. It follows that control to a new element when
 * the page redraws or reloads, and leaves an element that is reused for another item.
 */
export class Refs {
  /** The shapes of the items that have been met. */
  readonly shapes = new Set<number>();
  private readonly targets = new Map<string, Binding>();
  private readonly byKey = new Map<string, Set<string>>();
  private readonly leftBehind = new WeakMap<Frame, Map<string, string>>();
  private successions: [earlier: string, later: string][] = [];
  private count = 0;

  refFor(tab: RefOwner, frame: Frame, id: string): string {
    let ref = frame.refs.get(id);
    if (!ref) {
      ref = `e${++this.count}`;
      this.bind(ref, { tab, frame, generation: frame.generation, id });
      if (this.count % SWEEP_EVERY === 0) this.sweep();
    }
    return ref;
  }

  targetOf(ref: string): RefTarget {
    const target = this.targets.get(ref);
    if (target && isBound(target)) return target;
    if (Number(ref.slice(1)) <= this.count) throw staleRef(ref);
    throw new ChaperoneError(
      'failed',
      `There is no element ${ref}. Use a ref from the latest snapshot.`,
    );
  }

  /** Whether a ref that has lost its element could be found again in this tab. */
  mayReturn(tab: RefOwner, ref: string): boolean {
    const target = this.targets.get(ref);
    return target?.tab === tab && target.known?.isUnique === true;
  }

  /** Takes the ref off its element, unless that still shows the ref's item. */
  confirm(ref: string, now: { item: ItemPrint | undefined } | undefined): boolean {
    const target = this.targets.get(ref);
    if (!target) return false;
    if (now && stillShows(target.known?.item, now.item)) return true;
    this.loosen(ref, target);
    return false;
  }

  /** The ref itself if it has an element, else the one later ref that fits it. */
  successorOf(ref: string): string | undefined {
    const target = this.targets.get(ref);
    if (!target?.known || isBound(target)) return target && ref;
    const { known, tab } = target;
    const later = this.lookAlikes(tab, known).filter(
      ([, other]) => isBound(other) && other.known && fits(known, other.known),
    );
    return later.length === 1 ? later[0]?.[0] : undefined;
  }

  /** Pairs of refs that one element has had in turn, since this was last called. */
  takeSuccessions(): [earlier: string, later: string][] {
    return this.successions.splice(0);
  }

  /**
   * Gives refs to a reading's controls, in order, and old ones wherever they fit. `absent` says which of
   * some elements have left the page.
   */
  async recognise(
    { tab, frame, generation }: Omit<RefTarget, 'id'>,
    sightings: ElementSighting[],
    absent: (ids: string[]) => Promise<string[]>,
  ): Promise<void> {
    const counts = new Map<string | undefined, number>();
    for (const each of sightings) {
      const [key] = keysOf(each);
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    const seen = sightings.map((each): Known => {
      return { ...each, address: frame.url, isUnique: counts.get(keysOf(each)[0]) === 1 };
    });
    if (generation !== frame.generation) return;
    for (const { id, item } of seen) {
      const ref = frame.refs.get(id);
      if (ref) this.confirm(ref, { item });
    }
    const earlier = new Map(
      seen
        .filter(({ id }) => !frame.refs.has(id))
        .map((now) => {
          const alike = this.lookAlikes(tab, now);
          return [now, alike.filter(([, { known }]) => known && fits(known, now))] as const;
        }),
    );
    const inDoubt = [...earlier.values()]
      .flat()
      .filter(([, target]) => isBound(target) && target.frame === frame);
    const gone = new Set(inDoubt.length > 0 ? await absent(inDoubt.map(([, { id }]) => id)) : []);
    if (generation !== frame.generation) return;
    for (const [ref, target] of inDoubt) if (gone.has(target.id)) this.loosen(ref, target);

    for (const now of seen) {
      const { id } = now;
      const free = earlier.get(now)?.findLast(([ref]) => {
        const target = this.targets.get(ref);
        return target && !isBound(target);
      });
      if (free && !frame.refs.has(id)) this.bind(free[0], { tab, frame, generation, id });
      this.remember(this.refFor(tab, frame, id), now);
    }
  }

  private lookAlikes(tab: RefOwner, sighting: ElementSighting): [string, Binding][] {
    const refs = new Set(keysOf(sighting).flatMap((key) => [...(this.byKey.get(key) ?? [])]));
    return [...refs].flatMap((ref): [string, Binding][] => {
      const target = this.targets.get(ref);
      return target?.tab === tab ? [[ref, target]] : [];
    });
  }

  private bind(ref: string, target: RefTarget): void {
    const { frame, generation, id } = target;
    const before = this.leftBehind.get(frame)?.get(`${generation}.${id}`);
    if (before && before !== ref) this.successions.push([before, ref]);
    frame.refs.set(id, ref);
    this.targets.set(ref, { ...target, known: this.targets.get(ref)?.known });
  }

  private loosen(ref: string, target: Binding): void {
    if (!isBound(target)) return;
    const { frame, generation, id } = target;
    target.isLoose = true;
    frame.refs.delete(id);
    const left = this.leftBehind.get(frame) ?? new Map<string, string>();
    this.leftBehind.set(frame, left.set(`${generation}.${id}`, ref));
  }

  private remember(ref: string, known: Known): void {
    const target = this.targets.get(ref);
    if (!target) return;
    this.forget(ref, target);
    target.known = known;
    if (known.item && this.shapes.size < MOST_SHAPES) this.shapes.add(known.item.shape);
    for (const key of known.isUnique ? keysOf(known) : [])
      this.byKey.set(key, (this.byKey.get(key) ?? new Set()).add(ref));
  }

  private forget(ref: string, { known }: Binding): void {
    for (const key of known ? keysOf(known) : []) {
      const refs = this.byKey.get(key);
      if (refs?.delete(ref) && refs.size === 0) this.byKey.delete(key);
    }
  }

  private sweep(): void {
    for (const [ref, target] of this.targets) {
      const isOld = Number(ref.slice(1)) < this.count - MOST_REMEMBERED;
      if (isBound(target) || (target.known?.isUnique && !isOld)) continue;
      this.forget(ref, target);
      this.targets.delete(ref);
    }
  }
}
