import { expect, test } from 'vitest';
import { fitsPattern } from './near-misses.ts';

test.each([
  ['Save*', '💾 Save changes', true],
  ['Save*', 'Do not save', false],
  ['Yes|Confirm', 'Confirm', true],
  ['Yes|Confirm', 'Confirm all', false],
  ['*read', 'Mark as read', true],
  ['*read', 'Mark as unread', false],
  ['Add*location', '+ Add a location', true],
  ['*#30*', 'Tidy the shed #30 open', true],
  ['*#30*', 'Tidy the shed #42 Apr 30', false],
  ['*#3*', 'Tidy the shed #30', false],
  ['*[NAME_1]*', 'LR [NAME_1]', true],
  ['*[NAME_1]*', 'CW [NAME_10]', false],
  ['*(4)*', 'Boxes (42)', false],
  ['*Plan *', 'Planning', false],
  ['*保存*', '変更を保存する', true],
  ['More for*Summer*', "More for 'Summer sale'", true],
  ['*t save', "Don't save", false],
  ['*', 'Anything', false],
])('the pattern %s on “%s” gives %s', (pattern, name, fits) => {
  expect(fitsPattern(name, pattern)).toBe(fits);
});
