import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { downloadFile, statOf } from '@chaperone/perception';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { GgufFiles } from './gguf-files.ts';

const WEIGHTS = Buffer.from(`GGUF${'w'.repeat(996)}`);
const MODEL = 'hf:maker/tiny-GGUF/tiny.gguf';
const ranges: (string | undefined)[] = [];

// As the hub does: a redirect that states size and hash, to storage that takes ranges. It drops its first download.
const hub = createServer(({ url = '', headers }, response) => {
  if (url.includes('absent')) return void response.writeHead(404).end();
  if (url !== '/storage') {
    const sha256 = createHash('sha256').update(WEIGHTS).digest('hex');
    const size = url.includes('huge') ? 1e15 : WEIGHTS.length;
    return void response
      .writeHead(302, {
        location: '/storage',
        'x-linked-etag': `"${sha256}"`,
        'x-linked-size': size,
      })
      .end();
  }
  if (ranges.push(headers.range) === 1) return void response.end(WEIGHTS.subarray(0, 400));
  response.writeHead(206).end(WEIGHTS.subarray(400));
});

let folder: string;
let files: GgufFiles;

beforeAll(async () => {
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  folder = await mkdtemp(path.join(tmpdir(), 'chaperone-models-'));
  files = new GgufFiles(
    folder,
    { downloadFile, statOf },
    `http://127.0.0.1:${(hub.address() as AddressInfo).port}`,
  );
});
afterAll(async () => {
  hub.close().closeAllConnections();
  await rm(folder, { recursive: true });
});

test('a model is fetched only when asked for, and a broken download goes on where it stopped', async () => {
  await expect(files.fileOf(MODEL)).rejects.toThrow(`models pull --chat ${MODEL}`);
  expect(await files.inspect(MODEL)).toMatchObject({ present: false, bytes: 1000 });
  let received = 0;
  const pull = () => files.pull(MODEL, new AbortController().signal, (bytes) => (received = bytes));
  await expect(pull()).rejects.toThrow('go on from where it stopped');
  await pull();
  expect([ranges, received]).toEqual([[undefined, 'bytes=400-'], 1000]);
  expect(await readFile(await files.fileOf(MODEL))).toEqual(WEIGHTS);
  expect(await files.downloaded()).toEqual([MODEL]);
  expect(await files.fileOf(folder)).toBe(await files.fileOf(MODEL));
});

test('a model too large for this device gets a warning', async () => {
  expect((await files.inspect('hf:maker/big/huge.gguf')).warning).toContain('GB of memory');
});

test('a wrong name, path or file is explained', async () => {
  await writeFile(path.join(folder, 'notes.txt'), 'Not weights');
  await expect(files.inspect('hf:maker/tiny/absent.gguf')).rejects.toThrow('status 404');
  await expect(files.fileOf('hf:maker/tiny/../../../x.gguf')).rejects.toThrow(
    'There is no model at',
  );
  await expect(files.fileOf(path.join(folder, 'notes.txt'))).rejects.toThrow('not a GGUF file');
});
