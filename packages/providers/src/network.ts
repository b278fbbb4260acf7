import { existsSync, readFileSync } from 'node:fs';
import { rootCertificates } from 'node:tls';
import { ChaperoneError, directFetch, isOnThisComputer, messageOf } from '@chaperone/core';
import type { Dispatcher } from 'undici';

const variable = (name: string): string | undefined =>
  process.env[name.toLowerCase()] || process.env[name] || undefined;

/** People write a proxy as `host:port` too. */
function proxyIn(name: string): string | undefined {
  const written = variable(name) ?? variable('ALL_PROXY');
  return written && (written.includes('://') ? written : `http://${written}`);
}

/** Node reads NODE_EXTRA_CA_CERTS by itself, unless it is given a list, as here. */
function trustedCertificates(): string[] | undefined {
  const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = process.env;
  if (!SSL_CERT_FILE) return undefined;
  // As in OpenSSL, a variable that outlived its file does no harm.
  const files = [SSL_CERT_FILE, NODE_EXTRA_CA_CERTS ?? ''].filter((file) => existsSync(file));
  return [...rootCertificates, ...files.map((file) => readFileSync(file, 'utf8'))];
}

async function dispatcherFromEnvironment(): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import('undici');
  try {
    const tls = { ca: trustedCertificates() };
    return new EnvHttpProxyAgent({
      httpProxy: proxyIn('HTTP_PROXY'),
      httpsProxy: proxyIn('HTTPS_PROXY'),
      // Company proxies often allow tunnels to port 443 only.
      proxyTunnel: false,
      connect: tls,
      requestTls: tls,
      proxyTls: tls,
    });
  } catch (error) {
    throw new ChaperoneError(
      'bad-input',
      `HTTPS_PROXY, HTTP_PROXY, ALL_PROXY or SSL_CERT_FILE cannot be used (${messageOf(error)}). ` +
        'A proxy is written as http://host:port, and the certificates are a PEM file.',
    );
  }
}

/**
 * Makes this process's `fetch` use the proxy and certificates that the usual variables name or, if
 * they name no proxy, `systemFetch`. A server on this computer is always reached directly.
 */
export function routeThroughProxy(systemFetch?: typeof fetch): void {
  let dispatcher: Promise<Dispatcher> | undefined;
  const byVariables: typeof fetch = async (input, init) => {
    const options = { ...init, dispatcher: await (dispatcher ??= dispatcherFromEnvironment()) };
    return directFetch(input, options as unknown as RequestInit);
  };
  const namesProxy = proxyIn('HTTPS_PROXY') ?? proxyIn('HTTP_PROXY');
  if (!namesProxy && !systemFetch && !process.env.SSL_CERT_FILE) return;
  const outside = namesProxy ? byVariables : (systemFetch ?? byVariables);
  globalThis.fetch = async (input, init) => {
    const { host } = new URL(input instanceof Request ? input.url : input);
    return (isOnThisComputer(host) ? directFetch : outside)(input, init);
  };
}
