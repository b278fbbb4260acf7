import { createHash } from 'node:crypto';
import type { Action } from '@chaperone/core';
import {
  causeOf,
  classifyRequest,
  contentOf,
  elementsOf,
  fieldsChangedBy,
  isSearchField,
  type Cause,
  type ChangedField,
  type RequestFacts,
  type RequestKind,
} from '@chaperone/policy';

const SHORTEST_TRACED = 3;
const TRACED_LENGTH = 40;
const MOST_ROUTINES = 500;

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}

function digestOf(facts: RequestFacts, loosely = false): string {
  return createHash('sha256').update(contentOf(facts, loosely)).digest('base64');
}

/** What has been done in one document, which is what its requests are judged by. */
export class PageActivity {
  /** By the shape of a request. A page that tries again by itself does not get to ask again. */
  readonly refusals = new Map<string, Error>();
  #cause: Cause | undefined;
  readonly #changed = new Map<string, ChangedField>();
  /** What each field held before the first action in its form. */
  readonly #firstSeen = new Map<string, string | boolean>();
  readonly #typed = new Set<string>();
  /** How often the page has sent each request by itself. */
  readonly #routines = new Map<string, number>();

  get cause(): Cause | undefined {
    return this.#cause;
  }

  record(action: Action): void {
    if (['read', 'move', 'navigate'].includes(action.kind)) return;
    this.refusals.clear();
    this.#cause = causeOf(action, this.#cause);
    for (const [ref, field] of this.#changedWith(action)) this.#changed.set(ref, field);
    this.#noteFirstSight(action);
    if (action.kind !== 'enter') return;
    for (const { element, text } of action.entries) {
      const letters = lettersOf(text).slice(0, TRACED_LENGTH);
      const isText = element.field?.type !== 'select' && !isSearchField(element);
      if (isText && letters.length >= SHORTEST_TRACED) this.#typed.add(letters);
    }
  }

  /** The changed fields that an action would save. */
  savedBy(action: Action): ChangedField[] {
    return relevant([...this.#changedWith(action).values()], causeOf(action));
  }

  /** `followsAction` is false once the latest action is too long ago to have caused anything. */
  classify(
    facts: RequestFacts,
    { followsAction, isPageLoad }: { followsAction: boolean; isPageLoad: boolean },
  ): { is: RequestKind; changed: ChangedField[] } {
    const cause: Cause | undefined =
      followsAction || !this.#cause
        ? this.#cause
        : { kind: 'other', label: '', classes: [], suggested: [] };
    const sent = this.#typed.size > 0 ? facts.fields.map(({ value }) => lettersOf(value)) : [];
    const carriesTypedText = [...this.#typed].some((text) =>
      sent.some((value) => value.includes(text)),
    );
    const changed = relevant([...this.#changed.values()], this.#cause, facts);
    const isRoutine = facts.method !== 'GET' && this.#isRoutine(facts);
    const is = classifyRequest(facts, { cause, changed, carriesTypedText, isRoutine, isPageLoad });
    if (is.kind === 'harmless' && facts.method !== 'GET' && (!cause || isRoutine))
      this.expectAgain(facts);
    return { is, changed };
  }

  /** The page sends this by itself, as when it polls. */
  expectAgain(facts: RequestFacts): void {
    if (this.#routines.size >= MOST_ROUTINES) return;
    for (const digest of new Set([digestOf(facts), digestOf(facts, true)]))
      this.#routines.set(digest, (this.#routines.get(digest) ?? 0) + 1);
  }

  noteSaved(fields: ChangedField[]): void {
    for (const { ref } of fields) this.#changed.delete(ref);
    this.#firstSeen.clear();
  }

  #noteFirstSight(action: Action): void {
    const fields = elementsOf(action).flatMap(({ form }) => form?.fields ?? []);
    // A press elsewhere may load another record into the same form.
    if (!fields.some(({ ref }) => this.#firstSeen.has(ref))) this.#firstSeen.clear();
    for (const { ref, value, checked } of fields)
      if (!this.#firstSeen.has(ref)) this.#firstSeen.set(ref, checked ?? value);
  }

  /** Once a request has come twice by itself it is a poll, and its numbers may be counters. */
  #isRoutine(facts: RequestFacts): boolean {
    return (
      this.#routines.has(digestOf(facts)) || (this.#routines.get(digestOf(facts, true)) ?? 0) > 1
    );
  }

  #changedWith(action: Action): Map<string, ChangedField> {
    const all = new Map(this.#changed);
    // An edit in place names only its passage. The field itself tells what it holds by now.
    for (const { ref, value, checked } of elementsOf(action).flatMap(({ field, form }) => [
      ...(field ? [field] : []),
      ...(form?.fields ?? []),
    ])) {
      const known = all.get(ref);
      if (known && checked === undefined) all.set(ref, { ...known, now: value });
    }
    for (const field of fieldsChangedBy(action, this.#firstSeen)) {
      const known = all.get(field.ref);
      all.set(field.ref, { ...known, ...field, was: known?.was ?? field.was });
    }
    return all;
  }
}

/** A field in a `<form>` is saved with that form. Any other may be saved by anything. */
function relevant(
  fields: ChangedField[],
  cause: Cause | undefined,
  facts?: RequestFacts,
): ChangedField[] {
  const formId = cause?.element?.form?.id;
  return fields.filter(
    (field) =>
      field.was !== field.now &&
      (field.formId === undefined ||
        field.formId === formId ||
        cause?.kind === 'save' ||
        facts?.fields.some(({ path }) => path === field.name)),
  );
}
