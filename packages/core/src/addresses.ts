const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;
const ON_THIS_COMPUTER = /^(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?(?:[/?#]|$)/i;

/** `fetch` as it is before it is given a proxy, for what must never go through one. */
export const directFetch = globalThis.fetch;

export function isOnThisComputer(host: string): boolean {
  return ON_THIS_COMPUTER.test(host);
}

/** An address as people type it, made whole. A server on this computer is taken to speak plain http. */
export function withScheme(written: string): string {
  if (HAS_SCHEME.test(written)) return written;
  return `${ON_THIS_COMPUTER.test(written) ? 'http' : 'https'}://${written}`;
}
