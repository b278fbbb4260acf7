import { cp, mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { SettingsFile } from './settings-file.ts';

let home: string;

beforeEach(async () => {
  home = await mkdtemp(path.join(tmpdir(), 'chaperone-home-'));
  await cp(new URL('../samples', import.meta.url), home, { recursive: true });
});
afterEach(() => rm(home, { recursive: true }));

describe('the settings', () => {
  const open = (folder = home) => new SettingsFile(folder, () => {});

  test.each(['utf8', 'utf16le'] as const)(
    'open from the sample, saved as %s with a byte-order mark',
    async (encoding) => {
      const file = path.join(home, 'settings.json');
      await writeFile(file, `\ufeff${await readFile(file, 'utf8')}`, encoding);
      expect(await open().load()).toMatchObject({
        maxSteps: 60,
        blockedSites: ['*.bank.example'],
        maxMinutes: 60,
      });
    },
  );

  test('are written privately to a new folder, and two changes at once both last', async () => {
    const folder = path.join(home, 'new');
    const settings = open(folder);
    const allow = (site: string) =>
      settings.update(({ allowedSites }) => ({ allowedSites: [...allowedSites, site] }));
    await Promise.all([allow('A.example'), allow('b.example')]);
    expect((await open(folder).load()).allowedSites).toEqual(['a.example', 'b.example']);
    expect(await readdir(folder)).toEqual(['settings.json']);
    if (process.platform !== 'win32') expect((await stat(folder)).mode & 0o77).toBe(0);
  });

  test.each([
    ['{"privacy": {"alwaysMask": [Nightingale]}}', 'not valid JSON'],
    ['', 'not valid JSON'],
    ['{"version": 2}', 'version'],
    ['{"blockedSite": ["bank.example"]}', 'blockedSite'],
    ['{"blockedSites": ["bank*.example"]}', 'bank*.example'],
  ])('that read %j are reported and never replaced', async (content, cause) => {
    const file = path.join(home, 'settings.json');
    await writeFile(file, content);
    const failure = await open()
      .update(() => ({ maxSteps: 5 }))
      .catch(String);
    expect(failure).toContain(cause);
    expect(failure).not.toContain('Nightin');
    expect(await readFile(file, 'utf8')).toBe(content);
  });

  test('warn of a misspelt nested name, and keep it through a change', async () => {
    const file = path.join(home, 'settings.json');
    const provider = { id: 'a', name: 'A', kind: 'ollama', model: 'm', baseURL: 'http://a.test' };
    const privacy = { alwaysmask: ['Nightingale'], siteLevels: { 'a.test': 'strict' } };
    await writeFile(file, JSON.stringify({ privacy, providers: [provider] }));
    const settings = open();
    await settings.update((now) => ({ privacy: { ...now.privacy, siteLevels: {} } }));
    expect((await settings.load()).privacy.siteLevels).toEqual({});
    expect(settings.warnings).toEqual([
      expect.stringContaining('has providers.0.baseURL, which is not a setting'),
      expect.stringMatching(/privacy\.alwaysmask, .* Did you mean privacy\.alwaysMask\?$/),
    ]);
    expect(await readFile(file, 'utf8')).toContain('Nightingale');
  });

  test('take no change that is invalid', async () => {
    await expect(open().update(() => ({ maxSteps: 0 }))).rejects.toMatchObject({
      fault: 'bad-input',
    });
    expect((await open().load()).maxSteps).toBe(60);
  });
});
