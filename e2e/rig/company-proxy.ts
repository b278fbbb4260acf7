import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer, request, type RequestListener } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** A name that exists only behind the proxy. */
export const HOSTED = 'models.test';

export interface CompanyProxy {
  url: string;
  /** The certificate with which it signs what it inspects. */
  certificate: string;
  /** Each address that it was asked for. */
  asked: string[];
  stop(): Promise<void>;
}

/** A proxy that inspects TLS. It passes requests for `HOSTED` to `origin`, and refuses all others. */
export async function startCompanyProxy(origin: string): Promise<CompanyProxy> {
  const folder = await mkdtemp(path.join(tmpdir(), 'chaperone-proxy-'));
  const [key, certificate] = [path.join(folder, 'key.pem'), path.join(folder, 'company.pem')];
  const kind = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'.split(' ');
  const names = ['-subj', `/CN=${HOSTED}`, '-addext', `subjectAltName=DNS:${HOSTED}`];
  execFileSync('openssl', [...kind, ...names, '-keyout', key, '-out', certificate], {
    stdio: 'ignore',
  });
  const asked: string[] = [];
  const passOn: RequestListener = (incoming, response) => {
    const { method, headers } = incoming;
    if (headers.host !== HOSTED) return void response.writeHead(403).end();
    const { pathname, search } = new URL(incoming.url!, origin);
    const onward = request(origin + pathname + search, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(onward.on('error', () => response.destroy()));
  };
  const tls = { key: await readFile(key), cert: await readFile(certificate) };
  const inspector = createTlsServer(tls, passOn);
  const proxy = createServer((incoming, response) => {
    asked.push(incoming.url!);
    passOn(incoming, response);
  });
  proxy.on('connect', ({ url }, socket) => {
    asked.push(url!);
    socket.on('error', () => socket.destroy());
    if (url !== `${HOSTED}:443`) return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    inspector.emit('connection', socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    certificate,
    asked,
    async stop() {
      proxy.close().closeAllConnections();
      await rm(folder, { recursive: true });
    },
  };
}
