import type { Finding } from '@chaperone/core';
import { fold, lookUp } from '@chaperone/lexicon';
import { MOSTLY_WORDS } from './name-words.ts';

const ON_A_TICKET =
  /(?<![\w/])(?<name>[A-Z][A-Z'-]{1,24}\/(?<given>[A-Z]{2,20})(?: (?!M(?:RS?|S|ISS|STR)\b)[A-Z]{2,20})?)(?<title> M(?:RS?|S|ISS|STR))?(?![\w/])/g;

/** Airlines write "OKAFOR/DANIEL MR". Without the title, only a given name tells that from "TCP/IP". */
export function findTicketNames(text: string): Finding[] {
  return [...text.matchAll(ON_A_TICKET)].flatMap(({ index: start, groups = {} }) => {
    const { name = '', given = '', title } = groups;
    const { frequentGiven, everyday } = lookUp(fold(given));
    const isWord = everyday || given.length < 4 || MOSTLY_WORDS.has(fold(given));
    if (!title && (!frequentGiven || isWord)) return [];
    const evidence = {
      detector: 'pattern',
      confidence: 0.8,
      reason: 'It is written as on a ticket',
    };
    return { kind: 'NAME', start, end: start + name.length, ...evidence };
  });
}
