// A form can have two lists side by side, and store whatever has been moved into one of them.
import type { FieldFacts, FormFacts } from '@chaperone/core';
import type { ChangedField } from './changed-field.ts';

/** The entries of each list of a form, by its ref. */
export type Lists = ReadonlyMap<string, string[]>;

/**
 * One for each list of the form. It is changed only if an entry has gone between it and another.
 * Neither order nor labels say which of two is stored, so both are told, unless only one can be sent.
 */
export function listsChangedIn(form: FormFacts, before: Lists): ChangedField[] {
  const lists = form.fields.filter(({ ref }) => before.has(ref));
  const takenFrom = (taker: FieldFacts, giver: FieldFacts): string[] => {
    const [given, kept] = [new Set(before.get(giver.ref)), new Set(giver.entries)];
    const own = new Set(before.get(taker.ref));
    return (taker.entries ?? []).filter((it) => !own.has(it) && given.has(it) && !kept.has(it));
  };
  return lists.map((list) => {
    const { ref, label, caption, name = '', entries = [] } = list;
    const partner = lists.find(
      (other) => takenFrom(list, other).length + takenFrom(other, list).length > 0,
    );
    const mayBeStored = partner && (name || !partner.name);
    const was = before.get(ref)?.join(', ') ?? '';
    const now = mayBeStored ? entries.join(', ') : was;
    const taken = partner && takenFrom(list, partner);
    const described = { ref: `${ref} entries`, label, caption, name, type: 'select' };
    return { ...described, was, now, taken, formId: form.id };
  });
}
