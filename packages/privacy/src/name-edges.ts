// A detector's idea of where a name starts and ends differs from page to page. Its placeholder must not.
import type { Finding, Span } from '@chaperone/core';
import { fold, lookUp } from '@chaperone/lexicon';
import { handlesOf, isInitialsOf, TITLE } from './known/person-names.ts';
import type { PlaceholderTable } from './known/placeholder-table.ts';

type Named = Pick<Finding, 'kind' | 'start' | 'end'>;

/** The verb of "Unassign Oliver Schmidt": a word of apps' buttons that nobody is called, before a whole name. */
function isCommandFor(word: string, name: string): boolean {
  const { ofInterfaces, given, surname } = lookUp(fold(word));
  return ofInterfaces && !given && !surname && lookUp(fold(name.split(/\s/)[0] ?? '')).given;
}

/** Without a title, a command, an avatar's initials, a handle, or an ordinary word beside a name that is known. */
function withoutNeighbours(text: string, finding: Finding, table: PlaceholderTable): Finding {
  if (finding.kind !== 'NAME') return finding;
  const value = text.slice(finding.start, finding.end);
  const isBeside = (word: string, name: string): boolean => {
    if (isInitialsOf(word, name) || handlesOf(name).includes(word)) return true;
    const { english, given, surname } = lookUp(fold(word));
    return english && !given && !surname && table.has(name, 'NAME');
  };
  const [, first = '', afterFirst = ''] = /^(\S+)\s+(\S+\s.+)$/.exec(value) ?? [];
  const isCommand = finding.start === 0 && isCommandFor(first, afterFirst);
  if (afterFirst && (TITLE.test(`${first} `) || isCommand || isBeside(first, afterFirst)))
    return withoutNeighbours(text, { ...finding, start: finding.end - afterFirst.length }, table);
  const [, beforeLast = '', last = ''] = /^(.+\s\S+)\s+(\S+)$/.exec(value) ?? [];
  return beforeLast && isBeside(last, beforeLast)
    ? withoutNeighbours(text, { ...finding, end: finding.start + beforeLast.length }, table)
    : finding;
}

/** Makes one name of two single words side by side, where `join` knows them for one. The spans are in order. */
export function withNamesJoined<T extends Named>(
  text: string,
  spans: T[],
  join: (first: T, both: Span) => T | undefined,
): T[] {
  const isOneWord = ({ kind, start, end }: Named): boolean =>
    kind === 'NAME' && !/\s/.test(text.slice(start, end));
  const joined: T[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    const isPair =
      last && span.start - last.end <= 2 && /^,? $/.test(text.slice(last.end, span.start));
    const both =
      isPair &&
      isOneWord(last) &&
      isOneWord(span) &&
      join(last, { start: last.start, end: span.end });
    if (both) joined[joined.length - 1] = both;
    else joined.push(span);
  }
  return joined;
}

/** "Halvorsen, Ingrid" by itself in a cell, but not "Ann, Bob". */
function isTurnedName(text: string, { start, end }: Span): boolean {
  const [family = '', given = ''] = text.slice(start, end).split(', ').map(fold);
  const [first, second] = [lookUp(family), lookUp(given)];
  const isAlone = end - start === text.trim().length;
  return isAlone && second.given && !first.frequentGiven && (first.surname || !first.given);
}

export function withNameEdges(
  text: string,
  findings: Finding[],
  table: PlaceholderTable,
): Finding[] {
  const trimmed = findings.map((finding) => withoutNeighbours(text, finding, table));
  return withNamesJoined(text, trimmed, (first, both) =>
    isTurnedName(text, both) ? { ...first, ...both, onlyHere: false } : undefined,
  );
}
