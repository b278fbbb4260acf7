import type { Net } from 'electron';
import { createRequire } from 'node:module';
import { Readable } from 'node:stream';

// Older Electrons give a utility process its `electron` module only through `require`.
const { net } = createRequire(import.meta.url)('electron') as { net: Net };

const STATUSES_WITHOUT_BODY = [204, 205, 304];

function toHeaders(received: Record<string, string | string[]>): [string, string][] {
  return Object.entries(received).map(([name, value]) => [name, [value].flat().join(', ')]);
}

/**
 * A `fetch` on Chromium's network stack, which knows the system's proxy, its PAC script and its
 * certificates. Electron's own `net.fetch` throws at a redirect that it was told not to follow.
 */
export const systemFetch: typeof fetch = async (input, init) => {
  const request = new Request(input, init);
  const { url, method, redirect } = request;
  const signal = init?.signal ?? request.signal;
  const body = Buffer.from(await request.arrayBuffer());
  signal.throwIfAborted();
  const headers = Object.fromEntries(request.headers);
  const outgoing = net.request({ url, method, redirect, headers, cache: 'no-store' });
  return new Promise<Response>((resolve, reject) => {
    let incoming: Readable | undefined;
    signal.addEventListener('abort', () => {
      reject(signal.reason as Error);
      incoming?.destroy(signal.reason as Error);
      outgoing.abort();
    });
    outgoing.on('error', reject);
    outgoing.on('redirect', (status, _method, _url, received) => {
      if (redirect !== 'manual') return;
      resolve(new Response(null, { status, headers: toHeaders(received) }));
      outgoing.abort();
    });
    outgoing.on('response', (response) => {
      const { statusCode: status, statusMessage: statusText } = response;
      incoming = response as unknown as Readable;
      const stream = Readable.toWeb(incoming) as ReadableStream<Uint8Array>;
      const content = STATUSES_WITHOUT_BODY.includes(status) ? null : stream;
      resolve(new Response(content, { status, statusText, headers: toHeaders(response.headers) }));
    });
    outgoing.end(body.length > 0 ? body : undefined);
  });
};
