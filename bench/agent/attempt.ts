import { delay, isFinished, type EngineEvent, type ProviderSettings } from '@chaperone/core';
import { anEnd, type TestEngine } from '../../e2e/rig/engine.ts';
import type { Episode, Stage } from './episodes.ts';

const POLL_MS = 10;

export interface Score {
  solved: boolean;
  ending: string;
  /** The model's own: opening the page is not counted. */
  steps: number;
  tokens: number;
  seconds: number;
}

/** Plays a person who approves everything on the task's own site, allows no other, and gives no help. */
function respond(engine: TestEngine, event: EngineEvent, stage: Stage): Promise<void>[] {
  if (event.type === 'approvals.changed') {
    return event.approvals.map(({ id, site }) => {
      const isOwnSite = site.replace(/:\d+$/, '') === new URL(stage.url).hostname;
      return engine.send('approval.answer', {
        id,
        answer: { decision: isOwnSite ? 'approve' : 'deny' },
      });
    });
  }
  if (event.type === 'questions.changed') {
    return event.questions.map(({ id }) =>
      engine.send('question.answer', { id, text: 'Decide for yourself.' }),
    );
  }
  const stepEnded =
    event.type === 'run.entry' && event.entry.type === 'step' && event.entry.step.outcome;
  return stepEnded && stage.isOver() ? [engine.send('run.stop', { runId: event.runId })] : [];
}

async function hasOrderBefore(ending: Promise<unknown>, stage: Stage): Promise<boolean> {
  while (!stage.orders?.()) if (await Promise.race([ending, delay(POLL_MS)])) return false;
  return true;
}

export async function attempt(
  engine: TestEngine,
  provider: ProviderSettings,
  episode: Episode,
  { interrupt }: { interrupt?: boolean | undefined },
): Promise<Score> {
  const stage = await episode.open();
  // A card can be answered twice, when the queue changes while it is in it.
  const unsubscribe = engine.subscribe(
    (event) => void Promise.allSettled(respond(engine, event, stage)),
  );
  try {
    const began = performance.now();
    let ending = engine.next(anEnd);
    const key = process.env.CHAPERONE_API_KEY;
    const started = await engine.send('run.start', {
      task: episode.task,
      url: stage.url,
      provider,
      key,
      closeTabs: true,
    });
    if (interrupt && (await hasOrderBefore(ending, stage))) {
      await engine.send('run.stop', { runId: started.runId });
      console.error(`Stopped as the order arrived: ${(await ending).status}`);
      ending = engine.next(anEnd);
      await engine.send('run.continue', { runId: started.runId, provider, key, closeTabs: true });
      console.error(`Continued: ${(await ending).shown}\nOrders: ${stage.orders?.()}`);
    }
    const { runId, status, shown } = await ending;
    const { steps = 1, tokens = 0 } =
      (await engine.send('run.active', {})).runs.find(({ id }) => id === runId) ?? {};
    if (tokens === 0)
      throw new Error(`The model never answered, so there is nothing to score. ${shown}`);
    const answer = isFinished(status) ? shown : '';
    return {
      solved: stage.isSolved(answer),
      ending: `${status}: ${shown.slice(0, 80)}`,
      steps: steps - 1,
      tokens,
      seconds: (performance.now() - began) / 1000,
    };
  } finally {
    unsubscribe();
    engine.events.length = 0;
    await stage.close();
  }
}
