import { PrivacySettings, type Finding, type Masker, type Passage } from '@chaperone/core';
import { describe, expect, test } from 'vitest';
import { createMasker } from './masker.ts';

const url = 'https://staff.example/';

/** Its detector takes each of the guesses for a name, as surely as it is told. */
function maskerGuessing(guesses: string[], confidence = 0.59, saved?: object[]): Masker {
  const findIn = ({ text }: Passage): Finding[] =>
    [...text.matchAll(new RegExp(guesses.join('|') || '$^', 'g'))].map(({ 0: name, index }) => ({
      kind: 'NAME',
      start: index,
      end: index + name.length,
      detector: 'name model',
      confidence,
      reason: 'listed',
    }));
  return createMasker({
    perceiver: { findInText: async (passages) => passages.map(findIn) },
    settings: () => PrivacySettings.parse({}),
    saved,
  });
}

describe('one person has one placeholder', () => {
  test.each([
    ['Halvorsen, Ingrid', '[NAME_1]'],
    ['HALVORSEN Ingrid', '[NAME_1]'],
    ['Halvorsen Ingrid', '[NAME_1]'],
    ['INGRID HALVORSEN', '[NAME_1]'],
    ['Dr. Ingrid Halvorsen', 'Dr. [NAME_1]'],
    ['IH Ingrid Halvorsen', 'IH [NAME_1]'],
    ['Ingrid Halvorsen Online', '[NAME_1] Online'],
    ['ihalvorsen Ingrid Halvorsen', '[NAME_1.handle] [NAME_1]'],
    ['I. Halvorsen', '[NAME_1.short]'],
    ['Halvorsen, I', '[NAME_1.short]'],
    ['Ingrid H', '[NAME_1.short]'],
  ])('%s is %s', async (spelling, masked) => {
    const masker = maskerGuessing([spelling]);
    masker.register('Ingrid Halvorsen', 'NAME');
    expect(await masker.mask(spelling, { url })).toBe(masked);
  });

  test('also where the two words are found apart, and in whichever order they are met', async () => {
    const masker = maskerGuessing(['Ingrid Halvorsen', 'Halvorsen', 'Ingrid']);
    expect(await masker.mask('Halvorsen, Ingrid', { url })).toBe('[NAME_1]');
    expect(await masker.mask('Ask Ingrid Halvorsen (Halvorsen, Ingrid)')).toBe(
      'Ask [NAME_1] ([NAME_1])',
    );
  });

  test('a handle is typed as it was written, also in a conversation that goes on', async () => {
    const first = maskerGuessing([]);
    first.register('Tess Green', 'NAME');
    const masker = maskerGuessing([], 1, JSON.parse(JSON.stringify(first.save())));
    expect(await masker.mask('/u/tgreen: @t.green2, greent', { url })).toBe(
      '/u/[NAME_1.handle]: @[NAME_1.handle_2], [NAME_1.handle_3]',
    );
    expect(masker.resolve('[NAME_1.handle]').text).toBe('tgreen');
  });

  test.each(['tess-green', 'tessgreen', 'Tess_Green'])(
    'the name run together, as %s, is typed as it was written',
    async (slug) => {
      const masker = maskerGuessing([]);
      const earlier = await masker.mask(`Link to /in/${slug}-cs`);
      masker.register('Tess Green', 'NAME');
      for (const masked of [masker.remask(earlier), await masker.mask(earlier, { url })]) {
        expect(masked).toBe('Link to /in/[NAME_1.handle]-cs');
        expect(masker.resolve(masked).text).toBe(earlier);
      }
    },
  );

  test('a word is no handle', async () => {
    const masker = maskerGuessing([]);
    masker.register('Tom Able', 'NAME');
    expect(await masker.mask('The table, by @table', { url })).toBe(
      'The table, by @[NAME_1.handle]',
    );
  });
});

describe('two people are never one', () => {
  test.each([
    ['James Thomas', 'Thomas James'],
    ['James Thomas', 'James, Thomas'],
    ['Ingrid Halvorsen', 'Ingrid Halvorsen Jr'],
    ['Ingrid Halvorsen', 'Ingrid Berg Halvorsen'],
    ['Ingrid Halvorsen', 'K. Halvorsen'],
  ])('%s is not %s', async (known, other) => {
    const masker = maskerGuessing([other]);
    masker.register(known, 'NAME');
    expect(await masker.mask(other, { url })).toBe('[NAME_2]');
  });

  test('initials and a handle that fit both are neither’s', async () => {
    const masker = maskerGuessing(['I. Halvorsen']);
    masker.register('Ingrid Halvorsen', 'NAME');
    expect(await masker.mask('I. Halvorsen', { url })).toBe('[NAME_1.short]');
    masker.register('Ivar Halvorsen', 'NAME');
    expect(await masker.mask('I. Halvorsen (ihalvorsen)', { url })).toBe('[NAME_3] ([USERNAME_1])');
  });
});

describe('the app’s own words', () => {
  test.each([
    ['Unassign Oliver Schmidt', 'Unassign [NAME_1]'],
    ['Unmute Jonas Weber', 'Unmute [NAME_1]'],
    ['Deshawn Oliver Schmidt', '[NAME_1]'],
    ['Quorrin Oliver Schmidt', '[NAME_1]'],
  ])('a task that opens with %s reads %s', async (task, masked) => {
    expect(await maskerGuessing([task]).mask(task)).toBe(masked);
  });

  test('a guess on a button stays on that button', async () => {
    const masker = maskerGuessing(['^Starred Threads$']);
    expect(await masker.mask('Starred Threads', { url })).toBe('[NAME_1]');
    const elsewhere = 'No starred threads. Threads that are Starred show here.';
    expect(await masker.mask(elsewhere, { url })).toBe(elsewhere);
  });

  test.each([
    [true, 'Stanford, CA'],
    [false, '[NAME_1.last], CA'],
  ])('a guess in texts that are joined (%s) leaves %s', async (joined, elsewhere) => {
    const masker = maskerGuessing(['Maya Chen Stanford']);
    const masked = await masker.mask('Maya Chen Stanford University', { url, joined });
    expect(masked).toBe('[NAME_1] University');
    expect(await masker.mask('Stanford, CA', { url })).toBe(elsewhere);
  });

  test('the word that the site is called by is nobody', async () => {
    const masker = maskerGuessing(['Zorvex']);
    expect(await masker.mask('Zorvex', { url: 'https://app.zorvex.example/' })).toBe('Zorvex');
    expect(await masker.mask('Zorvex', { url })).toBe('[NAME_1]');
  });

  test('what the model typed stays in clear, but no known name and no part of a list', async () => {
    const masker = maskerGuessing(['Juniper Vale', 'Odile Marchand', 'Bo Lind']);
    masker.register('Odile Marchand', 'NAME');
    for (const text of ['Juniper Vale', 'Odile Marchand', 'Al Roth, Bo Lind'])
      masker.noteWritten(text);
    expect(await masker.mask('Juniper Vale; Odile Marchand; Bo Lind', { url })).toBe(
      'Juniper Vale; [NAME_1]; [NAME_2]',
    );
  });
});
