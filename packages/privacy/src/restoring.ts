import { PLACEHOLDER } from '@chaperone/core';

// A real value in an address would go to that address's host at a click, or when an image loads.
const LINK_ADDRESS = new RegExp(
  [
    String.raw`\]\((?:[^()\n]|\([^()\n]*\))*\)`,
    String.raw`^ {0,3}\[(?![A-Z]+_\d)[^\]\n]+\]:\s*(?:<[^>\n]*>|\S*[/:?#]\S*)`,
    String.raw`\b(?:href|src)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)`,
    String.raw`(?:\b[a-z][a-z+.-]{1,15}:\/\/|\bmailto:|\bwww\.)[^\s<>]+`,
    String.raw`\b[\w-]{1,63}\.[a-z]{2,24}[/?#][^\s<>]*`,
  ].join('|'),
  'gim',
);

/** Puts real values back, except in the addresses of links. */
export function restoreOutsideLinks(
  text: string,
  valueOf: (placeholder: string) => string | undefined,
): string {
  const restore = (plain: string): string =>
    plain.replace(PLACEHOLDER, (placeholder) => valueOf(placeholder) ?? placeholder);
  let restored = '';
  let at = 0;
  for (const { 0: address, index } of text.matchAll(LINK_ADDRESS)) {
    // The bracket of "](" may be the end of a placeholder that is the link's text.
    const start = address.startsWith('](') ? index + 1 : index;
    restored += restore(text.slice(at, start)) + text.slice(start, index + address.length);
    at = index + address.length;
  }
  return restored + restore(text.slice(at));
}
