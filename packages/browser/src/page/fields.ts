import type { TextContext } from '@chaperone/core';
import { fieldName, inputCaption } from './names.ts';
import { surroundingsOf } from './reading/surroundings.ts';
import { isEditingHost } from './roles.ts';
import { attribute } from './tree.ts';

export type NativeField = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const everPassword = new WeakSet<Node>();

// An eye button turns a password field into a text field. It still holds a password.
const typeChanges = new MutationObserver((records) => {
  for (const { oldValue, target } of records) {
    if (oldValue?.toLowerCase() === 'password') everPassword.add(target);
  }
});

export function watchPasswordFields(root: Document | ShadowRoot): void {
  typeChanges.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}

export function isNativeField(element: Element): element is NativeField {
  return (
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  );
}

/** Whether an element takes a value, as opposed to being pressed. */
export function isField(element: Element): boolean {
  return isNativeField(element) ? inputCaption(element) === undefined : isEditingHost(element);
}

export function drawsBullets(style: CSSStyleDeclaration): boolean {
  return !['', 'none'].includes(style.getPropertyValue('-webkit-text-security'));
}

export function fieldType(element: Element): string {
  if (element.matches('input[type="password" i]')) everPassword.add(element);
  if (everPassword.has(element) || drawsBullets(getComputedStyle(element))) return 'password';
  if (element instanceof HTMLInputElement) return element.type;
  return isNativeField(element) ? element.localName : 'contenteditable';
}

export function fieldHints(element: Element): string {
  const hints = ['name', 'id', 'placeholder'].map((name) => attribute(element, name));
  return hints.filter(Boolean).join(' ');
}

const takesOneCharacter = (box: Element): boolean =>
  box instanceof HTMLInputElement &&
  /^(text|tel|number|password)$/.test(box.type) &&
  (box.maxLength === 1 || (box.value.length <= 1 && box.offsetWidth <= 1.5 * box.offsetHeight));

/** One of a row of small boxes, each for a character of a code. */
function isCodeBox(element: Element): boolean {
  if (!takesOneCharacter(element)) return false;
  for (let row = element.parentElement, up = 0; row && up < 4; row = row.parentElement, up++) {
    const boxes = [...row.querySelectorAll('input:not([type="hidden"])')];
    if (boxes.length < 4) continue;
    // A grid of marks or quantities has many more.
    if (boxes.length > 16) return false;
    const { top } = element.getBoundingClientRect();
    const beside = boxes.filter(
      (box) => takesOneCharacter(box) && Math.abs(box.getBoundingClientRect().top - top) < 4,
    );
    return beside.length >= 4 && beside.length <= 8;
  }
  return false;
}

export function fieldContext(element: Element): TextContext {
  return {
    label: fieldName(element),
    ...surroundingsOf(element, isNativeField(element) ? fieldValue(element) : ''),
    field: {
      type: fieldType(element),
      autocomplete: isCodeBox(element) ? 'one-time-code' : attribute(element, 'autocomplete'),
      hints: fieldHints(element),
    },
  };
}

export function fieldValue(element: Element): string {
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => option.label).join(', ');
  }
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file')
      return [...(element.files ?? [])].map(({ name }) => name).join(', ');
    return ['checkbox', 'radio'].includes(element.type) ? '' : element.value;
  }
  if (element instanceof HTMLTextAreaElement) return element.value;
  return element instanceof HTMLElement ? element.innerText : '';
}
