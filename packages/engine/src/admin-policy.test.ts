import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PrivacySettings } from '@chaperone/core';
import { readAdminPolicy } from './admin-policy.ts';

const SAMPLE = path.join(import.meta.dirname, '../samples/policy-v1.json');
const ABSENT = path.join(import.meta.dirname, 'no-such-policy.json');

test("the person's choices are tightened, and stricter ones are kept", async () => {
  const policy = await readAdminPolicy(SAMPLE, ABSENT);
  const chosen = { allowed: ['a.example'], blocked: ['b.example'], ownOrigins: [] };
  expect(policy.rules({ ...chosen, mode: 'hands-off' })).toMatchObject({
    mode: 'ask-when-it-matters',
    blocked: ['b.example', 'payroll.corp.example'],
    onlyAllowed: ['*.corp.example', 'shop.example'],
  });
  expect(policy.mode('read-only')).toBe('read-only');
  const siteLevels = { 'a.example': 'secrets-only', 'b.example': 'strict' };
  const privacy = PrivacySettings.parse({ level: 'secrets-only', siteLevels, kindsOff: ['CARD'] });
  expect(policy.privacy(privacy)).toMatchObject({
    level: 'standard',
    siteLevels: { 'a.example': 'standard', 'b.example': 'strict' },
    kindsOff: [],
  });
  expect(policy.switches({ fill_login: true })).toEqual({ fill_login: false, unmask: false });
});

test('with no policy nothing changes, and a trial file must exist', async () => {
  expect((await readAdminPolicy(ABSENT, '')).mode('hands-off')).toBe('hands-off');
  expect((await readAdminPolicy(ABSENT, SAMPLE)).file).toBe(SAMPLE);
  await expect(readAdminPolicy(ABSENT, ABSENT)).rejects.toThrow(/cannot be read/);
});

test.each(['{', '{"version":1,"blockSites":[]}', '{"version":1,"blockedSites":["a*.b"]}'])(
  'the policy %s stops everything',
  async (text) => {
    const folder = await mkdtemp(path.join(tmpdir(), 'chaperone-policy-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    await writeFile(path.join(folder, 'policy.json'), text);
    await expect(readAdminPolicy(path.join(folder, 'policy.json'))).rejects.toThrow(/nothing runs/);
  },
);
