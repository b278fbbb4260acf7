import { Worker } from 'node:worker_threads';
import { ChaperoneError, withDeadline } from '@chaperone/core';
import type { Transport } from '../cdp/connection.ts';
import type { SocketEvent } from './socket-thread.ts';
import threadScript from './socket-thread.ts?thread-script';

export interface SocketOptions {
  /** Chrome may be showing its Allow dialog, which holds the handshake for as long as it is open. */
  mayAsk: boolean;
  onWaitingForAllow?: (() => void) | undefined;
  signal?: AbortSignal | undefined;
}

const PLAIN_HANDSHAKE_MS = 15_000;
const WAIT_FOR_ALLOW_MS = 5 * 60_000;
// A handshake that needs nobody is over well before this.
const NOTICE_AFTER_MS = 400;

function refusal(status: number | undefined, host: string): string {
  if (status === 403)
    return 'Chrome refused the connection. Attach again, and press Allow in Chrome.';
  return `${host} answered ${status} where a DevTools connection was expected. Its address changes each time that Chrome starts: copy the current one, or attach to your everyday Chrome.`;
}

/** One attempt only: each further one would stack another Allow dialog. */
export async function openSocket(address: URL, options: SocketOptions): Promise<Transport> {
  const { mayAsk, onWaitingForAllow, signal } = options;
  const thread = new Worker(threadScript, { eval: true, workerData: address.href, execArgv: [] });
  const opened = new Promise<void>((resolve, reject) => {
    const fail = (message: string): void => reject(new ChaperoneError('failed', message));
    const failToConnect = ({ message }: { message: string }): void =>
      fail(
        `Could not connect to ${address.host} (${message}). Check that Chrome is running with remote debugging on.`,
      );
    // After the handshake an error ends the thread, and that is what gets reported.
    thread.on('error', failToConnect).on('message', (event: SocketEvent) => {
      if (typeof event === 'string') return;
      if (event.type === 'open') resolve();
      else if (event.type === 'refused') fail(refusal(event.status, address.host));
      else if (event.type === 'error') failToConnect(event);
      else void thread.terminate();
    });
  });
  const notice =
    mayAsk && onWaitingForAllow ? setTimeout(onWaitingForAllow, NOTICE_AFTER_MS) : undefined;
  try {
    const label = mayAsk
      ? 'Waiting for Allow to be pressed in Chrome'
      : `Connecting to ${address.host}`;
    await withDeadline(opened, {
      label,
      ms: mayAsk ? WAIT_FOR_ALLOW_MS : PLAIN_HANDSHAKE_MS,
      signal,
    });
  } catch (error) {
    await thread.terminate();
    throw error;
  } finally {
    clearTimeout(notice);
  }
  return {
    send: (message) => thread.postMessage(message),
    onMessage: (listener) =>
      thread.on('message', (event: SocketEvent) => typeof event === 'string' && listener(event)),
    onClose: (listener) => thread.once('exit', listener),
    close: () => void thread.terminate(),
  };
}
