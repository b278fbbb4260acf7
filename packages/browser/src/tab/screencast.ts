import { isDeepStrictEqual } from 'node:util';
import type { FrameViewer, LiveFrame, Size } from '@chaperone/core';
import { ignoreUnanswered, type Session } from '../cdp/connection.ts';

// Chrome paints no frames for a hidden tab unless a screencast is running, however small.
const KEEP_AWAKE = { format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16 } as const;
const LONGEST_SIDE = 1440;
const WATCHED = {
  format: 'jpeg',
  quality: 80,
  maxHeight: LONGEST_SIDE,
  // One frame at a time, so that a late acknowledgement sets the pace, and the newest waits its turn.
  // A Chrome too old for these two sends three at a time, and drops the rest.
  maxFramesInFlight: 1,
  sendLastFrame: true,
} as const;

/** At Chrome's full rate, encoding and drawing a moving page takes the processor from the run. */
const FRAME_MS = 48;
/** The newest frame can be lost, so one more is asked for when none has come for this long. */
const QUIET_MS = 700;
/** Each waits twice as long as the last. After them, a still page costs nothing. */
const MOST_ASKS = 5;

export class Screencast {
  /** From the last capture: a screencast reports its size before page zoom. */
  viewport: Size | undefined;
  private readonly session: Session;
  private viewer: FrameViewer | undefined;
  private acknowledgeAt = 0;
  private shown: LiveFrame | undefined;
  private quiet: NodeJS.Timeout | undefined;

  constructor(session: Session) {
    this.session = session;
    session.on('Page.frameStoppedLoading', () => this.askAgainWhenQuiet());
    session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      this.acknowledge(sessionId);
      const { deviceWidth, deviceHeight, scrollOffsetX, scrollOffsetY } = metadata;
      const zoom = this.viewport ? deviceWidth / this.viewport.width : 1;
      this.show({
        jpegBase64: data,
        viewport: { width: deviceWidth / zoom, height: deviceHeight / zoom },
        scroll: { x: scrollOffsetX / zoom, y: scrollOffsetY / zoom },
      });
    });
  }

  /** With no viewer, only keeps the tab painting. */
  async run(viewer?: FrameViewer): Promise<void> {
    // Until the old screencast has stopped, its frames are of the wrong size.
    clearTimeout(this.quiet);
    this.viewer = undefined;
    this.shown = undefined;
    await this.restart(viewer, () => {
      this.viewer = viewer;
      this.askAgainWhenQuiet();
    });
  }

  private async restart(viewer: FrameViewer | undefined, onStopped?: () => void): Promise<void> {
    const { session } = this;
    const wanted = viewer && { ...WATCHED, maxWidth: Math.min(viewer.width, LONGEST_SIDE) };
    // Sent together, so that the next call's pair cannot come between them.
    await Promise.all([
      session.send('Page.stopScreencast').finally(onStopped),
      session.send('Page.startScreencast', wanted ?? KEEP_AWAKE),
    ]);
  }

  /** Chrome begins each screencast with a frame of the page as it is. */
  private askAgainWhenQuiet(asked = 0): void {
    const { viewer } = this;
    clearTimeout(this.quiet);
    if (!viewer) return;
    const ask = (): void => {
      // Chrome refuses while one page replaces another, and a busy page paints late.
      if (asked + 1 < MOST_ASKS) this.askAgainWhenQuiet(asked + 1);
      void this.restart(viewer).catch(ignoreUnanswered);
    };
    this.quiet = setTimeout(ask, QUIET_MS * 2 ** asked).unref();
  }

  private show(frame: LiveFrame): void {
    if (!this.viewer || isDeepStrictEqual(frame, this.shown)) return;
    this.shown = frame;
    this.askAgainWhenQuiet();
    this.viewer.show(frame);
  }

  private acknowledge(sessionId: number): void {
    const send = (): void =>
      void this.session.send('Page.screencastFrameAck', { sessionId }).catch(ignoreUnanswered);
    if (!this.viewer) return send();
    const now = performance.now();
    this.acknowledgeAt = Math.max(now, this.acknowledgeAt + FRAME_MS);
    setTimeout(send, this.acknowledgeAt - now);
  }
}
