import { appendFile, cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { History } from './history.ts';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';

const ID = '20260105-093000-sample';
let home: string;

beforeEach(async () => {
  home = await mkdtemp(path.join(tmpdir(), 'chaperone-home-'));
  await cp(new URL('../../samples', import.meta.url), home, { recursive: true });
});
afterEach(() => rm(home, { recursive: true }));

describe('the history', () => {
  test('opens the sample, with each step once', async () => {
    const history = new History(home);
    expect(await history.list()).toMatchObject({
      runs: [{ id: ID, status: 'completed_unverified' }],
      problems: [],
    });
    expect((await history.entries(ID)).entries).toMatchObject([
      { type: 'person' },
      { type: 'step', step: { outcome: { text: 'Typed.' } } },
      { type: 'end' },
    ]);
    expect((await history.ledger(ID).next()).value).toMatchObject({ masked: ['[EMAIL_1]'] });
  });

  test('keeps what it can of a damaged run, and reports the rest', async () => {
    const history = new History(home);
    await appendFile(path.join(home, 'runs', ID, 'events.jsonl'), '{"version":1,"ti');
    expect(await history.entries(ID)).toMatchObject({
      entries: { length: 3 },
      problems: [expect.stringContaining('Line 5')],
    });
    await writeFile(path.join(home, 'runs', ID, 'run.json'), '{');
    expect(await history.list()).toEqual({
      runs: [],
      problems: [expect.stringContaining('run.json')],
    });
  });

  test('takes no path for an id', () => {
    expect(() => new History(home).remove('..')).toThrow('not the id of a run');
  });
});
