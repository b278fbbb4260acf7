import { isUnderWay, messageOf, type RunTabs } from '@chaperone/core';
import type { Run } from '@chaperone/runs';
import type { PanelParts } from './parts.ts';

// A pop-up can join a run, or a tab leave it, with no event of the engine's to say so.
const LOOK_AGAIN_MS = 400;

type TabParts = Pick<PanelParts, 'runs' | 'chrome'>;

/** Runs in a browser of their own, or over in a moment, get no group. */
const hasGroup = ({ timeline }: Run): boolean => !['look', 'demo'].includes(timeline.summary.kind);

async function tabsOf({ chrome }: TabParts, run: Run): Promise<RunTabs> {
  // Read before any wait: a run reported as ended is not looked at again, so it must list no tabs.
  const { id, title, status } = run.timeline.summary;
  const tabs: RunTabs['tabs'] = [];
  for (const tab of chrome.status.state === 'attached' ? run.sessions.tabs() : []) {
    const place = await (await chrome.get()).places.placeOf(tab.id);
    if (place) tabs.push({ id: tab.id, borrowed: tab.borrowed, place });
  }
  return { run: { id, title, status }, tabs };
}

/** Tells where each run's tabs are whenever that or a run's state changes, until the result is called. */
export function reportRunTabs(parts: TabParts, report: (runs: RunTabs[]) => void): () => void {
  let underWay: Run[] = [];
  let reported = '[]';
  let isStopped = false;
  let timer: NodeJS.Timeout | undefined;

  async function check(): Promise<void> {
    const runs = parts.runs
      .all()
      .filter((run) => hasGroup(run) && (run.isActive || underWay.includes(run)));
    const now = JSON.stringify(
      runs.map((run) => [
        run.timeline.summary.title,
        run.timeline.summary.status,
        run.sessions.tabs(),
      ]),
    );
    if (now === reported) return;
    const found = await Promise.all(runs.map((run) => tabsOf(parts, run)));
    if (isStopped) return;
    report(found);
    reported = now;
    underWay = runs.filter((_, at) => found[at] && isUnderWay(found[at].run));
  }

  function repeat(): void {
    void check()
      .catch((error: unknown) => console.error(`Tabs were not located: ${messageOf(error)}`))
      .finally(() => {
        if (!isStopped) timer = setTimeout(repeat, LOOK_AGAIN_MS).unref();
      });
  }

  repeat();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
