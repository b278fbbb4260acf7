import { enterText, type PageElement } from '@chaperone/browser';
import type { Safe } from '@chaperone/core';
import { safe } from '@chaperone/privacy';
import type { Call } from '../call.ts';
import { hunkFor, makeChanges, planChanges } from './changing.ts';
import { openField } from './open-field.ts';

/** Replaces all that an editor holds with authorised text. */
export async function rewriteEditor(call: Call, field: PageElement, written: string): Promise<Safe> {
  const plan = async () => {
    const open = await openField(call, field);
    const all = { start: 0, end: open.document.text.length };
    const hunk = hunkFor(call, open.document, all, written);
    return { open, changes: await planChanges(call, open, [hunk]) };
  };
  let { open, changes } = await plan();
  // Text put over formatted text would take on the format of its first line.
  if (open.document.marks.length > 0) {
    await enterText(field, '');
    ({ open, changes } = await plan());
  }
  call.viewer.readings.knowsWhole(field.ref, open.document.text);
  const outcome = await makeChanges(call, open, changes);
  return safe`Typed into ${await call.nameOf(open.facts)}. ${outcome}`;
}
