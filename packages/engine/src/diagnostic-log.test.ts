import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { safe } from '@chaperone/privacy';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { DiagnosticLog } from './diagnostic-log.ts';
import { diagnosticLogOf } from './home.ts';

let home: string;
beforeEach(async () => void (home = await mkdtemp(path.join(tmpdir(), 'chaperone-log-'))));
afterEach(() => rm(home, { recursive: true }));

test('logs why a run failed, and never what the person was shown', async () => {
  const log = new DiagnosticLog(home);
  const entry = { type: 'end', status: 'failed', answer: safe`No box for [EMAIL_1].` } as const;
  log.note({ type: 'run.entry', runId: 'one', entry, shown: 'No box for ana@mail.example.' });
  await log.close();
  expect(JSON.parse(await readFile(diagnosticLogOf(home), 'utf8'))).toMatchObject({
    runId: 'one',
    text: 'Run ended: failed. No box for [EMAIL_1].',
  });
});

test('keeps three files at most', async () => {
  const log = new DiagnosticLog(home);
  for (let line = 0; line < 50; line++) log.write('x'.repeat(100_000) as any);
  await log.close();
  expect(await readdir(path.join(home, 'logs'))).toHaveLength(3);
});

test('a log that cannot be written stops nothing', async () => {
  await writeFile(path.join(home, 'logs'), '');
  const log = new DiagnosticLog(home);
  log.write(safe`Lost`);
  await expect(log.close()).resolves.toBeUndefined();
});
