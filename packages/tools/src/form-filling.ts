// Several fields in the order given, since one may bring up or fill the next.
import type { PageElement } from '@chaperone/browser';
import { ChaperoneError, type Safe } from '@chaperone/core';
import { joinSafe, safe } from '@chaperone/privacy';
import type { Call } from './call.ts';
import { setChecked } from './checking.ts';
import { isNativeMenu, pickNative, readyMenu } from './choosing.ts';
import { enterAndPick, pickFromDropdown } from './dropdowns.ts';
import { authoriseEntries, checkStillHeld, enter, reachField, type Entry } from './entering.ts';
import { asDrawnNow } from './redrawn.ts';

interface FormField {
  kind: 'text' | 'combo box' | 'menu' | 'dropdown' | 'toggle';
  element: PageElement;
  value: string;
}

const LIST_ROLES = new Set(['combobox', 'listbox']);
const TAKES_AN_ENTRY = new Set(['text', 'combo box', 'menu']);

async function kindOf(element: PageElement, isField: boolean): Promise<FormField['kind']> {
  const { checked, editable, suggests } = await element.call('fieldState');
  if (checked) return 'toggle';
  if (await isNativeMenu(element)) return 'menu';
  const { role, form } = await element.facts();
  const isList =
    LIST_ROLES.has(role) || (!isField && (suggests || (await element.call('hasClosedMenu'))));
  if (isList && (!isField || editable === 'readonly')) return 'dropdown';
  return role === 'combobox' && !form?.isSearch ? 'combo box' : 'text';
}

async function formFieldOf(call: Call, ref: string, value: string): Promise<FormField> {
  const given = await call.element(ref);
  const id = (await given.call('fieldState')).checked ? undefined : await given.call('fieldWithin');
  const element = id ? given.sibling(id) : given;
  const kind = await kindOf(element, id !== undefined);
  if (kind === 'toggle' && !/^(true|false)$/i.test(value))
    throw new ChaperoneError('bad-input', `${ref} takes "true" or "false".`);
  return { kind, element, value };
}

export async function fillFields(
  call: Call,
  wanted: { ref: string; value: string }[],
): Promise<Safe> {
  const fields: FormField[] = [];
  for (const { ref, value } of wanted) fields.push(await formFieldOf(call, ref, value));
  const authorise = (some: FormField[]): Promise<Entry[]> =>
    authoriseEntries(
      call,
      some.map(({ element, value }) => ({ field: element, text: value })),
    );
  const typed = fields.filter(({ kind }) => TAKES_AN_ENTRY.has(kind));
  const entries = typed.length > 0 ? await authorise(typed) : [];
  const done: Safe[] = [];
  const entered: Entry[] = [];

  async function fill(field: FormField): Promise<Safe> {
    const { kind, value } = field;
    const element =
      kind === 'menu'
        ? await readyMenu(call, field.element, value)
        : ((await asDrawnNow(call, field.element)) ?? field.element);
    if (kind === 'toggle') return setChecked(call, element, value.toLowerCase() === 'true');
    if (kind === 'dropdown') return pickFromDropdown(call, element, value);
    // What was authorised for one element does not pass to the one that replaced it.
    const [entry] = (
      element.id === field.element.id
        ? [entries[typed.indexOf(field)]]
        : await authorise([{ ...field, element }])
    ) as [Entry];
    if (kind === 'combo box') return enterAndPick(call, entry);
    if (kind === 'text') await reachField(call, element);
    const act = async (): Promise<void> => {
      done.push(
        await (kind === 'menu'
          ? pickNative(call, element, { written: value, text: entry.text })
          : enter(call, entry, { leaves: true })),
      );
    };
    entered.push(entry);
    return call.change(act, { frame: element.frame, patienceMs: 0, ignoresContent: true });
  }

  try {
    for (const field of fields) done.push(await fill(field));
    for (const entry of entered) if (entry.wasLeft) await checkStillHeld(entry);
  } catch (error) {
    if (!(error instanceof ChaperoneError) || done.length === 0) throw error;
    throw new ChaperoneError(
      error.fault,
      `${error.message}\nThe rest was not filled. Before that:\n${joinSafe(done)}`,
    );
  }
  // A batch's report keeps only a step's first line.
  return joinSafe([fields.length > 1 && safe`Filled in ${fields.length} fields.`, ...done]);
}
