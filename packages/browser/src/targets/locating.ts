import type { Complaints } from '../page/targets/notices.ts';
import { surveyFully } from '../capture/inspection.ts';
import { ignoreUnanswered } from '../cdp/connection.ts';
import { PageElement } from '../input/element.ts';
import type { Fit, ElementQuery } from '../page/targets/target.ts';
import type { Frame } from '../tab/frames.ts';
import type { Tab } from '../tab/tab.ts';
import type { World } from '../tab/world.ts';

export type { ElementQuery } from '../page/targets/target.ts';

/** Questions that follow one another this closely, with no action between, share a survey. */
const SURVEY_LASTS_MS = 60;
const surveyedAt = new WeakMap<World, number>();

async function learnClosedRoots({ actedAt }: Tab, world: World): Promise<void> {
  const last = surveyedAt.get(world) ?? -Infinity;
  if (last > actedAt && performance.now() - last < SURVEY_LASTS_MS) return;
  const { job } = await surveyFully(world, 'document').finally(() => world.releaseHandles());
  await world.call('endJob', job);
  surveyedAt.set(world, performance.now());
}

/** Asks each frame that is not blocked, the top one first. An embedded one may fail to answer. */
async function askFrames<Answer>(
  tab: Tab,
  ask: (world: World) => Promise<Answer>,
): Promise<{ frame: Frame; answer: Answer | undefined }[]> {
  const inFrame = async (frame: Frame): Promise<Answer> => {
    const world = await frame.world();
    await learnClosedRoots(tab, world);
    return ask(world);
  };
  const { policy } = tab.guard;
  const readable = tab.frames.all().filter(({ sourceUrl }) => !policy.blockedBecause(sourceUrl));
  return Promise.all(
    readable.map(async (frame) => ({
      frame,
      answer: await (frame.parent ? inFrame(frame).catch(ignoreUnanswered) : inFrame(frame)),
    })),
  );
}

/** The visible elements that a target names best, through frames and shadow roots. */
export async function locate(
  tab: Tab,
  target: ElementQuery,
): Promise<{ elements: PageElement[]; fit: Fit | undefined }> {
  const answers = await askFrames(tab, (world) => world.call('locate', target));
  const rank = Math.min(...answers.map(({ answer }) => answer?.rank ?? Infinity));
  const best = answers.filter(({ answer }) => answer?.rank === rank);
  const elements = best.flatMap(({ frame, answer }) =>
    (answer?.ids ?? []).map((id) => new PageElement(tab, tab.refs.refFor(tab, frame, id))),
  );
  const { nth } = target;
  return { elements: nth ? elements.slice(nth - 1, nth) : elements, fit: best[0]?.answer?.fit };
}

/** The title, and the visible text of every frame. Raw. */
export async function wordingOf(tab: Tab): Promise<{ title: string; text: string }> {
  const answers = await askFrames(tab, (world) => world.call('wording'));
  const text = answers.map(({ answer }) => answer?.text ?? '').join('\n');
  return { title: answers[0]?.answer?.title ?? '', text };
}

/** What the frames object to in a form that was just submitted. Raw. */
export async function complaintsOf(tab: Tab, entered: string[]): Promise<Complaints> {
  const answers = await askFrames(tab, (world) => world.call('complaints', entered));
  return {
    errors: answers.flatMap(({ answer }) => answer?.errors ?? []),
    alerts: answers.flatMap(({ answer }) => answer?.alerts ?? []),
    confirmations: answers.flatMap(({ answer }) => answer?.confirmations ?? []),
    showsEntries: answers.some(({ answer }) => answer?.showsEntries),
    invalid: answers.flatMap(({ answer }) => answer?.invalid ?? []),
    holdsEntries: answers.some(({ answer }) => answer?.holdsEntries),
    words: answers.flatMap(({ answer }) => answer?.words ?? []),
    fieldCount: answers.reduce((sum, { answer }) => sum + (answer?.fieldCount ?? 0), 0),
  };
}

/** Leaves the field that has the focus, as a person would who is done. False if it only searches. */
export async function leaveFocusedField(tab: Tab): Promise<boolean> {
  const answers = await askFrames(tab, (world) => world.call('leaveFocused'));
  return answers.every(({ answer }) => answer !== false);
}
