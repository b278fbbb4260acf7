import { PassThrough } from 'node:stream';
import { createInterface } from 'node:readline';
import { PrivacySettings } from '@chaperone/core';
import { createGate, createMasker } from '@chaperone/privacy';
import { expect, onTestFinished, test } from 'vitest';
import { serveMcp } from './server.ts';

const EMAIL = 'ines.varga@mailbox.example';

/** The reply to a call whose session throws an error that quotes the page. */
async function replyToFailingCall(record: Parameters<typeof createGate>[0]['record']) {
  const masker = createMasker({
    perceiver: { findInText: async (passages) => passages.map(() => []) },
    settings: () => PrivacySettings.parse({}),
  });
  masker.register(EMAIL, 'EMAIL');
  const [input, output] = [new PassThrough(), new PassThrough()];
  const served = serveMcp({ input, output }, async () => ({
    masker,
    gate: createGate({ masker, record }),
    tools: () => [],
    call: () => Promise.reject(new Error(`Choked on ${EMAIL}`)),
    look: async () => undefined,
    waitsForPerson: () => false,
    close: async () => {},
  }));
  onTestFinished(() => (input.end(), served));
  const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'snapshot' } };
  input.write(`${JSON.stringify(call)}\n`);
  const { value } = await createInterface(output)[Symbol.asyncIterator]().next();
  return JSON.parse(value).result;
}

test('an error reply is masked, and written to the ledger', async () => {
  const ledger: unknown[] = [];
  const reply = await replyToFailingCall(async (entry) => void ledger.push(entry));
  expect(reply).toEqual({
    content: [{ type: 'text', text: 'Choked on [EMAIL_1]' }],
    isError: true,
  });
  expect(ledger).toHaveLength(1);
  expect(JSON.stringify(ledger)).toContain('Choked on [EMAIL_1]');
});

test('an error reply that the ledger cannot take is withheld', async () => {
  const reply = await replyToFailingCall(() => Promise.reject(new Error('The disk is full.')));
  expect(reply.isError).toBe(true);
  expect(reply.content[0].text).toMatch(/^The result could not be checked or written/);
});
