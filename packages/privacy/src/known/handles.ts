import type { Span } from '@chaperone/core';
import { lookUp } from '@chaperone/lexicon';
import { handlesOf } from './person-names.ts';

/** A word, and what could be the second half of a handle or its number. */
const WORD =
  /(?<![\p{L}\p{M}\p{N}])[a-z]{1,30}(?=([._-][a-z]{1,30})?(\d{0,4})(?![\p{L}\p{M}\p{N}]))/giu;

/** Finds the user names that are made from known people's names. */
export class Handles<Person extends { value: string }> {
  readonly #owners = new Map<string, Set<Person>>();

  add(person: Person): void {
    for (const handle of handlesOf(person.value))
      this.#owners.set(handle, (this.#owners.get(handle) ?? new Set()).add(person));
  }

  ownersOf(handle: string): Person[] {
    return [...(this.#owners.get(handle.toLowerCase().replace(/[@._\d-]/g, '')) ?? [])];
  }

  findIn(text: string): Span[] {
    const spans: Span[] = [];
    if (this.#owners.size === 0) return spans;
    for (const { 0: word, 1: half = '', 2: number = '', index: start } of text.matchAll(WORD)) {
      const letters = word.toLowerCase();
      if (half && this.#owners.has(letters + half.slice(1).toLowerCase())) {
        // With a capital after the stop it is "T.Green", a name with an initial.
        if (half === half.toLowerCase())
          spans.push({ start, end: start + (word + half + number).length });
      } else if (this.#owners.has(letters)) {
        const digits = half ? '' : number;
        // Tom Able's is a word, and Ann Adams's is somebody else's name.
        const { english, foreign, given, surname } = lookUp(letters);
        const isMarked = digits !== '' || text[start - 1] === '@';
        if (isMarked || !(english || foreign || given || surname))
          spans.push({ start, end: start + word.length + digits.length });
      }
    }
    return spans;
  }
}
