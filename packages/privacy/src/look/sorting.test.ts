import { expect, test } from 'vitest';
import { orderOf } from './sorting.ts';

test.each([
  ['text', 'Aiko|Álvaro|bea|Zoë|-'],
  ['text', 'ORD-9|ORD-10|ORD-100'],
  ['numbers', '-$5.00|$9.50|$84.10|$1,200.00'],
  ['numbers', '9,50 €|84,10 €|1.200,00 €'],
  ['dates', '31/12/2025|02/01/2026|01/02/2026'],
  ['dates', '12/31/2025|01/02/2026'],
  ['dates', 'Dec. 3, 2025, 2:10 p.m.|4 March 2026|April 1st, 2026'],
])('as %s: %s', (as, sorted) => {
  const cells = sorted.split('|').toReversed();
  const order = orderOf(cells, false);
  expect(order.indexes.map((index) => cells[index]).join('|')).toBe(sorted);
  expect(order.as).toBe(as);
});

test('dates that could be read two ways are not guessed at', () => {
  expect(orderOf(['03/04/2026', '04/03/2026'], false).as).toContain('cannot be told apart');
});
