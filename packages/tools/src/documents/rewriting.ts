import {
  enterText,
  parseChord,
  pressChord,
  readDocument,
  type PageElement,
} from '@chaperone/browser';
import type { FieldDocument, Safe } from '@chaperone/core';
import { safe } from '@chaperone/privacy';
import type { Call } from '../call.ts';
import { hunkFor, makeChanges, planChanges, type PlannedChange } from './changing.ts';
import { openField, type OpenField } from './open-field.ts';

const isStillFormatted = ({ marks }: FieldDocument): boolean => marks.length > 0;

/** Text put over formatted text would take on the format of its first line. */
async function clear(field: PageElement): Promise<void> {
  await enterText(field, '');
  if (!isStillFormatted(await readDocument(field))) return;
  // In an empty heading or list item, this takes the format away.
  await pressChord(field.tab, parseChord('Backspace'));
  if (!isStillFormatted(await readDocument(field))) return;
  // An editor that always keeps the first line's format is given a plain first line to keep.
  await field.call('paste', { breaks: 0, text: '.\n.', html: '<p>.</p><p>.</p>' });
  await enterText(field, '');
}

/** Replaces all that an editor holds with authorised text. */
export async function rewriteEditor(
  call: Call,
  field: PageElement,
  written: string,
): Promise<Safe> {
  const plan = async (): Promise<{ open: OpenField; changes: PlannedChange[] }> => {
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
  const outcome = await makeChanges(call, open, changes);
  return safe`Typed into ${await call.nameOf(open.facts)}. ${outcome}`;
}
