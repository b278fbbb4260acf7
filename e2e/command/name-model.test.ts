import { spawn } from 'node:child_process';
import { cp, mkdir, mkdtemp, readdir, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { COMMAND, environmentOf, finished, type Finished } from '../rig/command.ts';

const ROOT = path.join(COMMAND, '../../..');
const MODEL = 'packages/perception/data/name-model';

/** Runs `redact` from a copy of the built command that lacks a folder. */
async function redactWithout(lacking: string): Promise<Finished> {
  const copy = await mkdtemp(path.join(tmpdir(), 'chaperone-copy-'));
  onTestFinished(() => rm(copy, { recursive: true, force: true }));
  await cp(path.dirname(COMMAND), path.join(copy, 'dist/cli'), { recursive: true });
  await writeFile(path.join(copy, 'package.json'), '{"type": "module"}');
  const packages = await readdir(path.join(ROOT, 'node_modules'));
  for (const folder of [
    MODEL,
    'packages/lexicon/data',
    ...packages.map((name) => `node_modules/${name}`),
  ]) {
    if (folder === lacking) continue;
    await mkdir(path.dirname(path.join(copy, folder)), { recursive: true });
    await symlink(path.join(ROOT, folder), path.join(copy, folder), 'junction');
  }
  const child = spawn(process.execPath, [path.join(copy, 'dist/cli/chaperone.js'), 'redact'], {
    env: environmentOf(path.join(copy, 'home')),
  });
  child.stdin.end('I had lunch with Quenthia and her brother.');
  return finished(child);
}

test('without the native runtime, the command masks as well', async () => {
  expect(await redactWithout('node_modules/onnxruntime-node')).toMatchObject({
    code: 0,
    stdout: 'I had lunch with [NAME_1] and her brother.',
  });
});

test('without the name model, the command shows nothing and says what to do', async () => {
  expect(await redactWithout(MODEL)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/name model did not load.*Install Chaperone again/),
  });
});
