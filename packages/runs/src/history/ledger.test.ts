import { randomBytes } from 'node:crypto';
import { appendFile, cp, mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { History } from './history.ts';
import { LedgerLine, LedgerPacker, LedgerUnpacker } from './ledger-format.ts';

const ID = '20260105-093000-ledger';
let home: string;
let history: History;

beforeEach(async () => {
  home = await mkdtemp(path.join(tmpdir(), 'chaperone-ledger-'));
  history = new History(home);
});
afterEach(() => rm(home, { recursive: true }));

const entryOf = (body: string): any => ({
  version: 1,
  time: '2026-01-05T09:30:00.000Z',
  recipient: { kind: 'model', name: 'Mock' },
  body,
  masked: [],
});
const inFolder = (name = '') => path.join(home, 'runs', ID, name);

/** As a task sends them: each request has all earlier messages, and a new screenshot. */
async function converse(steps: number, log = history.logOf(ID)) {
  const messages = [{ role: 'system', content: 'Rules. '.repeat(5000) }];
  const bodies: string[] = [];
  for (let step = 0; step < steps; step++) {
    const base64 = `/9j/${randomBytes(3000).toString('base64')}`;
    await log.screenshot(step >> 1, { base64 } as any);
    const now = { role: 'user', content: [{ url: `data:image/jpeg;base64,${base64}` }] };
    bodies.push(JSON.stringify({ messages: [...messages, now] }));
    await log.ledger(entryOf(bodies[step]!));
    messages.push({ role: 'tool', content: `Müller ${randomBytes(1000).toString('hex')}` });
  }
  return bodies;
}

async function bodiesOf(id = ID) {
  const bodies: string[] = [];
  for await (const { body } of history.ledger(id)) bodies.push(await body().catch(String));
  return bodies;
}

test('what requests repeat is stored once, and each comes back exactly', async () => {
  const sent = await converse(40);
  expect(await bodiesOf()).toEqual(sent);
  expect((await stat(inFolder('ledger.jsonl'))).size).toBeLessThan(sent.join('').length / 15);
  expect(await readFile(inFolder('ledger.jsonl'), 'utf8')).not.toContain('/9j/');
  expect(await history.screenshots(ID)).toHaveLength(20);
});

test('a resumed run adds to a ledger whose last line was cut short', async () => {
  const before = await converse(3);
  await appendFile(inFolder('ledger.jsonl'), '{"version":2,"ti');
  const after = await converse(3);
  expect(await bodiesOf()).toEqual([...before, ...after]);
});

test('a request that cannot be rebuilt is reported, never shown in part', async () => {
  await converse(3);
  await rm(inFolder('step-1.jpg'));
  expect((await bodiesOf())[2]).toContain('cannot be shown exactly');
  const lines = (await readFile(inFolder('ledger.jsonl'), 'utf8')).split('\n');
  await writeFile(inFolder('ledger.jsonl'), lines.slice(1).join('\n'));
  expect((await bodiesOf())[0]).toContain('cannot be shown exactly');
});

test('any bodies come back as they were', async () => {
  const piece = fc.oneof(
    fc.constantFrom('},{"', '}],"tools":', `/9j/${'A'.repeat(101)}`),
    fc.string({ unit: 'binary' }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(piece), { maxLength: 5 }), async (bodies) => {
      const [packer, unpacker] = [new LedgerPacker(), new LedgerUnpacker(readFile)];
      for (const body of bodies.map((pieces) => `${'x'.repeat(32_000)}},{"${pieces.join('')}`)) {
        const line = LedgerLine.parse(JSON.parse(JSON.stringify(packer.pack(entryOf(body)))));
        unpacker.learn(line);
        expect(await unpacker.bodyOf(line)).toBe(body);
      }
    }),
  );
});

test('the sample of version 2 opens', async () => {
  await cp(new URL('../../samples/ledger-v2.jsonl', import.meta.url), inFolder('ledger.jsonl'));
  expect(await bodiesOf()).toEqual([
    '[{"say":"one"},{"say":"two"}]',
    '[{"say":"one"},{"say":"three"}]',
  ]);
});
