import dgram from 'node:dgram';
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';

function refuse(): never {
  throw new Error('The perception process has no network.');
}

/**
 * Takes the network away from this thread's JavaScript, for good. It is there for libraries that
 * report on their use or fetch parts of themselves; it is not a sandbox against native code.
 */
export function denyNetwork(): void {
  // HTTP, TLS and WebSocket clients all end in this one method.
  net.Socket.prototype.connect = refuse;
  net.Server.prototype.listen = refuse;
  dgram.Socket.prototype.bind = refuse;
  dgram.Socket.prototype.connect = refuse;
  dgram.Socket.prototype.send = refuse;
  const resolvers = [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype];
  for (const resolver of resolvers) {
    for (const name of Object.getOwnPropertyNames(resolver)) {
      if (/^(lookup|resolve|reverse)/.test(name)) Reflect.set(resolver, name, refuse);
    }
  }
  globalThis.fetch = async () => refuse();
  syncBuiltinESMExports();
}
