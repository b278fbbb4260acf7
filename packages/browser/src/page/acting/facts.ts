import type { ElementFacts, FieldFacts, FormFacts } from '@chaperone/core';
import { nameOf } from '../element-name.ts';
import { fieldHints, fieldType, fieldValue, isField, isNativeField } from '../fields.ts';
import { idOf } from '../ids.ts';
import { fieldName, givenName, inputCaption, labelsOf, textOf } from '../names.ts';
import { isDialog } from '../reading/dialogs.ts';
import { boundsOf } from '../rects.ts';
import { groupLabelOf } from '../reading/surroundings.ts';
import { checkedState, declaredRole } from '../roles.ts';
import { attribute, closest, descendantsOf, isRendered, parentOf } from '../tree.ts';
import { POP_UP } from './item-facts.ts';
import { headingBefore, pageFactsOf } from './page-facts.ts';
import { isFilter, viewControlOf } from './view-controls.ts';

const MOST_FIELDS = 200;
const MOST_ENTRIES = 2000;
const DEEPEST_IN_GROUP = 6;
const LONGEST_INTRODUCTION = 300;
const LONGEST_CAPTION = 40;
const HEADING_SCALE = 1.3;
const FIELDS = 'input:not([type="hidden"]),select,textarea,[contenteditable]';

/** What a click on this node really presses: the button round an icon, a label's field. */
export function activatedBy(hit: Element): Element | undefined {
  const found = closest(
    hit,
    (element) =>
      declaredRole(element) !== undefined ||
      (element instanceof HTMLLabelElement && !!element.control),
  );
  return found instanceof HTMLLabelElement ? (found.control ?? found) : found;
}

function ownForm(element: Element): HTMLFormElement | undefined {
  if ('form' in element && element.form instanceof HTMLFormElement) return element.form;
  const form = closest(element, (each) => each instanceof HTMLFormElement);
  return form instanceof HTMLFormElement ? form : undefined;
}

function isSubmitter(element: Element): boolean {
  const pressed = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return pressed && ['submit', 'image'].includes(element.type) && element.form !== null;
}

function checkedOf(element: Element): boolean | undefined {
  if (element instanceof HTMLInputElement && ['checkbox', 'radio'].includes(element.type))
    return element.checked;
  if (element.hasAttribute('aria-checked')) return element.ariaChecked === 'true';
  const drawn = isField(element) ? undefined : checkedState(element);
  return drawn && drawn === 'checked';
}

/** What a field came with, if it no longer holds that. */
function initialOf(field: Element): string | boolean | undefined {
  if (field instanceof HTMLSelectElement) {
    const given = [...field.options].filter((option) => option.defaultSelected);
    const chosen = given.length > 0 || field.multiple ? given : [...field.options].slice(0, 1);
    const labels = chosen.map((option) => option.label).join(', ');
    return labels === fieldValue(field) ? undefined : labels;
  }
  if (field instanceof HTMLInputElement && checkedOf(field) !== undefined)
    return field.checked === field.defaultChecked ? undefined : field.defaultChecked;
  const takesText = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  return takesText && field.value !== field.defaultValue ? field.defaultValue : undefined;
}

/** A label that its page has not tied to the field. */
function looseLabelOf(field: Element): string | undefined {
  let at: Element | null = field;
  for (let level = 0; at && level < DEEPEST_IN_GROUP; level++, at = at.parentElement) {
    const before = at.previousElementSibling;
    if (!before) continue;
    const isLabel =
      before instanceof HTMLLabelElement ? !before.control : before.matches('[class*="label" i]');
    return isLabel && !before.querySelector(FIELDS) ? textOf(before) : undefined;
  }
  return undefined;
}

/** A label may go on, in a line of its own, to explain how the field is used. */
function firstLineOf(field: Element, label: string): string | undefined {
  const [holder] = [...(field.ariaLabelledByElements ?? []), ...labelsOf(field)];
  const [line = ''] = holder instanceof HTMLElement ? holder.innerText.trim().split('\n') : [];
  return line && line.length < label.length && label.startsWith(line.trim())
    ? line.trim()
    : undefined;
}

/** One line of text, written as large as a heading. */
function looksLikeTitle(field: Element): boolean {
  const sizeOf = (each: Element): number => parseFloat(getComputedStyle(each).fontSize);
  return fieldType(field) === 'text' && sizeOf(field) >= HEADING_SCALE * sizeOf(document.body);
}

/** A field with no label of its own is known by the words before it: in a table, the first of its line. */
function captionOf(field: Element, label: string): string | undefined {
  if (!label && looksLikeTitle(field)) return 'Title';
  const isMarkups = [attribute(field, 'name'), attribute(field, 'id')].includes(label);
  const loose = (isMarkups || label === attribute(field, 'placeholder')) && looseLabelOf(field);
  if (loose && loose.length <= LONGEST_CAPTION) return loose;
  if (!isMarkups) return label.length > LONGEST_CAPTION ? firstLineOf(field, label) : undefined;
  const before = [...(field.closest('tr')?.cells ?? [])].filter(
    (cell) =>
      !cell.contains(field) &&
      cell.compareDocumentPosition(field) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const words = before.filter((cell) => !cell.querySelector(FIELDS)).map((cell) => textOf(cell));
  return words.find((text) => /\p{L}/u.test(text) && text.length <= LONGEST_CAPTION);
}

function entriesOf(field: Element): string[] | undefined {
  const isList = field instanceof HTMLSelectElement && field.multiple;
  return isList ? [...field.options].slice(0, MOST_ENTRIES).map(({ label }) => label) : undefined;
}

function describeField(element: Element): FieldFacts {
  const label = fieldName(element);
  return {
    ref: idOf(element),
    type: fieldType(element),
    label,
    caption: captionOf(element, label),
    autocomplete: attribute(element, 'autocomplete'),
    group: groupLabelOf(element) || undefined,
    hints: fieldHints(element),
    value: fieldValue(element),
    name: attribute(element, 'name'),
    checked: checkedOf(element),
    initial: initialOf(element),
    entries: entriesOf(element),
    filters: isFilter(element),
  };
}

/** A field on another tab or step of its form is out of sight, and is sent all the same. */
function wasFilledIn(field: Element): boolean {
  const takesText = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  return takesText && fieldValue(field) !== '' && field.value !== field.defaultValue;
}

/** `FormData` would do this, but it tells the page. */
function encoded(controls: Element[], submitter: Element | undefined): string {
  const pairs = controls.flatMap((control) => {
    const name = attribute(control, 'name');
    if (!name || control.matches(':disabled')) return [];
    if (control === submitter) return [[name, attribute(control, 'value')]];
    if (!isNativeField(control) || !isField(control)) return [];
    if (checkedOf(control) === false || fieldType(control) === 'password') return [];
    const chosen = control instanceof HTMLSelectElement ? [...control.selectedOptions] : [control];
    return chosen.map(({ value }) => [name, value]);
  });
  return new URLSearchParams(pairs).toString();
}

function describeForm(element: Element): FormFacts | undefined {
  const form = ownForm(element);
  const outer = parentOf(element);
  const hasButtonAndField = (each: Element): boolean =>
    each.querySelector(FIELDS) !== null &&
    (!isField(element) ||
      each.querySelector('button,[role="button"],[type="submit"],[type="button"]') !== null);
  const container = form ?? (outer && closest(outer, hasButtonAndField));
  if (!container) return undefined;
  // A field named "elements" or "action" hides the form's own property, so none is read directly.
  const owned = form
    ? (Reflect.get(HTMLFormElement.prototype, 'elements', form) as Iterable<Element>)
    : [];
  const members = [...new Set([...descendantsOf(container), ...owned])];
  const defaultButton =
    members.find(isSubmitter) ??
    members.find((member) => declaredRole(member) === 'button' && isRendered(member));
  const submitter = isSubmitter(element) ? element : defaultButton;
  const setting = (name: string): string =>
    (submitter && attribute(submitter, `form${name}`)) || attribute(container, name);
  const stated = setting('method').toLowerCase();
  const method = stated === 'post' || stated === 'dialog' ? stated : 'get';
  return {
    id: idOf(container),
    method: form ? method : 'none',
    action: URL.parse(setting('action') || location.href, document.baseURI)?.href ?? location.href,
    isSearch:
      element.closest('search,[role="search"]') !== null ||
      element.matches('[type="search"],[role="searchbox"]'),
    fields: members
      .filter((member) => isField(member) && (isRendered(member) || (form && wasFilledIn(member))))
      .slice(0, MOST_FIELDS)
      .map(describeField),
    defaultButton: defaultButton ? nameOf(defaultButton) : '',
    sends: form && !isField(element) ? encoded([...owned], submitter) : undefined,
  };
}

function dialogOrHeadingOf(element: Element): string {
  const dialog = closest(element, isDialog);
  if (dialog) return `${givenName(dialog)} ${textOf(dialog)}`.trim().slice(0, 500);
  return headingBefore(element, document);
}

/** A list of names to tick says what the ticks are for only once, above its first box. */
function introductionOf(toggle: Element): string | undefined {
  const holdsField = (each: Element): boolean =>
    each.matches(FIELDS) || each.querySelector(FIELDS) !== null;
  let group = toggle.parentElement?.parentElement;
  for (let depth = 1; group && depth < DEEPEST_IN_GROUP; depth++, group = group.parentElement) {
    let text = '';
    for (let at = group.firstElementChild; at && !holdsField(at); at = at.nextElementSibling) {
      if (at.contains(toggle) || text.length > LONGEST_INTRODUCTION) break;
      if (isRendered(at)) text += ` ${textOf(at)}`;
    }
    if (text.trim()) return text.trim().slice(0, LONGEST_INTRODUCTION);
  }
  return undefined;
}

function entriesBeside(element: Element): string[] {
  const entries = [...(element.parentElement?.children ?? [])].slice(0, MOST_FIELDS);
  return entries
    .filter((each) => each.textContent.length < LONGEST_INTRODUCTION)
    .map((each) => textOf(each));
}

export function describe(element: Element): ElementFacts {
  const isInPopUp =
    closest(element, (each) => isDialog(each) || each.matches(POP_UP)) !== undefined;
  const checked = checkedOf(element);
  const link = closest(element, (each) => each.matches('a[href],area[href]'));
  const href = link && URL.parse(attribute(link, 'href'), document.baseURI)?.href;
  const hints = ['id', 'name', 'class', 'data-testid', 'data-action'].map((hint) =>
    attribute(element, hint),
  );
  return {
    ref: idOf(element),
    role: declaredRole(element) ?? (checked === undefined ? 'clickable' : 'switch'),
    name: nameOf(element),
    text: inputCaption(element) ?? (isField(element) ? '' : textOf(element)),
    tag: element.localName,
    hints: hints.filter(Boolean).join(' '),
    href,
    downloads: link?.hasAttribute('download') ?? false,
    submits: isSubmitter(element),
    field: isField(element) ? describeField(element) : undefined,
    form: describeForm(element),
    surroundings: dialogOrHeadingOf(element),
    expands: element.matches(
      '[aria-haspopup]:not([aria-haspopup="false"]),[aria-expanded],summary,[popovertarget]',
    ),
    view: viewControlOf(element, isSubmitter(element)),
    isInPopUp,
    entriesBeside: isInPopUp ? entriesBeside(element) : undefined,
    checked,
    pressed: /^(?:true|false)$/.test(element.ariaPressed ?? '')
      ? element.ariaPressed === 'true'
      : undefined,
    introduction: checked === undefined ? undefined : introductionOf(element),
    page: pageFactsOf(element),
    frameUrl: location.href,
    frameOrigin: self.origin,
    bounds: boundsOf(element),
  };
}
