import type { RunTabs } from '@chaperone/core';
import { expect, onTestFinished, test } from 'vitest';
import { reportRunTabs } from './run-tabs.ts';

test('a run that ends while its tab is being located is last reported without the tab', async () => {
  let tabs = [{ id: 'theirs', borrowed: true }];
  const run = {
    isActive: true,
    timeline: { summary: { id: 'run', kind: 'task', title: 'Read', status: 'running' } },
    sessions: { tabs: () => tabs },
  };
  async function placeOf() {
    tabs = [];
    run.isActive = false;
    run.timeline.summary.status = 'completed';
    return { windowId: 1, index: 0, url: 'https://shop.example/' };
  }
  const parts: any = {
    runs: { all: () => [run] },
    chrome: { status: { state: 'attached' }, get: async () => ({ places: { placeOf } }) },
  };
  let last: RunTabs | undefined;
  onTestFinished(reportRunTabs(parts, (runs) => (last = runs[0] ?? last)));

  await expect.poll(() => last?.run.status).toBe('completed');
  expect(last?.tabs).toEqual([]);
});
