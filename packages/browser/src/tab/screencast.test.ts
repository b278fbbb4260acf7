import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Connection } from '../cdp/connection.ts';
import { Screencast } from './screencast.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A real Chrome cannot be made to lose a chosen frame. This one sends only what it is told to. */
function lossyChrome() {
  let receive: (message: string) => void;
  const tab = {
    pixels: 'first',
    starts: 0,
    refusals: 0,
    sendFrame() {
      const metadata = { deviceWidth: 800, deviceHeight: 600, scrollOffsetX: 0, scrollOffsetY: 0 };
      const params = { data: tab.pixels, metadata, sessionId: tab.starts };
      receive(JSON.stringify({ method: 'Page.screencastFrame', params }));
    },
  };
  const connection = new Connection({
    send(message) {
      const { id, method } = JSON.parse(message);
      if (tab.refusals-- > 0)
        return receive(
          JSON.stringify({ id, error: { message: 'Not attached to an active page' } }),
        );
      receive(JSON.stringify({ id, result: {} }));
      if (method !== 'Page.startScreencast') return;
      tab.starts++;
      tab.sendFrame();
    },
    onMessage: (listener) => (receive = listener),
    onClose() {},
    close() {},
  });
  const shown: string[] = [];
  const viewer = { width: 640, show: (frame: any) => void shown.push(frame.jpegBase64) };
  return { tab, shown, viewer, screencast: new Screencast(connection.browser) };
}

test('a first frame that arrives with the answer to the stop is asked for again', async () => {
  const { shown, viewer, screencast } = lossyChrome();
  await screencast.run(viewer);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(shown).toEqual(['first']);
});

test('a lost last frame is made good, and then a still page costs nothing', async () => {
  const { tab, shown, viewer, screencast } = lossyChrome();
  await screencast.run(viewer);
  tab.sendFrame();
  tab.pixels = 'last';
  await vi.advanceTimersByTimeAsync(60_000);
  expect(shown).toEqual(['first', 'last']);
  const { starts } = tab;
  await vi.advanceTimersByTimeAsync(60_000);
  expect(tab.starts).toBe(starts);
});

test('nothing is asked for once nobody watches', async () => {
  const { tab, viewer, screencast } = lossyChrome();
  await Promise.all([screencast.run(viewer), screencast.run()]);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(tab.starts).toBe(2);
});

test('frames come although Chrome refused while one page replaced another', async () => {
  const { tab, shown, viewer, screencast } = lossyChrome();
  tab.refusals = 4;
  await expect(screencast.run(viewer)).rejects.toThrow('active page');
  await vi.advanceTimersByTimeAsync(60_000);
  expect(shown).toEqual(['first']);
});
