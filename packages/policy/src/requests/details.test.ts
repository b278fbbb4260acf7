import { expect, test } from 'vitest';
import type { ChangedField } from './changed-field.ts';
import { fieldsToTell } from './details.ts';

/** The same change under two refs. */
function refsTold(type: string, was: string, now: string): string[] {
  const field = { label: 'Rate', name: '', type, was, now, formId: undefined };
  const changed = ['e1', 'e2'].map((ref): ChangedField => ({ ...field, ref }));
  return fieldsToTell({ classes: [], changed }).map(({ ref }) => ref);
}

test('a field that the page has drawn anew is told once', () => {
  expect(refsTold('text', '0.2', '0.25')).toEqual(['e2']);
});

test('ticks that read alike are still several', () => {
  expect(refsTold('checkbox', 'off', 'on')).toEqual(['e1', 'e2']);
});
