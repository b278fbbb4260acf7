import { PrivacySettings } from '@chaperone/core';
import { expect, test } from 'vitest';
import { createMasker } from '../masker.ts';

const SHOP = 'https://shop.example/';
const PASSWORD = 'Tr0ub4dor&3-horse';
const maskerFrom = (saved?: object[]) =>
  createMasker({
    perceiver: { findInText: async (passages) => passages.map(() => []) },
    settings: () => PrivacySettings.parse({}),
    saved: saved && JSON.parse(JSON.stringify(saved)),
  });

function conversation() {
  const masker = maskerFrom();
  masker.register('Priya Sharma', 'NAME', SHOP);
  masker.register(PASSWORD, 'PASSWORD', SHOP);
  masker.register('737', 'CVV', SHOP);
  masker.register(`https://ana:${PASSWORD}@db.example/`, 'SECRET');
  return masker;
}

test('a saved table keeps its placeholders, their parts and their hosts, and counts on', async () => {
  const masker = maskerFrom(conversation().save());
  expect(await masker.mask('PRIYA SHARMA, or Priya')).toBe('[NAME_1], or [NAME_1.first]');
  const [known] = masker.resolve('[NAME_1.last]').values;
  expect([
    known!.value,
    known!.belongsAt(SHOP),
    known!.belongsAt('https://other.example/'),
  ]).toEqual(['Sharma', true, false]);
  expect([
    masker.register('Ana Reyes', 'NAME'),
    masker.register('another-one-9', 'PASSWORD'),
  ]).toEqual(['[NAME_2]', '[PASSWORD_2]']);
});

test('it has no password or code, and their placeholders can still not be typed', () => {
  const saved = conversation().save();
  expect(JSON.stringify(saved)).not.toMatch(/Tr0ub4dor|737/);
  for (const placeholder of ['[PASSWORD_1]', '[CVV_1]', '[SECRET_1]'])
    expect(() => maskerFrom(saved).resolve(placeholder)).toThrow('only the vault');
});

test('passwords can be forgotten, and the rest stays', () => {
  const masker = conversation();
  expect([masker.holdsPassword(PASSWORD), masker.holdsPassword('737')]).toEqual([true, true]);
  masker.forgetPasswords();
  expect([masker.holdsPassword(PASSWORD), masker.holdsPassword('737')]).toEqual([false, false]);
  expect(masker.restore('[NAME_1] [PASSWORD_1]')).toBe('Priya Sharma [PASSWORD_1]');
});

test('a part that two values share is saved, and stays neither’s', async () => {
  const masker = conversation();
  masker.register('Priya Nair', 'NAME', SHOP);
  const alone = await masker.mask('Ask Priya');
  expect(await maskerFrom(masker.save()).mask('Ask Priya')).toBe(alone);
});
