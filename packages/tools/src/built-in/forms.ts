import type { PageElement } from '@chaperone/browser';
import { ChaperoneError, type Safe } from '@chaperone/core';
import { joinSafe, safe } from '@chaperone/privacy';
import { z } from 'zod';
import type { Call } from '../call.ts';
import { enterAndPick, pickFromDropdown, pickNative } from '../choosing.ts';
import { clickElement } from '../clicking.ts';
import { typeAtCursor } from '../documents/cursor.ts';
import { authoriseEntries, checkStillHeld, enter, patienceFor, reachField } from '../entering.ts';
import { defineTool, Ref, Text } from '../tool.ts';

export const type = defineTool({
  name: 'type',
  description:
    'Replace all of a field, or with no `ref` type at the cursor. Rich text takes markdown. Placeholders, written [KIND_n], become their real values.',
  input: z.object({ ref: Ref.optional(), text: Text }),
  effect: 'changes-page',
  async run(call, { ref, text }) {
    if (!ref) return typeAtCursor(call, text);
    const { field, state } = await reachField(call, await call.element(ref));
    call.summarise(safe`Type into ${await call.nameOf(await field.facts())}`);
    const entries = await authoriseEntries(call, [{ field, text }]);
    const typed: Safe[] = [];
    const act = async (): Promise<void> => {
      for (const entry of entries) typed.push(await enter(call, entry));
    };
    const report = await call.change(act, {
      frame: field.frame,
      patienceMs: patienceFor(state),
      awaitsFollowUp: true,
    });
    if (state.type !== 'contenteditable') for (const entry of entries) await checkStillHeld(entry);
    return joinSafe([...typed, report]);
  },
});

async function isNativeMenu(element: PageElement): Promise<boolean> {
  return (await element.call('optionsOf')) !== undefined;
}

async function reachMenu(call: Call, menu: PageElement): Promise<void> {
  const { editable } = await menu.call('fieldState');
  if (editable === 'disabled' || editable === 'hidden')
    throw new ChaperoneError('failed', `${menu.ref} is ${editable}.`);
  await call.reveal(menu);
}

export const select = defineTool({
  name: 'select',
  description: 'Choose an option of a dropdown or list box by its label.',
  input: z.object({ ref: Ref, option: Text.pipe(z.string().min(1)) }),
  effect: 'changes-page',
  async run(call, { ref, option }) {
    const menu = await call.element(ref);
    if (!(await isNativeMenu(menu))) return pickFromDropdown(call, menu, option);
    await reachMenu(call, menu);
    call.summarise(safe`Choose in ${await call.nameOf(await menu.facts())}`);
    const entries = await authoriseEntries(call, [{ field: menu, text: option }]);
    const chosen: Safe[] = [];
    const act = async (): Promise<void> => {
      for (const { text } of entries)
        chosen.push(await pickNative(call, menu, { written: option, text }));
    };
    const report = await call.change(act, { frame: menu.frame, patienceMs: 0 });
    return joinSafe([...chosen, report]);
  },
});

async function setChecked(call: Call, element: PageElement, checked: boolean): Promise<Safe> {
  const wanted = checked ? 'checked' : 'unchecked';
  const before = (await element.call('fieldState')).checked;
  if (!before)
    throw new ChaperoneError(
      'failed',
      `${element.ref} is not a checkbox, radio button or switch. Click it instead.`,
    );
  if (before === wanted)
    return safe`${await call.nameOf(await element.facts())} was already ${wanted}.`;
  const { generation } = element.frame;
  const { name, report } = await clickElement(call, element, {
    verb: checked ? 'Check' : 'Uncheck',
  });
  if (element.tab.interrupted || element.frame.generation !== generation)
    return joinSafe([safe`Clicked ${name}.`, report]);
  if ((await element.call('fieldState')).checked !== wanted) {
    throw new ChaperoneError(
      'failed',
      `${element.ref} was clicked and is still not ${wanted}.\n${report}`,
    );
  }
  return joinSafe([safe`${name} is now ${wanted}.`, report]);
}

export const check = defineTool({
  name: 'check',
  description: 'Tick a checkbox, radio button or switch, or untick it with `checked` false.',
  input: z.object({ ref: Ref, checked: z.boolean().optional() }),
  effect: 'changes-page',
  async run(call, { ref, checked = true }) {
    return setChecked(call, await call.element(ref), checked);
  },
});

const LIST_ROLES = new Set(['combobox', 'listbox']);

const FieldValue = z.preprocess(
  (value) => (typeof value === 'boolean' ? String(value) : value),
  Text,
);

export const fillForm = defineTool({
  name: 'fill_form',
  description:
    'Fill several fields: text, an option label, or "true" or "false" for a checkbox. Does not submit.',
  input: z.object({ fields: z.array(z.object({ ref: Ref, value: FieldValue })).min(1) }),
  effect: 'changes-page',
  async run(call, { fields }) {
    call.summarise(safe`Fill in ${fields.length} fields`);
    const typed: { field: PageElement; text: string; isMenu: boolean }[] = [];
    const dropdowns: { element: PageElement; option: string }[] = [];
    const toggled: { element: PageElement; checked: boolean }[] = [];
    for (const { ref, value } of fields) {
      const element = await call.element(ref);
      if ((await element.call('fieldState')).checked) {
        if (!/^(true|false)$/i.test(value))
          throw new ChaperoneError('bad-input', `${ref} takes "true" or "false".`);
        toggled.push({ element, checked: value.toLowerCase() === 'true' });
      } else {
        const id = await element.call('fieldWithin');
        if (!id && LIST_ROLES.has((await element.facts()).role)) {
          dropdowns.push({ element, option: value });
          continue;
        }
        typed.push({
          field: id ? element.sibling(id) : element,
          text: value,
          isMenu: await isNativeMenu(element),
        });
      }
    }
    const entries = typed.length > 0 ? await authoriseEntries(call, typed) : [];
    const done: Safe[] = [];
    const comboBoxes = entries.filter(
      ({ facts }, index) =>
        facts.role === 'combobox' && !typed[index]?.isMenu && !facts.form?.isSearch,
    );
    const act = async (): Promise<void> => {
      for (const [index, entry] of entries.entries()) {
        if (comboBoxes.includes(entry)) continue;
        const { isMenu, text: written = '' } = typed[index] ?? {};
        await (isMenu ? reachMenu(call, entry.field) : reachField(call, entry.field));
        done.push(
          await (isMenu
            ? pickNative(call, entry.field, { written, text: entry.text })
            : enter(call, entry)),
        );
      }
    };
    try {
      if (entries.length > 0)
        done.push(await call.change(act, { patienceMs: 0, ignoresContent: true }));
      for (const entry of comboBoxes) done.push(await enterAndPick(call, entry));
      for (const { element, option } of dropdowns)
        done.push(await pickFromDropdown(call, element, option));
      for (const { element, checked } of toggled)
        done.push(await setChecked(call, element, checked));
    } catch (error) {
      if (!(error instanceof ChaperoneError) || done.length === 0) throw error;
      throw new ChaperoneError(
        error.fault,
        `${error.message}\nThe rest was not filled. Before that:\n${joinSafe(done)}`,
      );
    }
    call.summarise(safe`Fill in ${fields.length} fields`);
    return joinSafe(done);
  },
});
