import { safe, type ToolResult } from '@chaperone/tools';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LongCalls } from './long-calls.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function waitingForPerson() {
  const made: string[] = [];
  let approve = () => {};
  const calls = new LongCalls(
    async ({ name }): Promise<ToolResult> => {
      made.push(name);
      if (name === 'click') await new Promise<void>((resolve) => (approve = resolve));
      return { text: name === 'click' ? safe`Clicked.` : safe`The map.`, pageReplaced: false };
    },
    () => true,
  );
  async function call(name: string) {
    const result = calls.call({ name, input: { ref: 'e1' } }, new AbortController().signal);
    await vi.advanceTimersByTimeAsync(50_000);
    return (await result).text;
  }
  return { made, call, approve: () => approve() };
}

test('a call is answered within a minute, and made again it acts once', async () => {
  const { made, call, approve } = waitingForPerson();
  expect(await call('click')).toContain('still waiting for the person');
  expect(await call('click')).toContain('still waiting for the person');
  expect(await call('snapshot')).toContain('was not made');
  approve();
  expect(await call('click')).toBe('Clicked.');
  expect(made).toEqual(['click']);
});

test('a client that moves on is told how the earlier call ended', async () => {
  const { call, approve } = waitingForPerson();
  await call('click');
  approve();
  await vi.advanceTimersByTimeAsync(1);
  expect(await call('snapshot')).toMatch(/Clicked\.\n\nThe map\.$/);
  expect(await call('snapshot')).toBe('The map.');
});
