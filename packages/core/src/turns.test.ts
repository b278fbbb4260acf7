import { expect, test } from 'vitest';
import { delay } from './deadline.ts';
import { oneAtATime } from './turns.ts';

test('work waits for what came before, and a failure holds up nothing', async () => {
  const inTurn = oneAtATime();
  const ended: string[] = [];
  const failing = inTurn(async () => {
    await delay(10);
    ended.push('first');
    throw new Error('No.');
  });
  const next = inTurn(async () => ended.push('second'));
  await expect(failing).rejects.toThrow('No.');
  await next;
  expect(ended).toEqual(['first', 'second']);
});
