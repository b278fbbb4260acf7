import type { RunOptions, RunSummary, Safe } from '@chaperone/core';
import type { SavedRun } from './journal.ts';
import type { RunPerson } from './run-person.ts';

/** What a journal holds of the run itself, whoever drives it. */
export interface RunState {
  summary: RunSummary;
  /** The whole of what the run was opened for, of which the title is the start. */
  asked: Safe;
  options: RunOptions;
  startUrl: string | undefined;
  tabId: string | undefined;
  /** The last page that can be opened again without sending anything. */
  address: string | undefined;
  /** The person's words in the request that is under way, or that did not finish. */
  words: Safe[];
  denied: RunPerson['unmet'];
}

export function runStateIn(saved: SavedRun | undefined): RunState | undefined {
  return saved?.list<RunState>('run')[0];
}
