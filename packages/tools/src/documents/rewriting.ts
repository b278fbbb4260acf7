import {
  enterText,
  parseChord,
  pressChord,
  readDocument,
  type PageElement,
  type Replacement,
} from '@chaperone/browser';
import type { FieldDocument, Safe } from '@chaperone/core';
import { safe } from '@chaperone/privacy';
import type { Call } from '../call.ts';
import { hunkFor, makeChanges, planChanges } from './changing.ts';
import { openField, type OpenField } from './open-field.ts';

const isStillFormatted = ({ marks }: FieldDocument): boolean => marks.length > 0;

/** Text put over formatted text would take on the format of its first line. */
async function clear(field: PageElement): Promise<void> {
  await enterText(field, '');
  // In an empty heading or list item, this takes the format away.
  if (isStillFormatted(await readDocument(field)))
    await pressChord(field.tab, parseChord('Backspace'));
}

/** Replaces all that an editor holds with authorised text. */
export async function rewriteEditor(
  call: Call,
  field: PageElement,
  written: string,
): Promise<Safe> {
  const plan = async (): Promise<{ open: OpenField; changes: Replacement[] }> => {
    const open = await openField(call, field);
    const all = { start: 0, end: open.document.text.length };
    const text = open.document.kind === 'rich' ? written.replace(/^\n+/, '') : written;
    const hunk = hunkFor(call, open.document, all, text);
    return { open, changes: await planChanges(call, open, [hunk]) };
  };
  // Planned before anything is cleared, so that text which is refused costs nothing.
  let { open, changes } = await plan();
  if (isStillFormatted(open.document)) {
    await clear(field);
    ({ open, changes } = await plan());
  }
  call.viewer.readings.knowsWhole(field.ref, open.document.text);
  let outcome = await makeChanges(call, open, changes);
  // An editor that kept the old first line's format leaves that line behind, empty.
  if (isStillFormatted(open.document) && !written.endsWith('\n')) {
    const now = await openField(call, field);
    const end = now.document.text.length;
    if (now.document.text.endsWith('\n'))
      outcome = await makeChanges(call, now, [{ start: end - 1, end, text: '' }]);
  }
  return safe`Typed into ${await call.nameOf(open.facts)}. ${outcome}`;
}
