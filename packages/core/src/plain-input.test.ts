import { expect, test } from 'vitest';
import { parsePlainly } from './plain-input.ts';
import { VaultDraft } from './protocol/vault.ts';
import { Settings } from './settings.ts';

const card = { kind: 'card', name: 'Visa', number: '4242 4242 4242 4242', expiry: '01/30' };

test('a card is taken as it was pasted', () => {
  const pasted = { ...card, number: ' 4242\u00a04242  4242 4242 ', expiry: '1 / 30 ', cvv: '123 ' };
  expect(parsePlainly(VaultDraft, pasted)).toMatchObject({ ...card, cvv: '123' });
});

test('what is wrong is said in sentences, by the names on the form', () => {
  expect(() =>
    parsePlainly(VaultDraft, { ...card, name: ' ', number: '42' }, { name: 'Name' }),
  ).toThrow(/^Name must not be empty\.\nA card number has 12 to 19 digits\.$/);
  expect(() => parsePlainly(Settings, { maxSteps: 1.5, privacy: { alwaysMask: 'x' } })).toThrow(
    /^privacy\.alwaysMask must be a list\.\nmaxSteps must be a whole number\.$/,
  );
});
