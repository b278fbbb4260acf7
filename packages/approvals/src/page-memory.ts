import type { Action } from '@chaperone/core';
import {
  causeOf,
  changesByItself,
  elementsOf,
  fieldsChangedBy,
  isSearchField,
  listsChangedIn,
  targetOf,
  valueAsTold,
  type Cause,
  type ChangedField,
  type RequestFacts,
} from '@chaperone/policy';
import { LRUCache } from 'lru-cache';

const SHORTEST_TRACED = 3;
const TRACED_LENGTH = 40;
const MOST_ROUTINES = 200;
const MOST_OF_ONE_ROUTINE = 20;
const DAY_MS = 86_400_000;
const NUMBER = /^-?[\d.]+$/;

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}

/** Text as short as a quantity is looked for only as the whole of a field. */
export function typedIn(typed: Iterable<string>, { fields }: RequestFacts): string[] {
  const traces = [...typed];
  const sent = traces.length > 0 ? fields.map(({ value }) => lettersOf(value)) : [];
  return traces.filter((text) =>
    text.length < SHORTEST_TRACED
      ? fields.length <= 5 && sent.includes(text)
      : sent.some((value) => value.includes(text)),
  );
}

/** A page adds the time to an address, to get past caches. */
function withoutClock(url: string): string {
  return url.replace(/(?<=[?&=])\d{13}(?=&|$)/g, (digits) =>
    Math.abs(Number(digits) - Date.now()) < DAY_MS ? '' : digits,
  );
}

function valuesOf({ fields }: RequestFacts): string[] {
  return fields.map((field) => (changesByItself(field) ? '' : field.value));
}

/** What one document holds that has not been saved, and what it sends by itself. */
export class PageMemory {
  /** By the shape of a request. A page that tries again by itself does not get to ask again. */
  readonly refusals = new Map<string, Error>();
  /** The letters of each text that was typed, other than into a search, and has not been sent. */
  readonly typed = new Set<string>();
  readonly #changed = new Map<string, ChangedField>();
  /** What each field held before the first action in its form. */
  readonly #firstSeen = new Map<string, string | boolean>();
  readonly #firstEntries = new Map<string, string[]>();
  /** The values of what the page has sent by itself, by target and field names. */
  readonly #routines = new LRUCache<string, string[][]>({ max: MOST_ROUTINES });
  readonly #reads = new LRUCache<string, true>({ max: MOST_ROUTINES });

  get hasUnsavedFields(): boolean {
    return [...this.#changed.values()].some(({ was, now, filters }) => was !== now && !filters);
  }

  note(action: Action, { choice }: Cause): void {
    this.refusals.clear();
    for (const [ref, field] of this.#changedWith(action)) this.#changed.set(ref, field);
    if (choice)
      this.#changed.set(choice.ref, {
        ...choice,
        was: this.#changed.get(choice.ref)?.was ?? choice.was,
      });
    this.#noteFirstSight(action);
    if (action.kind !== 'enter') return;
    for (const { element, text } of action.entries) {
      const letters = lettersOf(text).slice(0, TRACED_LENGTH);
      const narrows =
        isSearchField(element) || element.view === 'filter' || element.view === 'pager';
      if (element.field?.type !== 'select' && !narrows && letters) this.typed.add(letters);
    }
  }

  /** The changed fields that an action would save. */
  savedBy(action: Action): ChangedField[] {
    return relevant([...this.#changedWith(action).values()], causeOf(action));
  }

  /** The changed fields that a request may be saving. */
  savedIn(facts: RequestFacts, cause: Cause | undefined): ChangedField[] {
    return relevant([...this.#changed.values()], cause, facts);
  }

  noteSaved(fields: ChangedField[], facts: RequestFacts): void {
    for (const { ref } of fields) this.#changed.delete(ref);
    for (const text of typedIn(this.typed, facts)) this.typed.delete(text);
    this.#firstSeen.clear();
    this.#firstEntries.clear();
  }

  noteRead(url: string): void {
    this.#reads.set(withoutClock(url), true);
  }

  hasRead(url: string): boolean {
    return this.#reads.has(withoutClock(url));
  }

  /** The page sends this by itself, as when it polls. */
  expectAgain(facts: RequestFacts): void {
    const key = routineKeyOf(facts);
    const earlier = this.#routines.get(key) ?? [];
    this.#routines.set(key, [...earlier.slice(1 - MOST_OF_ONE_ROUTINE), valuesOf(facts)]);
  }

  /** A number may differ only where it has differed between two of the page's own requests. */
  isRoutine(facts: RequestFacts): boolean {
    const [earlier, now] = [this.#routines.get(routineKeyOf(facts)) ?? [], valuesOf(facts)];
    const counts = (at: number): boolean =>
      NUMBER.test(now[at] ?? '') && earlier.some((values) => values[at] !== earlier[0]?.[at]);
    return earlier.some((values) => now.every((value, at) => value === values[at] || counts(at)));
  }

  #noteFirstSight(action: Action): void {
    const fields = elementsOf(action).flatMap(({ form }) => form?.fields ?? []);
    // A press elsewhere may load another record into the same form.
    if (!fields.some(({ ref }) => this.#firstSeen.has(ref))) this.#firstSeen.clear();
    for (const { ref, value, checked } of fields)
      if (!this.#firstSeen.has(ref)) this.#firstSeen.set(ref, checked ?? value);
    for (const { ref, entries } of fields)
      if (entries && !this.#firstEntries.has(ref)) this.#firstEntries.set(ref, entries);
    if (mayShowAnotherRecord(action)) this.#firstSeen.clear();
  }

  #changedWith(action: Action): Map<string, ChangedField> {
    const all = new Map(this.#changed);
    // Keys may have been pressed in it since, and a tick may not have held. The field tells what it holds by now.
    for (const { ref, value, checked } of elementsOf(action).flatMap(({ field, form }) => [
      ...(field ? [field] : []),
      ...(form?.fields ?? []),
    ])) {
      const known = all.get(ref);
      if (known) all.set(ref, { ...known, now: valueAsTold(checked ?? value) });
    }
    const lists = elementsOf(action).flatMap(({ form }) =>
      form ? listsChangedIn(form, this.#firstEntries) : [],
    );
    for (const field of [...fieldsChangedBy(action, this.#firstSeen), ...lists]) {
      const known = all.get(field.ref);
      all.set(field.ref, { ...known, ...field, was: known?.was ?? field.was });
    }
    return all;
  }
}

/** A list and the panel of fields beside it can lie in what looks like one form. */
function mayShowAnotherRecord(action: Action): boolean {
  if (action.kind !== 'click') return false;
  const { form, field, isInPopUp, checked, role, page } = action.element;
  if (form?.method !== 'none' || field || isInPopUp || checked !== undefined) return false;
  return role !== 'button' || (page?.selected === undefined && !!page?.items.length);
}

function routineKeyOf(facts: RequestFacts): string {
  return [targetOf(facts), ...facts.fields.map(({ path }) => path)].join('\n');
}

/** A field in a `<form>` is saved with that form. Any other may be saved by anything but another form. */
function relevant(
  fields: ChangedField[],
  cause: Cause | undefined,
  facts?: RequestFacts,
): ChangedField[] {
  const formId = cause?.element?.form?.id;
  const postsForm = cause?.element?.submits && cause.element.form?.method === 'post';
  return fields.filter(
    (field) =>
      field.was !== field.now &&
      ((field.formId === undefined && !postsForm) ||
        field.formId === formId ||
        cause?.kind === 'save' ||
        facts?.fields.some(({ path }) => path === field.name)),
  );
}
