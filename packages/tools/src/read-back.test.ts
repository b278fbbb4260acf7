import { expect, test } from 'vitest';
import { stuck } from './read-back.ts';

test.each([
  ['4111111111111111', '4111 1111 1111 1111'],
  ['2025550143', '+1 (202) 555-0143'],
  ['1234', '$1,234.00'],
  ['12.50', '12.5'],
  ['ab12345', 'AB-123/45'],
  ['', '__/__'],
  ['***', '***'],
  ['1250,75', '1.250,75 €'],
  ['04.03.2027', '04/03/2027'],
])('%j stuck as %j', (typed, held) => expect(stuck(typed, held)).toBe(true));

test.each([
  ['5', '150'],
  ['1', '100'],
  ['12.5', '125'],
  ['-3', '3'],
  ['12,50', '1250'],
  ['12,50', '$1,250'],
  ['1250', '12.50'],
  ['4/3/2027', '43/20/27'],
  ['2027-03-04', '20.27.0304'],
  ['a@b.example', 'ab.example'],
  ['abcdef', 'abc'],
  ['new', 'old new'],
  ['', 'old'],
])('%j did not stick as %j', (typed, held) => expect(stuck(typed, held)).toBe(false));
