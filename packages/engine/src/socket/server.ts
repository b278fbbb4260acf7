import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { EngineClient, RunOptions } from '@chaperone/core';
import { PRIVATE_FILE, writeAtomically } from '@chaperone/runs/files';
import { serveGuest } from './guest.ts';
import { addressFileOf, Hello, PROTOCOL, readLines, writeLine } from './protocol.ts';

interface Host extends EngineClient {
  serveMcp(streams: { input: Socket; output: Socket }, options: RunOptions): Promise<void>;
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Lets the user's other processes reach this engine. Returns the function that ends it. */
export async function listenForGuests(
  home: string,
  engine: Host,
  servePanel: (socket: Socket) => void,
): Promise<() => Promise<void>> {
  // A socket's path is limited to about 100 bytes, which a data folder's can exceed.
  const folder = await mkdtemp(path.join(tmpdir(), 'chaperone-'));
  const isWindows = process.platform === 'win32';
  const address = isWindows
    ? `\\\\.\\pipe\\${path.basename(folder)}`
    : path.join(folder, 'app.sock');
  // Windows gives a pipe no file mode, so there the token is all that keeps other users out.
  const token = randomBytes(32).toString('hex');
  const guests = new Set<Socket>();

  const server = createServer((socket) => {
    guests.add(socket);
    socket.once('close', () => guests.delete(socket));
    socket.on('error', () => socket.destroy());
    const stop = readLines(socket, (message) => {
      stop();
      const hello = Hello.parse(message);
      if (!timingSafeEqual(digest(hello.token), digest(token))) throw new Error('Wrong token.');
      if (hello.wants === 'commands' && hello.protocol !== PROTOCOL)
        throw new Error('Another version.');
      writeLine(socket, { id: 0 });
      if (hello.wants === 'commands') return serveGuest(socket, engine);
      if (hello.wants === 'panel') return servePanel(socket);
      socket.pause();
      void engine.serveMcp({ input: socket, output: socket }, hello.options).then(
        () => socket.end(),
        () => socket.destroy(),
      );
    });
  });
  await once(server.listen(address), 'listening');
  if (!isWindows) await chmod(address, PRIVATE_FILE);
  await writeAtomically(addressFileOf(home), JSON.stringify({ version: 1, address, token }));

  return async () => {
    await rm(addressFileOf(home), { force: true });
    for (const guest of guests) guest.destroy();
    await once(server.close(), 'close');
    await rm(folder, { recursive: true, force: true });
  };
}
