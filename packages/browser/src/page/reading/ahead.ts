// The document's text, gathered in slices so short that neither the page nor a real call feels them.
import type { Passage } from '@chaperone/core';
import { setFrozen } from './motion.ts';
import { Reader } from './reader.ts';
import { inOneSlice } from './slices.ts';
import { Survey } from './survey.ts';

const SLICE_MS = 8;
/** Few runs scroll through a larger page, and reading it would keep it busy for long. */
const MOST_ELEMENTS = 20_000;

let survey: Survey | undefined;
let reader: Reader | undefined;

/** Reads on from where the last call stopped. Gives the passages, in reading order, once all is read. */
export function readTextAhead(): Passage[] | undefined {
  if (!survey && document.getElementsByTagName('*').length > MOST_ELEMENTS) return [];
  setFrozen(false);
  const surveyed = (survey ??= new Survey('document'));
  if (!reader && !surveyed.advance(SLICE_MS)) return undefined;
  const passages = inOneSlice(() => {
    reader ??= new Reader(surveyed, { boxes: false });
    return reader.advance(SLICE_MS) ? reader.reading().passages : undefined;
  });
  if (!passages) return undefined;
  survey = reader = undefined;
  return passages.map(({ text, context }) => (context ? { text, context } : { text }));
}

/** Where the middle of the viewport is, from 0 at the document's top to 1 at its end. */
export function shareScrolled(): number {
  return (scrollY + innerHeight / 2) / (document.scrollingElement?.scrollHeight || innerHeight);
}
