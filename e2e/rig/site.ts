import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';

export interface SiteRequest {
  method: string;
  /** Without the port. */
  host: string;
  /** With the query. */
  path: string;
  body: string;
  headers: IncomingHttpHeaders;
}

/** HTML, or a function that answers for itself. */
export type Route = string | ((response: ServerResponse, request: SiteRequest) => void);

export interface TestSite {
  /** By path, for every host. Tests may add to it at any time. */
  routes: Record<string, Route>;
  requests: SiteRequest[];
  /** What arrived on any socket. */
  messages: string[];
  /** Each `NAME.localhost` is a site of its own, served by this one server. */
  url(path?: string, name?: string): string;
  stop(): Promise<void>;
}

export async function startSite(routes: Record<string, Route> = {}): Promise<TestSite> {
  const requests: SiteRequest[] = [];
  const server = createServer((incoming, response) => {
    const chunks: Buffer[] = [];
    incoming.on('data', (chunk: Buffer) => chunks.push(chunk));
    incoming.on('end', () => {
      const url = new URL(`http://${incoming.headers.host}${incoming.url}`);
      const request = {
        method: incoming.method ?? 'GET',
        host: url.hostname,
        path: url.pathname + url.search,
        body: Buffer.concat(chunks).toString(),
        headers: incoming.headers,
      };
      requests.push(request);
      const route = routes[url.pathname];
      if (typeof route === 'function') return route(response, request);
      response.writeHead(route === undefined ? 404 : 200, {
        'content-type': 'text/html; charset=utf-8',
      });
      response.end(`<!doctype html>${route ?? 'Not found'}`);
    });
  });
  const messages: string[] = [];
  const sockets = new WebSocketServer({ server }).on(
    'connection',
    (socket, { url = '', headers }) => {
      const host = new URL(`http://${headers.host}`).hostname;
      requests.push({ method: 'GET', host, path: url, body: '', headers });
      socket.on('message', (data: Buffer) => messages.push(data.toString()));
    },
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    routes,
    requests,
    messages,
    url: (path = '/', name = 'shop') => `http://${name}.localhost:${port}${path}`,
    async stop() {
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
