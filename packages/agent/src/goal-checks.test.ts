import { expect, test } from 'vitest';
import { GoalCheck, checkPasses, isKnownToFail, isKnownToHold } from './goal-checks.ts';

const page = {
  url: 'https://shop.example/orders/1042?placed=1',
  title: 'Order placed',
  text: 'Thank\u00a0you, [NAME_1].\nMug\nMug',
  elements: [
    { role: 'button', name: 'Remove mug' },
    { role: 'button', name: 'Remove kettle' },
    { role: 'link', name: 'Help' },
  ],
};

test.each<[GoalCheck, boolean]>([
  [{ type: 'url_matches', value: '/orders/*?placed' }, true],
  [{ type: 'url_matches', value: 'placed*/orders' }, false],
  [{ type: 'title_contains', value: 'PLACED' }, true],
  [{ type: 'title_contains', value: 'Thank' }, false],
  [{ type: 'text_contains', value: 'thank you, [NAME_1]' }, true],
  [{ type: 'text_contains', value: 'Saved|Thank*NAME_1' }, true],
  [{ type: 'text_contains', value: 'Thank*Mug' }, false],
  [{ type: 'text_contains', value: 'Mug | 4' }, false],
  [{ type: 'text_contains', value: 'Saved|*' }, false],
  [{ type: 'text_absent', value: 'kettle|mug' }, false],
  [{ type: 'text_absent', value: 'mug' }, false],
  [{ type: 'text_absent', value: 'error' }, true],
  [{ type: 'element_exists', role: 'link', value: 'help' }, true],
  [{ type: 'element_exists', role: 'button', value: 'help' }, false],
  [{ type: 'element_exists', role: 'button', value: 'Delete*|*kettle' }, true],
  [{ type: 'count', role: 'button', value: 'remove', min: 2, max: 2 }, true],
  [{ type: 'count', value: 'mug', max: 1 }, false],
])('%j is %s', (check, verdict) => {
  expect(checkPasses(GoalCheck.parse(check), page)).toBe(verdict);
});

test.each([
  { type: 'text_absent', value: ' ' },
  { type: 'vibes' },
  { type: 'count', role: 'link', min: 3, max: 1 },
])('%j is malformed', (check) => {
  expect(GoalCheck.safeParse(check).success).toBe(false);
});

test('part of a page shows neither that text is absent nor that it is missing', () => {
  const part = { ...page, inPart: true };
  const absent = GoalCheck.parse({ type: 'text_absent', value: 'never written' });
  const present = GoalCheck.parse({ type: 'text_contains', value: 'never written' });
  expect([isKnownToHold(absent, page), isKnownToHold(absent, part)]).toEqual([true, false]);
  expect([isKnownToFail(present, page), isKnownToFail(present, part)]).toEqual([true, false]);
});
