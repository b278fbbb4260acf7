import { randomInt } from 'node:crypto';
import type { RunSummary } from '@chaperone/core';
import { safe } from '@chaperone/privacy';

/** Sorts by time. Its tail is letters, so that no detector takes it for a number of the person's. */
function newRunId(now: string): string {
  const tail = Array.from({ length: 6 }, () => String.fromCharCode(97 + randomInt(26))).join('');
  return `${now.replace(/[-:]/g, '').slice(0, 15).replace('T', '-')}-${tail}`;
}

export function newSummary(kind: RunSummary['kind']): RunSummary {
  const startedAt = new Date().toISOString();
  const counts = { steps: 0, masked: 0, tokens: 0 };
  return { id: newRunId(startedAt), kind, title: safe``, status: 'running', startedAt, ...counts };
}
