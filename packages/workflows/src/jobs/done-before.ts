import { isFinished } from '@chaperone/core';
import type { Row } from '../reading/rows.ts';
import type { Progress } from './results.ts';
import type { RowDetails } from './results-table.ts';

/** One earlier run of a workflow, with what its journal or the memory still knows of its rows. */
export interface EarlierRun {
  progress: Progress;
  details: RowDetails[];
}

const keyOf = (values: Row['values'], names: string[]): string =>
  JSON.stringify(names.map((name) => values[name] ?? ''));

/** The lines whose cells an earlier run has sent, or may have, whichever file and order they had then. */
export function linesSentBefore(rows: Row[], earlier: EarlierRun[]): number[] {
  // Cells that hold a password are not kept, so each row is compared by the names that it has.
  const byNames = new Map<string, { names: string[]; keys: Set<string> }>();
  for (const { progress, details } of earlier) {
    for (const { index, cells = {} } of details) {
      const status = progress.result.rows[index]?.status ?? '';
      const wasSent = progress.sent.includes(index) || (progress.wrote && isFinished(status));
      const names = Object.keys(cells).sort();
      if (!wasSent || names.length === 0) continue;
      const group = byNames.get(names.join()) ?? { names, keys: new Set() };
      byNames.set(names.join(), group);
      group.keys.add(keyOf(cells, names));
    }
  }
  const groups = [...byNames.values()];
  return rows
    .filter(({ values }) => groups.some(({ names, keys }) => keys.has(keyOf(values, names))))
    .map(({ line }) => line);
}
