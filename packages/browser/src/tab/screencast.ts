import type { FrameViewer, Size } from '@chaperone/core';
import { ignoreLostTarget, type Session } from '../cdp/connection.ts';

// Chrome paints no frames for a hidden tab unless a screencast is running, however small.
const KEEP_AWAKE = { format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16 } as const;
const LONGEST_SIDE = 1440;
const WATCHED = {
  format: 'jpeg',
  quality: 80,
  maxHeight: LONGEST_SIDE,
  // One frame at a time, so that a late acknowledgement sets the pace, and the newest is never lost.
  // A Chrome too old for these two sends three at a time, and may drop the last of a burst.

  maxFramesInFlight: 1,
  sendLastFrame: true,
} as const;

/** At Chrome's full rate, encoding and drawing a moving page takes the processor from the run. */
const FRAME_MS = 48;

export class Screencast {
  /** From the last capture: a screencast reports its size before page zoom. */
  viewport: Size | undefined;
  private readonly session: Session;
  private viewer: FrameViewer | undefined;
  private acknowledgeAt = 0;

  constructor(session: Session) {
    this.session = session;
    session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      this.acknowledge(sessionId);
      const { deviceWidth, deviceHeight, scrollOffsetX, scrollOffsetY } = metadata;
      const zoom = this.viewport ? deviceWidth / this.viewport.width : 1;
      this.viewer?.show({
        jpegBase64: data,
        viewport: { width: deviceWidth / zoom, height: deviceHeight / zoom },
        scroll: { x: scrollOffsetX / zoom, y: scrollOffsetY / zoom },
      });
    });
  }

  /** With no viewer, only keeps the tab painting. */
  async run(viewer?: FrameViewer): Promise<void> {
    const { session } = this;
    const wanted = viewer && { ...WATCHED, maxWidth: Math.min(viewer.width, LONGEST_SIDE) };
    this.viewer = undefined;
    // Sent together, so that the next call's pair cannot come between them.
    await Promise.all([
      session.send('Page.stopScreencast').then(() => (this.viewer = viewer)),
      session.send('Page.startScreencast', wanted ?? KEEP_AWAKE),
    ]);
  }

  private acknowledge(sessionId: number): void {
    const send = (): void =>
      void this.session.send('Page.screencastFrameAck', { sessionId }).catch(ignoreLostTarget);
    if (!this.viewer) return send();
    const now = performance.now();
    this.acknowledgeAt = Math.max(now, this.acknowledgeAt + FRAME_MS);
    setTimeout(send, this.acknowledgeAt - now);
  }
}
