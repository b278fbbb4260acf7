import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  ChaperoneError,
  connectRpc,
  messageOf,
  OPTIONAL_KINDS,
  type ParentChannel,
} from '@chaperone/core';
import { lazy } from '../lazy.ts';
import { defaultModelsFolder } from '../models/folder.ts';
import { createPerceiver, type PerceiverOptions } from '../perceiver.ts';
import type { PerceptionCalls, Ticket } from './calls.ts';
import { denyNetwork } from './no-network.ts';

/** V8 compiles each rule once for Latin-1 text, and again for any other. */
const WARM_UP = ['card', '“card”'].map(
  (word) => `Dear Zelvin, ${word} 12 Elm Street, Leeds. Phone: +44 20 7946 0958`,
);
const ONE_PIXEL = Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64');
const BLANK = { image: ONE_PIXEL, size: { width: 1, height: 1 }, boxes: [] };

/** The body of the perception process. */
export function servePerception(
  parent: ParentChannel,
  options: PerceiverOptions = { modelsFolder: defaultModelsFolder() },
): void {
  denyNetwork();
  // Labels are written in a font of our own, and listing the system's takes a tenth of a second or more.
  process.env.DISABLE_SYSTEM_FONTS_LOAD = '1';
  let allowGpu = false;
  const perceiver = createPerceiver({ ...options, allowGpu: () => allowGpu });
  const running = new Map<number, AbortController>();

  // A failure while warming up is met again, and reported, by the call that needs it.
  // The rules and the name model load while the engine is still starting.
  void Promise.allSettled([perceiver.findInText([{ text: 'Zelvin' }], OPTIONAL_KINDS)]);
  // The first call is for an address. While Chrome opens it, there is time for what its page will need.
  const warmUpForPages = lazy(async () => {
    for (const text of WARM_UP) {
      await nextTurn();
      if (running.size === 0) await perceiver.findInText([{ text }], OPTIONAL_KINDS);
    }
  });

  async function perform<T>(
    ticket: Ticket,
    work: (signal: AbortSignal) => Promise<T>,
    causeOf: (error: unknown) => string = messageOf,
  ): Promise<T> {
    allowGpu = ticket.allowGpu;
    const controller = new AbortController();
    running.set(ticket.id, controller);
    try {
      return await work(controller.signal);
    } catch (error) {
      if (error instanceof ChaperoneError) throw error;
      const message = `Masking failed (${causeOf(error)}), so nothing was sent. Run "chaperone doctor".`;
      throw new ChaperoneError('failed', message, { cause: error });
    } finally {
      running.delete(ticket.id);
      if (running.size === 0) void Promise.allSettled([warmUpForPages()]);
    }
  }

  connectRpc(parent, {
    findInText: (ticket, passages, skip) =>
      perform(
        ticket,
        (signal) => perceiver.findInText(passages, skip, signal),
        // A library's message may quote the text that it choked on.
        () => 'a text detector threw',
      ),
    scanPictures: (ticket, request) =>
      perform(ticket, (signal) => perceiver.scanPictures(request, signal)),
    scanSource: (ticket, source) =>
      perform(ticket, (signal) => perceiver.scanSource(source, signal)),
    paint: (ticket, request) => perform(ticket, (signal) => perceiver.paint(request, signal)),
    status(ticket) {
      // It loads the detectors of pictures, and whoever needs those will also paint.
      void Promise.allSettled([perceiver.paint(BLANK)]);
      return perform(ticket, () => perceiver.status());
    },
    cancel: (id) => running.get(id)?.abort(),
  } satisfies PerceptionCalls);
}
