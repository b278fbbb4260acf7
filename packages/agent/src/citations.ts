import type { Safe } from '@chaperone/core';
import { joinSafe, replaceInSafe, safe } from '@chaperone/tools';

// An inline link, or a bare address (which covers reference definitions and autolinks).
const LINK =
  /!?\[((?:[^[\]]|\[[^[\]]*\])*)\]\(\s*<?((?:[^\s()<>]|\([^\s()]*\))+)>?[^)]*\)|(?:https?:\/\/|www\.)(?:[^\s<>()]|\([^\s()]*\))*(?:[^\s<>().,;:!?]|\([^\s()]*\))/gi;

function pageOf(url: string): string {
  return url
    .replace(/#.*/, '')
    .replace(/^https?:\/\//i, '')
    .replace(/\/$/, '');
}

/** Leaves only the links to pages that the run really had open. */
export function keepReadLinks(answer: Safe, readUrls: Iterable<string>): Safe {
  const read = new Set([...readUrls].map(pageOf));
  return replaceInSafe(answer, LINK, (link, label, target) => {
    if (read.has(pageOf(target ?? link))) return link;
    return joinSafe([label && keepReadLinks(label, readUrls), safe`(source not read)`], ' ');
  });
}
