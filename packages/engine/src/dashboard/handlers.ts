import { ChaperoneError, messageOf, type dashboardCommands, type Look } from '@chaperone/core';
import { safe } from '@chaperone/privacy';
import { LiveView, startUrlOf } from '@chaperone/runs';
import type { Area, EngineParts, Input } from '../area.ts';
import { startDemo } from './demo.ts';
import { forgetOldRuns, historyHandlers } from './history-queries.ts';

const HOUR_MS = 60 * 60 * 1000;

async function testRedaction({ chrome, runs }: EngineParts, tabId: string): Promise<Look> {
  const run = await runs.open({
    kind: 'look',
    title: 'Test redaction',
    startUrl: startUrlOf(await chrome.addressOf(tabId)),
    tabId,
    keepTabs: true,
    readOnly: true,
  });
  let look: Look | undefined;
  const { answer } = await run.drive(async (signal) => {
    look = await run.session.look({ screenshot: true, signal });
    if (!look) throw new ChaperoneError('failed', 'That tab could not be read. Pick another.');
    return { status: 'completed', answer: safe`Looked. Nothing was sent.` };
  });
  if (!look) throw new ChaperoneError('failed', answer);
  return look;
}

async function makeRule(
  { runs, settings }: EngineParts,
  { runId, placeholder, rule }: Input<'view.makeRule'>,
): Promise<void> {
  // Resolving refuses passwords and the like, which must never reach the settings file.
  const { masker, rules } = runs.get(runId);
  const { text: term, values } = masker.resolve(placeholder);
  if (values.length !== 1)
    throw new ChaperoneError('bad-input', 'That box holds no text to make a rule of.');
  const updated = (terms: string[], wanted: boolean): string[] => [
    ...terms.filter((other) => other !== term),
    ...(wanted ? [term] : []),
  ];
  await settings.update(({ privacy }) => ({
    privacy: {
      ...privacy,
      alwaysMask: updated(privacy.alwaysMask, rule === 'always'),
      neverMask: updated(privacy.neverMask, rule === 'never'),
    },
  }));
  // The run knows the value already. An administrator's policy may void the rule, and then it stays masked.
  if (rules.privacy().neverMask.includes(term)) masker.unmask(placeholder);
}

export function dashboardArea(parts: EngineParts): Area<typeof dashboardCommands> {
  const view = new LiveView(parts);
  parts.runs.observe(view);
  const demos: Promise<unknown>[] = [];
  const queries = historyHandlers(parts);

  // A run that could not be deleted is still listed, and deleting it by hand says why.
  const sweep = (): Promise<void> =>
    forgetOldRuns(parts).catch((error: unknown) =>
      console.error(`Old runs were not deleted: ${messageOf(error)}`),
    );
  const sweeping = setInterval(() => void sweep(), HOUR_MS).unref();

  return {
    handlers: {
      ...queries,
      'history.list': (input) => sweep().then(() => queries['history.list'](input)),
      'view.watch': (wanted) => view.watch(wanted),
      'view.makeRule': (input) => makeRule(parts, input),
      'privacy.test': ({ tabId }) => testRedaction(parts, tabId),
      async 'demo.start'() {
        const { runId, over } = await startDemo(parts, view);
        demos.push(over);
        return { runId };
      },
    },
    async close() {
      view.stop();
      clearInterval(sweeping);
      await Promise.all([...demos, sweep()]);
    },
  };
}
