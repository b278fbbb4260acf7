import {
  controlsIn,
  intersect,
  pad,
  rawText,
  withDeadline,
  type Block,
  type Capture,
  type Excerpt,
  type Rect,
  type Span,
} from '@chaperone/core';
import { ignoreUnanswered, type Session } from '../cdp/connection.ts';
import { MOST_NODES } from '../page/reading/limits.ts';
import type { FrameSlot, FrameReading, ReadOptions } from '../page/reading/reading.ts';
import type { ReadScope } from '../page/reading/survey.ts';
import { ACTIONABLE_ROLES } from '../page/role-table.ts';
import type { Frame } from '../tab/frames.ts';
import type { ElementSighting } from '../tab/refs.ts';
import type { Tab } from '../tab/tab.ts';
import type { InspectedNode, World } from '../tab/world.ts';
import { accessibleIdentity, measurePseudo, surveyFully } from './inspection.ts';
import { sourceAt } from './picture-sources.ts';
import { Placement, placementOf } from './placement.ts';
import { rebase } from './rebase.ts';

export interface AssemblyOptions {
  scope: ReadScope;
  boxes: boolean;
  /** Set for a screenshot. A frame in any other session is moving, and is covered. */
  frozen?: Set<Session>;
  /** Called once the top frame's layout has been noted, if no other frame's has to be. */
  onSurveyed?: () => void;
  signal?: AbortSignal | undefined;
}

/** One frame's reading, with those of the frames in it. Nothing is shared until all is in. */
interface PlacedReading {
  frame: Frame;
  generation: number;
  world: World;
  reading: FrameReading;
  placement: Placement;
  /** What its parents show of it, in the top viewport. */
  clip: Rect | undefined;
  slack: number;
  /** Rectangles that DevTools measured, already in the top viewport. */
  pseudos: Rect[][];
  embedded: (PlacedReading | { unread: string; isEmpty?: true } | 'picture')[];
}

const FRAME_MS = 3000;
const MOST_NAMELESS = 30;

const TOO_LARGE = `The page is too large to read whole, so its end is missing. The limit is ${MOST_NODES.toLocaleString('en')} nodes.`;
export const PDF_NOTE = 'A PDF is embedded in this page. Use read_page for its text.';
const KEPT_CHANGING = 'The page kept changing while it was read, so some of it may be missing.';

async function readInSlices(
  world: World,
  job: number,
  options: ReadOptions,
  signal: AbortSignal | undefined,
): Promise<FrameReading> {
  let json = '';
  for (;;) {
    signal?.throwIfAborted();
    const { piece, isLast } = await world.call('readSome', job, options);
    json += piece;
    if (isLast) return JSON.parse(json) as FrameReading;
  }
}

async function nameFromAccessibility(world: World, reading: FrameReading): Promise<void> {
  const wanted = new Set(reading.nameless.slice(0, MOST_NAMELESS));
  const controls = controlsIn(reading.blocks).filter(({ ref }) => wanted.has(ref));
  await Promise.all(
    controls.map(async (control) => {
      const { role, name } = await accessibleIdentity(world, control.ref);
      if (!ACTIONABLE_ROLES.has(role)) return;
      control.role = role;
      if (!name) return;
      control.name = [
        {
          passage: reading.passages.push({ text: name, words: [] }) - 1,
          start: 0,
          end: name.length,
        },
      ];
    }),
  );
}

function sightingsIn(reading: FrameReading): ElementSighting[] {
  return controlsIn(reading.blocks).map(({ ref, role, name }) => {
    const { item, section, isWay = false } = reading.places[ref] ?? {};
    // Its item says which one it is, and a row's name is all of its text.
    const isRow = item && (role === 'row' || name.length > 1);
    return {
      id: ref,
      item,
      isWay,
      heading: reading.heading,
      words: [role, isRow || rawText(reading, name), section].join('\n'),
    };
  });
}

/** Reads a tab frame by frame and joins the readings into one capture. */
export class Assembly {
  private readonly tab: Tab;
  private readonly options: AssemblyOptions;
  private readonly gaps = new Set<string>();
  private readonly used: PlacedReading[] = [];
  private readonly parts: Pick<Capture, 'passages' | 'pictures' | 'unread' | 'surroundings'> = {
    surroundings: {},
    passages: [],
    pictures: [],
    unread: [],
  };

  constructor(tab: Tab, options: AssemblyOptions) {
    this.tab = tab;
    this.options = options;
  }

  async capture(): Promise<Capture> {
    const { main } = this.tab.frames;
    const top = await this.read(main, { placement: Placement.TOP, clip: undefined, slack: 0 }, {});
    const { title, viewport, scroll, pages, isBlocked } = top.reading;
    const blocks = this.join(top);
    const address = this.addPassage(main.url, main.url, true);
    return {
      url: main.sourceUrl,
      address,
      title: this.addPassage(title, main.url),
      viewport,
      scroll,
      pages,
      isBlocked,
      blocks,
      gaps: [...this.gaps],
      ...this.parts,
    };
  }

  get wasDisturbed(): boolean {
    return this.gaps.has(KEPT_CHANGING);
  }

  /** Whether everything that was read is still where it was. */
  async hasNotMoved(): Promise<boolean> {
    const checks = this.used.map(async ({ world, frame, generation }) => {
      return (await world.call('hasNotMoved')) && frame.generation === generation;
    });
    return (await Promise.all(checks)).every(Boolean);
  }

  private async read(
    frame: Frame,
    where: Pick<PlacedReading, 'placement' | 'clip' | 'slack'>,
    inherited: Omit<ReadOptions, 'boxes'>,
  ): Promise<PlacedReading> {
    const { scope, boxes, frozen, onSurveyed, signal } = this.options;
    const world = await frame.world();
    const { generation } = frame;
    try {
      const children = await this.tab.frames.introduceChildren(frame);
      const { job, nodes } = await surveyFully(world, scope, {
        frozen: frozen !== undefined,
        signal,
      });
      if (!frame.parent && !children.some((child) => this.mayBeRead(child, nodes))) onSurveyed?.();
      const { tab } = this;
      const shapes = [...tab.refs.shapes];
      const reading = await readInSlices(world, job, { boxes, shapes, ...inherited }, signal);
      await nameFromAccessibility(world, reading).catch(ignoreUnanswered);
      await tab.refs.recognise({ tab, frame, generation }, sightingsIn(reading), (ids) =>
        world.call('absent', ids),
      );
      const own = { frame, generation, world, reading, ...where };
      const session =
        reading.pseudos.length > 0 ? await placementOf(frame.sessionRoot) : Placement.TOP;
      if (!session) throw new Error('A frame could not be placed.');
      const [pseudos, embedded] = await Promise.all([
        Promise.all(
          reading.pseudos.map((pseudo) =>
            measurePseudo(world, pseudo, { frame: where.placement, session }),
          ),
        ),
        Promise.all(reading.frames.map((slot) => this.readEmbedded(slot, own))),
      ]);
      return { ...own, pseudos, embedded };
    } finally {
      world.releaseHandles();
    }
  }

  /** False for a frame that is out of view, or that is covered whatever it shows. */
  private mayBeRead(frame: Frame, inView: InspectedNode[]): boolean {
    if (frame.failed) return false;
    const { ownerNode } = frame;
    return (
      ownerNode === undefined || inView.some(({ backendNodeId }) => backendNodeId === ownerNode)
    );
  }

  private async readEmbedded(
    slot: FrameSlot,
    parent: Pick<PlacedReading, 'placement' | 'clip' | 'slack'>,
  ): Promise<PlacedReading['embedded'][number]> {
    const { frozen, scope } = this.options;
    const frame = this.tab.frames.get(slot.frameId);
    if (frame && this.tab.guard.policy.blockedBecause(frame.sourceUrl))
      return { unread: 'its site is blocked', isEmpty: true };
    if (frame?.failed) return { unread: 'it did not load', isEmpty: true };
    const silent = { unread: 'it did not answer' };
    if (!frame || !/^https?:/.test(frame.sourceUrl) || (frozen && !frozen.has(frame.session)))
      return silent;

    const attempt = async (): Promise<PlacedReading['embedded'][number]> => {
      // Only the first answer is hurried. A frame that does answer may be as large as any page.
      const overview = frame.world().then((world) => world.call('overview'));
      if ((await withDeadline(overview, { label: 'A frame', ms: FRAME_MS })).isPdf)
        return 'picture';
      const placement = await placementOf(frame);
      if (!placement) return { unread: 'it is drawn in perspective' };
      const clip = parent.placement.rectToTop(slot.clip);
      const slack = parent.slack + slot.slack;
      const visible = scope === 'viewport' ? placement.rectFromTop(pad(clip, slack)) : undefined;
      return this.read(frame, { placement, clip, slack }, { visible, backdrop: slot.backdrop });
    };
    return (await attempt().catch(ignoreUnanswered)) ?? silent;
  }

  private join(part: PlacedReading): Block[] {
    const { frame, reading, placement, clip, slack } = part;
    const { passages, pictures, unread, surroundings } = this.parts;
    if (part.generation !== frame.generation) throw new PageReplacedError();
    this.used.push(part);
    const url = frame.sourceUrl;
    const refOf = (id: string): string => this.tab.refs.refFor(this.tab, frame, id);
    const toTop = (rect: Rect): Rect => placement.rectToTop(rect);
    const drawn = (rect: Rect): Rect[] =>
      [clip ? intersect(pad(toTop(rect), slack), clip) : rect].filter((each) => !!each);

    const firstPassage = passages.length;
    const moved = ({ start, end }: Span): Span => ({
      start: start + firstPassage,
      end: end + firstPassage,
    });
    for (const { ref: id } of controlsIn(reading.blocks)) {
      const { groups = [], row } = reading.places[id] ?? {};
      surroundings[refOf(id)] = { groups: groups.map(moved), row: row && moved(row) };
    }
    for (const passage of reading.passages) {
      const words = passage.words.flatMap((word) =>
        drawn(word.bounds).map((bounds) => ({ ...word, bounds })),
      );
      passages.push({
        ...passage,
        words,
        url,
        fieldRef: passage.fieldRef && refOf(passage.fieldRef),
      });
    }
    for (const picture of reading.pictures) {
      const source = sourceAt(this.tab, part.world, picture.source);
      // A frame may be turned or moving, and a word's box there is larger than the word.
      const known = !frame.parent && { words: picture.words, source };
      for (const bounds of drawn(picture.bounds)) pictures.push({ bounds, url, ...known });
    }
    for (const bounds of reading.drawnByChrome.map(toTop)) {
      unread.push({ bounds, reason: 'Chrome draws something here that cannot be read.' });
    }
    reading.pseudos.forEach(({ text, isPicture }, index) => {
      for (const bounds of part.pseudos[index] ?? []) {
        if (isPicture) pictures.push({ bounds, url });
        if (text)
          passages[firstPassage + text.passage]?.words.push({
            start: text.start,
            end: text.end,
            bounds,
          });
      }
    });

    const inner = reading.frames.map((slot, index): Block[] => {
      const child = part.embedded[index];
      const areas = drawn(slot.clip);
      let blocks: Block[];
      if (child === 'picture') {
        pictures.push(...areas.map((bounds) => ({ bounds, url })));
        blocks = [{ type: 'note', text: PDF_NOTE }];
      } else if (child && 'reading' in child && child.generation === child.frame.generation) {
        const host = URL.canParse(child.frame.sourceUrl)
          ? new URL(child.frame.sourceUrl).hostname
          : '';
        blocks = [
          { type: 'frame', address: this.addPassage(host, url, true), blocks: this.join(child) },
        ];
      } else {
        const reason = `A frame was not read: ${child && 'unread' in child ? child.unread : 'it was loading'}.`;
        unread.push(...areas.map((bounds) => ({ bounds, reason })));
        if (slot.listed && !(child && 'isEmpty' in child)) this.gaps.add(reason);
        blocks = [{ type: 'note', text: reason }];
      }
      return slot.listed ? blocks : [];
    });

    const blocks = rebase(reading.blocks, {
      firstPassage,
      refOf,
      toTop,
      embedded: (slot) => inner[slot] ?? [],
    });
    if (reading.complete && !reading.disturbed) return blocks;
    const reason = reading.complete ? KEPT_CHANGING : TOO_LARGE;
    this.gaps.add(reason);
    unread.push({ bounds: clip ?? { x: 0, y: 0, ...reading.viewport }, reason });
    return [{ type: 'note', text: reason }, ...blocks];
  }

  private addPassage(text: string, url: string, isUrl = false): Excerpt {
    // The model can put what it likes in an address, and a page often repeats that in its title.
    const passage = { text, url, echoed: true, words: [], ...(isUrl && { context: { isUrl } }) };
    return { passage: this.parts.passages.push(passage) - 1, start: 0, end: text.length };
  }
}

export class PageReplacedError extends Error {}
