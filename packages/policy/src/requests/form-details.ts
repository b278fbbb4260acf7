// What a card can learn from the fields of a form, beyond those that were changed.
import {
  capitalised,
  unaccentedText,
  type Cell,
  type ElementFacts,
  type FieldFacts,
  type TextContext,
} from '@chaperone/core';
import { COPIES, saysItCreates, wordsInCode } from '../wording.ts';
import type { ChangedField } from './changed-field.ts';
import { readRequest } from './read.ts';
import { webAddress } from '../sites.ts';

export const NAMELESS_FIELD = 'A field';
const TITLE_FIELD = /^(?:title|subject|summary|(?:\w+ )?name|titel|titre|titulo|nom|nombre)$/;
/** Empty, or a menu's "- none -". */
const NOTHING_CHOSEN = /^(?:[-–—].*[-–—])?$/;
const MOST_HELD = 6;

interface FormEvidence {
  element?: ElementFacts | undefined;
  changed: ChangedField[];
}

interface HeldValue {
  label: string;
  value: string;
  context?: TextContext;
}

/** A key as a person would write it: `value[domain]` gives "Domain". */
export function keyInWords(key: string): string {
  return capitalised(wordsInCode(key.replace(/^(?:values?|fields?|data)[[.]/, '')));
}

export function labelOf({
  caption,
  label,
  group,
}: Pick<FieldFacts, 'caption' | 'label' | 'group'>): string {
  const words = [caption, label, group].find((each) => /[\p{L}\p{N}]/u.test(each ?? ''));
  if (words && /^\w+(?:\[\w+\])+$/.test(words)) return keyInWords(words);
  return words?.replace(/[\s:*…]+$/, '') ?? NAMELESS_FIELD;
}

/** All that the page map masks a field's value by. With its label alone, a card could show what the map hides. */
export function maskingContextOf({
  label,
  group,
  type,
  autocomplete,
  hints,
}: Pick<FieldFacts, 'label' | 'group' | 'type'> & Partial<FieldFacts>): TextContext {
  return { label, ...(group && { group }), field: { type, autocomplete, hints } };
}

/** A tick's "on" is our word, and no value of the page's. */
export function contextOfChange(field: ChangedField): TextContext {
  const isTick = /checkbox|switch|radio/.test(field.type);
  return isTick ? { label: field.label } : maskingContextOf(field);
}

/** What the unchanged fields beside a button hold, where they are few enough to be one record. */
export function heldByForm({ element, changed }: FormEvidence): HeldValue[] {
  const fields = (element?.form?.fields ?? []).filter(
    ({ type, filters, checked, ref }) =>
      !/password|search/.test(type) &&
      !filters &&
      checked !== false &&
      !changed.some((it) => it.ref === ref),
  );
  const held = fields.flatMap((field) => {
    if (field.type === 'radio') return { label: field.group ?? 'Choice', value: field.label };
    if (field.checked) return { label: labelOf(field), value: 'on' };
    const { value } = field;
    if (NOTHING_CHOSEN.test(value.trim())) return [];
    return { label: labelOf(field), value, context: maskingContextOf(field) };
  });
  return held.length > MOST_HELD ? [] : held;
}

/** The menu that says what to do with the ticked rows may be left as it came. */
export function bulkMenuOf({ element, changed }: FormEvidence): HeldValue[] {
  if (element?.page?.selected === undefined || changed.some(({ type }) => type === 'select'))
    return [];
  const [menu, ...others] = (element.form?.fields ?? []).filter(
    ({ type, filters }) => type === 'select' && !filters,
  );
  return menu && others.length === 0
    ? [{ label: labelOf(menu), value: menu.value, context: maskingContextOf(menu) }]
    : [];
}

const isTitle = ({ label, value, type, filters }: FieldFacts): boolean =>
  /^text(?:area)?$/.test(type) &&
  !filters &&
  /^.{1,200}$/.test(value.trim()) &&
  TITLE_FIELD.test(wordsInCode(label));

/** The record that a field belongs to, for a card that comes when its form has gone. */
export function recordBeside({ form, field }: ElementFacts): Cell | undefined {
  const title = form?.fields.find(isTitle);
  if (!title || title.ref === field?.ref) return undefined;
  return { text: title.value, context: maskingContextOf(title) };
}

/** A form that edits a record mostly has the record's title in one of its fields. */
export function recordInForm({ element, changed }: FormEvidence): Cell | undefined {
  if (!element?.form || (element.form.method === 'none' && !element.isInPopUp)) return undefined;
  const field = element.form.fields.find(isTitle);
  // Where the title changes among other fields, the record is still known by its old one.
  const renaming = changed.find(({ ref }) => ref === field?.ref);
  const text = renaming ? changed.length > 1 && renaming.was : field?.value;
  return field && text ? { text, context: maskingContextOf(field) } : undefined;
}

/** A record's own page has its name as a heading, and first in the title of its tab. */
export function recordInTitle({ element }: FormEvidence): Cell | undefined {
  const { section = '', heading = '', title = '' } = element?.page ?? {};
  // With no main heading, or one that is the app's name, the nearest heading is only the page's title.
  if (title.endsWith(heading)) return undefined;
  const leads = title.startsWith(section) && /^\s[|·:–—-]/.test(title.slice(section.length));
  return section && section !== heading && leads ? { text: section } : undefined;
}

/** Whether a page's address gives an order such as `?action=add-folder` or `/new`. */
export function isAddressOfNew(url = ''): boolean {
  if (!webAddress(url)) return false;
  const { steps, operations } = readRequest({ method: 'GET', url });
  // A step of several words may be a record's title.
  return saysItCreates([...operations, ...steps.slice(-1).filter((step) => !step.includes(' '))]);
}

/** Whether the button, the page's heading or its address says that the form makes something new. */
export function makesNew({ element }: FormEvidence): boolean {
  const { name = '', page, frameUrl } = element ?? {};
  const isWorded = saysItCreates([name, page?.heading ?? '']) || COPIES.test(unaccentedText(name));
  return isWorded || isAddressOfNew(frameUrl);
}

/** The title that a new record is given. */
export function newRecordIn({ element, changed }: FormEvidence): Cell | undefined {
  const isNew = saysItCreates([element?.name ?? '', element?.page?.heading ?? '']);
  const field = changed.find((it) => !it.was && TITLE_FIELD.test(wordsInCode(labelOf(it))));
  const isPart = /^(?:first|last|middle|given|family) /.test(wordsInCode(field?.label ?? ''));
  return isNew && field && !isPart
    ? { text: field.now, context: contextOfChange(field) }
    : undefined;
}
