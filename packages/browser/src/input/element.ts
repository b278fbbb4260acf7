import { ChaperoneError, type ElementFacts, type FieldFacts, type Point } from '@chaperone/core';
import { ProtocolError } from '../cdp/connection.ts';
import { placementOf } from '../capture/placement.ts';
import type { Found } from '../page/entry.ts';
import { GONE } from '../page/ids.ts';
import type { Frame } from '../tab/frames.ts';
import { staleRef } from '../tab/refs.ts';
import type { Tab } from '../tab/tab.ts';
import type { PageApi, PageResult, World } from '../tab/world.ts';

type ElementCall = {
  [Name in keyof PageApi]: Parameters<PageApi[Name]> extends [string, ...unknown[]] ? Name : never;
}[keyof PageApi];
type Rest<Name extends ElementCall> =
  Parameters<PageApi[Name]> extends [string, ...infer After] ? After : never;

/** The element that a ref stands for. */
export class PageElement {
  readonly ref: string;
  readonly tab: Tab;
  readonly frame: Frame;
  readonly id: string;
  private readonly generation: number;

  constructor(tab: Tab, ref: string) {
    const target = tab.refs.targetOf(ref);
    if (target.tab !== tab) {
      throw new ChaperoneError(
        'failed',
        `${ref} is in tab ${target.tab.identity.number}. Switch to that tab first.`,
      );
    }
    this.ref = ref;
    this.tab = tab;
    this.frame = target.frame;
    this.id = target.id;
    this.generation = target.generation;
  }

  /** Another element of the same document, by its script's id. */
  sibling(id: string): PageElement {
    return new PageElement(this.tab, this.tab.refs.refFor(this.tab, this.frame, id));
  }

  async world(): Promise<World> {
    const world = await this.frame.world();
    if (this.frame.generation !== this.generation) throw staleRef(this.ref);
    return world;
  }

  async call<Name extends ElementCall>(name: Name, ...rest: Rest<Name>): Promise<PageResult<Name>> {
    try {
      const args: unknown[] = [this.id, ...rest];
      return await (await this.world()).call(name, ...(args as Parameters<PageApi[Name]>));
    } catch (error) {
      const gone =
        error instanceof ProtocolError || (error instanceof Error && error.message.endsWith(GONE));
      throw gone ? staleRef(this.ref) : error;
    }
  }

  async facts(): Promise<ElementFacts> {
    return publish(this.tab, this.frame, await this.call('facts'));
  }
}

/** Facts as a frame's script gives them, with the run's refs and the top viewport's coordinates. */
async function publish(tab: Tab, frame: Frame, facts: ElementFacts): Promise<ElementFacts> {
  const refOf = (id: string): string => tab.refs.refFor(tab, frame, id);
  const field = (each: FieldFacts): FieldFacts => ({ ...each, ref: refOf(each.ref) });
  const { form } = facts;
  const placement = await placementOf(frame);
  return {
    ...facts,
    ref: refOf(facts.ref),
    field: facts.field && field(facts.field),
    form: form && {
      ...form,
      id: `${frame.id}.${frame.generation}.${form.id}`,
      fields: form.fields.map(field),
    },
    frameUrl: /^https?:/.test(facts.frameUrl) ? facts.frameUrl : frame.sourceUrl,
    bounds: placement?.rectToTop(facts.bounds) ?? facts.bounds,
  };
}

/** Follows a question down through frames. One that cannot be read is an error, never "nothing". */
async function descend(
  tab: Tab,
  ask: (frame: Frame, world: World) => Promise<Found>,
): Promise<ElementFacts | undefined> {
  let frame: Frame | undefined = tab.frames.main;
  while (frame && !tab.guard.policy.blockedBecause(frame.sourceUrl)) {
    const parent: Frame = frame;
    await tab.frames.introduceChildren(parent);
    const found: Found = await ask(parent, await parent.world());
    if (!found) return undefined;
    if ('facts' in found) return publish(tab, parent, found.facts);
    frame = tab.frames.get(found.frameId);
  }
  throw new ChaperoneError(
    'refused',
    'That is inside a frame that cannot be read, so nothing was sent to it.',
  );
}

export function focusedFacts(tab: Tab): Promise<ElementFacts | undefined> {
  return descend(tab, (_, world) => world.call('focused'));
}

/** What a click at a point of the top viewport would press. */
export function factsAt(tab: Tab, point: Point): Promise<ElementFacts | undefined> {
  return descend(tab, async (frame, world) => {
    const placement = await placementOf(frame);
    return placement ? world.call('pressedAt', placement.fromTop(point)) : { frameId: undefined };
  });
}

/** The page itself, which gets the keys while nothing has the focus. */
export async function bodyFacts(tab: Tab): Promise<ElementFacts> {
  const { main } = tab.frames;
  return publish(tab, main, await (await main.world()).call('bodyFacts'));
}
