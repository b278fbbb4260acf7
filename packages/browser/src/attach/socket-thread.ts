// Holds the socket to Chrome on a thread of its own, so that the person's page loads are let go at
// once however busy the main thread is.
import { parentPort, workerData } from 'node:worker_threads';
import { WebSocket } from 'ws';
import { Bystanders } from '../guards/bystanders.ts';

/** What the main thread is told. A string is a message from Chrome. */
export type SocketEvent =
  | string
  | { type: 'open' }
  | { type: 'refused'; status: number | undefined }
  | { type: 'error'; message: string }
  | { type: 'close' };

const LARGEST_MESSAGE = 512 * 1024 * 1024;

const tell = (event: SocketEvent): void => parentPort?.postMessage(event);
const socket = new WebSocket(String(workerData), {
  perMessageDeflate: false,
  maxPayload: LARGEST_MESSAGE,
});
const bystanders = new Bystanders({ toChrome: (message) => socket.send(message), toHost: tell });

socket.on('open', () => tell({ type: 'open' }));
socket.on('unexpected-response', (_, { statusCode }) =>
  tell({ type: 'refused', status: statusCode }),
);
socket.on('error', ({ message }) => tell({ type: 'error', message }));
socket.on('close', () => tell({ type: 'close' }));
socket.on('message', (data: Buffer) => bystanders.receive(data.toString()));
parentPort?.on('message', (message: string) => socket.send(message));
