import { unescape } from 'node:querystring';
import type { Tab } from '@chaperone/browser';
import { ChaperoneError, withScheme, type Safe } from '@chaperone/core';
import { safe, shorten } from '@chaperone/privacy';
import type { Call } from './call.ts';
import { suppliedWords } from './supplied-words.ts';

export const ARRIVING = { ignoresContent: true, patienceMs: 0 };

// Routers and printers have no name, and so no certificate.
const BARE_IP = /^\d+(?:\.\d+){3}(?::\d+)?(?:[/?#]|$)/;

function completed(address: string): string {
  if (address.startsWith('/')) return address;
  return BARE_IP.test(address) ? `http://${address}` : withScheme(address);
}

/** Resolves and authorises an address before any tab is opened for it. */
export async function authorisedUrl(call: Call, written: string): Promise<string> {
  const { values } = call.masker.resolve(written);
  // Parsing would respell a value there, as a number or in punycode, and nothing would know it after.
  const authority =
    /^(?:[^/?#]*:[/\\]*|[/\\]{2,})?[^/?#]*/.exec(written.replace(/\s/g, ''))?.[0] ?? '';
  if (values.some(({ placeholder }) => authority.includes(placeholder))) {
    throw new ChaperoneError(
      'refused',
      'A placeholder can stand only in the path or the query of an address.',
    );
  }
  const trimmed = written.trim();
  const inQuery = (offset: number): boolean => /[?#]/.test(trimmed.slice(0, offset));
  const resolved = trimmed.replace(/\[[\w.]+\]/g, (placeholder, offset: number) => {
    const { text } = call.masker.resolve(placeholder);
    return text !== placeholder && inQuery(offset) ? encodeURIComponent(text) : text;
  });
  suppliedWords(call).entered(written, unescape(resolved));
  const current = call.session.workspace.existing?.current?.url;
  const base = current?.startsWith('http') ? current : undefined;
  const address = completed(resolved);
  if (!URL.canParse(address, base)) {
    throw new ChaperoneError(
      'bad-input',
      'That is not a web address. Give one like https://example.com/page.',
    );
  }
  const url = new URL(address, base).href;
  call.summarise(safe`Open ${shorten(await call.viewer.address(url), 120)}`);
  await call.authorise({ kind: 'navigate', url, values });
  return url;
}

export async function visit(call: Call, tab: Tab, go: () => Promise<void>): Promise<Safe> {
  const report = await call.change(go, ARRIVING);
  return report || safe`Still at ${await call.viewer.address(tab.url)}`;
}
