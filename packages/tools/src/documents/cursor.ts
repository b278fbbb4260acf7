import {
  bodyFacts,
  editableField,
  focusedFacts,
  settledDocument,
  typeKeys,
  type Tab,
} from '@chaperone/browser';
import { ChaperoneError, type ElementFacts, type Safe } from '@chaperone/core';
import { joinSafe, safe } from '@chaperone/privacy';
import type { Call } from '../call.ts';
import { authoriseEntries, patienceFor } from '../entering.ts';
import { holdWhile } from './atoms.ts';
import { hunkFor, makeChanges, planChanges } from './changing.ts';
import { holdsText, noteChange, openField, type OpenField } from './open-field.ts';
import { confirmReplacing } from './unread.ts';

/** On any other control a space would press it, or a letter would choose in it. */
const TAKES_KEYS = ['clickable', 'canvas', 'textbox', 'gridcell'];
const SMALLEST_FIELD = 4;
const LONGEST_BY_KEYS = 2000;

async function focusForTyping(tab: Tab): Promise<ElementFacts | undefined> {
  const focused = await focusedFacts(tab);
  if (!focused || holdsText(focused.field) || TAKES_KEYS.includes(focused.role)) return focused;
  throw new ChaperoneError(
    'failed',
    `The focus is on ${focused.ref}, which takes no text. Click where the text goes first, or give a ref.`,
  );
}

/** For an app that draws its own text, and listens for keys on a canvas or in a hidden input. */
async function typeAsKeys(call: Call, target: ElementFacts, written: string): Promise<Safe> {
  const field = await call.element(target.ref);
  const { tab } = field;
  const [entry] = await authoriseEntries(call, [{ field, text: written }], { replacesAll: false });
  const { text, values } = call.masker.resolve(written);
  if (/[\r\n\t]/.test(text) || text.length > LONGEST_BY_KEYS) {
    throw new ChaperoneError(
      'bad-input',
      `Outside a text field, type one line of up to ${LONGEST_BY_KEYS} characters at a time, and press Enter or Tab between.`,
    );
  }
  const act = async (): Promise<void> => {
    // A key can move the focus, to a button for one.
    for (const word of text.split(/(?= )/)) {
      if (tab.interrupted) return;
      const focused = await focusForTyping(tab);
      if (focused && focused.frameUrl !== target.frameUrl)
        throw new ChaperoneError('failed', 'The focus moved to another frame, so typing stopped.');
      await typeKeys(tab, word, call.signal).finally(async () => {
        // A field that the keys open may get only a part of a value.
        const reached = values.length > 0 && !tab.interrupted ? await focusedFacts(tab) : undefined;
        if (reached?.field) holdWhile(call, reached.ref, values);
      });
    }
  };
  const report = await call.change(act, { frame: field.frame });
  return joinSafe([
    safe`Sent ${entry?.shown ?? ''} as keys. No field holds it to read back, so look at the result.`,
    report,
  ]);
}

async function typeInField(call: Call, open: OpenField, written: string): Promise<Safe> {
  const { field, document } = open;
  const { state } = await editableField(field);
  // Such a field drops any other key without a word, so 12,50 would become 1250.
  if (state.type === 'number' && !/^-?\d*\.?\d*$/.test(call.masker.resolve(written).text))
    throw new ChaperoneError(
      'bad-input',
      `${field.ref} takes only digits and a point at the cursor. Give its ref to type a whole amount.`,
    );
  const { length } = document.text;
  const span = document.selection ?? { start: length, end: length };
  const changes = await planChanges(call, open, [hunkFor(call, document, span, written)]);
  await confirmReplacing(call, field, span);
  const [entry] = await authoriseEntries(call, [{ field, text: written }], { replacesAll: false });
  let outcome = safe``;
  const act = async (): Promise<void> => {
    // Key by key where that is safe, as suggestion lists and terminals expect.
    const isBare = open.view.atoms.length === 0 && entry?.values.length === 0;
    if (document.kind !== 'line' || !isBare) {
      outcome = await makeChanges(call, open, changes);
      return;
    }
    await typeKeys(field.tab, changes[0]?.text ?? '', call.signal);
    const after = await settledDocument(field);
    if (after) outcome = safe`It now reads: ${(await noteChange(call, open, after)).shown()}`;
  };
  const options = { frame: field.frame, patienceMs: patienceFor(state), awaitsFollowUp: true };
  const report = await call.change(act, options);
  return joinSafe([
    safe`Typed at the cursor in ${await call.nameOf(open.facts)}. ${outcome}`,
    report,
  ]);
}

export async function typeAtCursor(call: Call, written: string): Promise<Safe> {
  const tab = await call.tab();
  call.summarise(safe`Type at the cursor`);
  const focused = (await focusForTyping(tab)) ?? (await bodyFacts(tab));
  if (!holdsText(focused.field)) return typeAsKeys(call, focused, written);
  const field = await call.element(focused.ref);
  const open = await openField(call, field);
  const { width, height } = focused.bounds;
  const isHidden = Math.min(width, height) < SMALLEST_FIELD || (await field.call('isSeeThrough'));
  const onlyCatchesKeys = isHidden && open.view.atoms.length === 0;
  return onlyCatchesKeys ? typeAsKeys(call, focused, written) : typeInField(call, open, written);
}
