import {
  ChaperoneError,
  faultOf,
  isUnderWay,
  messageOf,
  type LedgerHeading,
  type Masker,
  type PastRun,
  type RunSummary,
  type TimelineEntry,
} from '@chaperone/core';
import { mainText } from '@chaperone/runs';
import type { EngineParts, Handlers } from '../area.ts';

const READ_AT_ONCE = 32;
const DAY_MS = 24 * 60 * 60 * 1000;

type HistoryParts = Pick<EngineParts, 'history' | 'runs' | 'settings'>;
type HistoryCommand =
  `history.${'list' | 'read' | 'screenshot' | 'ledger' | 'sent' | 'export' | 'remove'}`;

function asMarkdown(entry: TimelineEntry): string {
  switch (entry.type) {
    case 'person':
      return `**You:** ${entry.text}`;
    case 'step': {
      const { number, summary, outcome } = entry.step;
      return `${number}. ${summary}${outcome?.fault ? ` (${outcome.fault}: ${outcome.text})` : ''}`;
    }
    case 'end':
      return `**Outcome (${entry.status}):** ${entry.answer}`;
    default:
      return entry.text.replaceAll(/^/gm, '> ');
  }
}

/** Deletes the runs that are older than the person wants them kept. */
export async function forgetOldRuns({ history, runs, settings }: HistoryParts): Promise<void> {
  const { retentionDays } = await settings.load();
  if (retentionDays === undefined) return;
  const oldest = Date.now() - retentionDays * DAY_MS;
  for (const run of (await history.list()).runs) {
    const inUse = isUnderWay(run) || runs.find(run.id)?.isActive;
    if (Date.parse(run.startedAt) < oldest && !inUse) {
      await history.remove(run.id);
      runs.forget(run.id);
    }
  }
}

export function historyHandlers({
  history,
  runs,
  settings,
}: HistoryParts): Handlers<HistoryCommand> {
  // Searching happens at every keystroke, and a run's words change only when its summary does.
  const searchable = new Map<string, { version: string; words: string }>();

  async function wordsOf(run: RunSummary): Promise<string> {
    const version = JSON.stringify(run);
    const known = searchable.get(run.id);
    if (known?.version === version && !isUnderWay(run)) return known.words;
    const { entries } = await history.entries(run.id);
    const words = [run.title, ...entries.map(mainText)].join('\n').toLowerCase();
    searchable.set(run.id, { version, words });
    return words;
  }

  async function valuesOf(
    runId: string,
    problems: string[],
  ): Promise<{ masker?: Masker; values: PastRun['values'] }> {
    const inMemory = runs.find(runId)?.masker;
    if (inMemory) return { masker: inMemory, values: 'shown' };
    try {
      const saved = await runs.saved(runId);
      return saved
        ? { masker: runs.scratchMasker(settings.current.privacy, saved), values: 'shown' }
        : { values: 'gone' };
    } catch (error) {
      if (faultOf(error) === 'needs-person') return { values: 'locked' };
      problems.push(messageOf(error));
      return { values: 'gone' };
    }
  }

  /** A summary is written when the status changes, so that of a run under way lags behind. */
  const current = (run: RunSummary): RunSummary => runs.find(run.id)?.timeline.summary ?? run;

  return {
    async 'history.list'({ search, limit }) {
      const wanted = search.toLowerCase().split(/\s+/).filter(Boolean);
      const stored = await history.list();
      const matches: RunSummary[] = [];
      for (let at = 0; at < stored.runs.length; at += READ_AT_ONCE) {
        const batch = stored.runs.slice(at, at + READ_AT_ONCE);
        const texts = wanted.length > 0 ? await Promise.all(batch.map(wordsOf)) : [];
        matches.push(
          ...batch.filter((_, index) => wanted.every((word) => texts[index]?.includes(word))),
        );
      }
      return {
        runs: matches.slice(0, limit).map(current),
        total: matches.length,
        problems: stored.problems,
      };
    },
    async 'history.read'({ runId }) {
      const run = runs.find(runId);
      await run?.timeline.written;
      const summary = current(await history.summary(runId));
      const { entries, problems } = await history.entries(runId);
      const { masker, values } = await valuesOf(runId, problems);
      return {
        summary,
        entries: entries.map((entry) => {
          // A thought stays as the model had it.
          const restores = masker && entry.type !== 'thought';
          return { entry, shown: restores ? masker.restore(mainText(entry)) : mainText(entry) };
        }),
        screenshots: await history.screenshots(runId),
        values,
        problems,
      };
    },
    'history.screenshot': async ({ runId, step }) =>
      (await history.screenshot(runId, step)).toString('base64'),
    async 'history.ledger'({ runId }) {
      const headings: LedgerHeading[] = [];
      for await (const { body: _, ...heading } of history.ledger(runId)) headings.push(heading);
      return headings;
    },
    async 'history.sent'({ runId, index }) {
      let at = 0;
      for await (const { body } of history.ledger(runId)) if (at++ === index) return body();
      throw new ChaperoneError('bad-input', 'That request is not in the ledger of this run.');
    },
    async 'history.export'({ runId }) {
      const { title, startedAt } = await history.summary(runId);
      const { entries } = await history.entries(runId);
      return `${[`# ${title}`, `Started ${startedAt}.`, ...entries.map(asMarkdown)].join('\n\n')}\n`;
    },
    async 'history.remove'({ runId }) {
      await runs.find(runId)?.timeline.written;
      if (isUnderWay(await history.summary(runId))) {
        throw new ChaperoneError('bad-input', 'That run is still under way. Stop it first.');
      }
      await history.remove(runId);
      runs.forget(runId);
      searchable.delete(runId);
    },
  };
}
