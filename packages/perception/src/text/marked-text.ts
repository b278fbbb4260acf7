// For tests.
import type { Kind, TextContext } from '@chaperone/core';
import { TextFinder } from './text-finder.ts';

const finder = new TextFinder();

/** The text with each finding written as «KIND value». */
export async function marked(
  text: string,
  context?: TextContext,
  skip: Kind[] = [],
): Promise<string> {
  const [findings = []] = await finder.find([{ text, context }], skip, undefined);
  return findings.reduceRight(
    (rest, { kind, start, end }) =>
      `${rest.slice(0, start)}«${kind} ${rest.slice(start, end)}»${rest.slice(end)}`,
    text,
  );
}

export const unmarked = (text: string): string => text.replace(/«[A-Z]+ |»/g, '');
