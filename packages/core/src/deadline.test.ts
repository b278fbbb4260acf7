import { expect, test } from 'vitest';
import { delay, withDeadline } from './deadline.ts';

const never = new Promise(() => {});

test('a missed deadline says what was late', async () => {
  await expect(withDeadline(never, { label: 'Reading the page', ms: 100 })).rejects.toMatchObject({
    fault: 'timeout',
    message: 'Reading the page took more than 0.1 s.',
  });
});

test('an abort ends the wait as stopped, not as a timeout', async () => {
  const stop = new AbortController();
  const waiting = withDeadline(never, { label: 'Work', ms: 60_000, signal: stop.signal });
  stop.abort();
  await expect(waiting).rejects.toMatchObject({ fault: 'stopped' });
  await expect(delay(60_000, stop.signal)).rejects.toMatchObject({ fault: 'stopped' });
});

test('a deadline of years does not pass at once', async () => {
  await expect(withDeadline(delay(20), { label: 'Work', ms: 1e12 })).resolves.toBeUndefined();
});

test('work that finishes in time gives its value', async () => {
  expect(await withDeadline(Promise.resolve(7), { label: 'Work', ms: 60_000 })).toBe(7);
});
