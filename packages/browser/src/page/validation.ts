// Chrome's validation bubble quotes what a field holds, is drawn into screenshots, and is in no DOM.
import { isNativeField } from './fields.ts';
import { focusedElement } from './tree.ts';

const bubbled = new WeakSet<EventTarget>();
const stopped = new Set<Element>();
let suppressed = false;

const PROBLEMS: [keyof ValidityState, string][] = [
  ['valueMissing', 'needs a value'],
  ['typeMismatch', 'wrong format'],
  ['patternMismatch', 'wrong format'],
  ['tooShort', 'too short'],
  ['rangeUnderflow', 'too low'],
  ['rangeOverflow', 'too high'],
];

function onInvalid(event: Event): void {
  if (event.target instanceof Element) stopped.add(event.target);
  if (suppressed) event.preventDefault();
  else if (event.target) bubbled.add(event.target);
}

export function watchValidation(root: Document | ShadowRoot): void {
  root.addEventListener('invalid', onInvalid, true);
}

/** During our own actions no bubble is shown. The page map says what is wrong instead. */
export function suppressBubbles(value: boolean): void {
  suppressed = value;
}

export function mayShowBubble(field: Element): boolean {
  if (field !== focusedElement() || !field.matches(':invalid')) bubbled.delete(field);
  return bubbled.has(field);
}

/** In fixed words, because the browser's own message repeats the value. */
export function validationProblem(element: Element): string | undefined {
  if (!isNativeField(element) || !element.matches(':user-invalid')) return undefined;
  return PROBLEMS.find(([flag]) => element.validity[flag])?.[1];
}

/** The fields that have failed validation since the last call. */
export function takeStoppedFields(): Element[] {
  const fields = [...stopped];
  stopped.clear();
  return fields;
}
