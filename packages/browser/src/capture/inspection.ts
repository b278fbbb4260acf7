// What a page's script cannot find out for itself, asked of DevTools.
import { randomInt } from 'node:crypto';
import { boundsAround, intersect, pad, union, type Rect } from '@chaperone/core';
import { ignoreUnanswered } from '../cdp/connection.ts';
import type { UnmeasuredPseudo } from '../page/reading/reading.ts';
import type { ReadScope } from '../page/reading/survey.ts';
import type { InspectedNode, World } from '../tab/world.ts';
import { pointsOf, type Placement } from './placement.ts';

const CLICK_EVENTS = /^(click|dblclick|contextmenu|(mouse|pointer)(down|up)|mouseenter|drop)$/;
const HOVER_EVENTS = /^(mouse|pointer)(enter|over)$/;
// On any other element, a root that DevTools calls closed is the browser's own.
const TAKES_SHADOW_ROOT =
  /-|^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;
const SMALLEST_PICTURE = 20;
const SLICES_OF_A_USUAL_PAGE = 2;
const DEEPEST_CLOSED_ROOTS = 16;

export async function nodesListeningFor(
  world: World,
): Promise<Record<'click' | 'hover' | 'wheel', Set<number>>> {
  const objectId = await world.document();
  const { listeners } = await world.session.send('DOMDebugger.getEventListeners', {
    objectId,
    depth: -1,
    pierce: true,
  });
  const nodesFor = (events: RegExp): Set<number> =>
    new Set(
      listeners.filter(({ type }) => events.test(type)).flatMap((each) => each.backendNodeId ?? []),
    );
  const [click, hover, wheel] = [
    nodesFor(CLICK_EVENTS),
    nodesFor(HOVER_EVENTS),
    nodesFor(/wheel$/),
  ];
  // A framework's root listens for everything, which says nothing of what a hover does.
  for (const node of wheel) hover.delete(node);
  return { click, hover, wheel };
}

/** Surveys until no unknown closed root is left. Returns the job that holds the survey, and the elements that it found. */
export async function surveyFully(
  world: World,
  scope: ReadScope,
  { frozen = false, signal }: { frozen?: boolean; signal?: AbortSignal | undefined } = {},
): Promise<{ job: number; nodes: InspectedNode[] }> {
  const listening = nodesListeningFor(world).catch(ignoreUnanswered);
  for (let depth = 0; depth < DEEPEST_CLOSED_ROOTS; depth++) {
    const job = randomInt(2 ** 40);
    let nodes: InspectedNode[] | undefined;
    for (let slice = 1; !nodes; slice++) {
      world.isLarge ||= slice > SLICES_OF_A_USUAL_PAGE;
      signal?.throwIfAborted();
      nodes = await world.survey(job, scope, frozen);
    }
    const unknown = nodes.flatMap(({ shadowRoot, localName }) => {
      const root = TAKES_SHADOW_ROOT.test(localName) ? shadowRoot?.value : undefined;
      return root?.mode === 'closed' && !world.learned.has(root.backendNodeId)
        ? [root.backendNodeId]
        : [];
    });
    if (unknown.length === 0) {
      const listeners = await listening;
      const among = (wanted: Set<number> | undefined): number[] =>
        nodes.flatMap(({ backendNodeId }, index) => (wanted?.has(backendNodeId) ? [index] : []));
      // Commands run in order, so whatever is sent next finds this done.
      void world
        .call('learnListeners', job, among(listeners?.click), among(listeners?.hover))
        .catch(ignoreUnanswered);
      return { job, nodes };
    }
    await world.call('endJob', job);
    await Promise.all(unknown.map((root) => world.teach('learnShadowRoot', root)));
    for (const root of unknown) world.learned.add(root);
  }
  throw new Error('The page nests closed shadow roots too deeply to be read.');
}

/** Where generated content is drawn, in the top viewport. */
export async function measurePseudo(
  world: World,
  { id, pseudo, clip, slack, line, text }: UnmeasuredPseudo,
  placements: { frame: Placement; session: Placement },
): Promise<Rect[]> {
  const { session } = world;
  const { node } = await session.send('DOM.describeNode', {
    objectId: await world.handle('elementOf', id),
  });
  const backendNodeId = node.pseudoElements?.find(
    ({ pseudoType }) => pseudoType === pseudo,
  )?.backendNodeId;
  if (!backendNodeId) return [];
  const { quads } = await session.send('DOM.getContentQuads', { backendNodeId });
  const block = line && placements.frame.rectToTop(line);
  const visible = placements.frame.rectToTop(clip);
  return quads
    .map((quad) => boundsAround(pointsOf(quad).map((corner) => placements.session.toTop(corner))))
    .filter(({ width }) => !block || text || width >= SMALLEST_PICTURE)
    .map((bounds) =>
      block ? union(bounds, { ...bounds, y: block.y, height: block.height }) : bounds,
    )
    .flatMap((bounds) => intersect(pad(bounds, slack), visible) ?? []);
}

/** A custom element can give itself a role and a name that no attribute shows. */
export async function accessibleIdentity(
  world: World,
  id: string,
): Promise<{ role: string; name: string }> {
  const objectId = await world.handle('elementOf', id);
  const { nodes } = await world.session.send('Accessibility.getPartialAXTree', {
    objectId,
    fetchRelatives: false,
  });
  return { role: String(nodes[0]?.role?.value ?? ''), name: String(nodes[0]?.name?.value ?? '') };
}
