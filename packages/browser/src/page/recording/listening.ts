import { activatedBy, describe } from '../acting/facts.ts';
import { fieldType, fieldValue, isField } from '../fields.ts';
import { checkedState, declaredRole } from '../roles.ts';
import { targetFor } from '../targets/naming.ts';
import type { Target } from '../targets/target.ts';
import { closest, elementAt, focusedElement, listensForClicks, parentOf } from '../tree.ts';
import { REPORT_BINDING, type RecordedStep } from './recorded-step.ts';

let listening: AbortController | undefined;
/** Named before the page reacts, which may rename or remove it. */
let pressed: { element: Element; target: Target } | undefined;
let edited: { element: Element; target: Target; field: RecordedStep['field'] } | undefined;
let enterWasPressed = false;

function report(step: Omit<RecordedStep, 'url'>): void {
  const send = Reflect.get(globalThis, REPORT_BINDING) as ((payload: string) => void) | undefined;
  send?.(JSON.stringify({ ...step, url: location.href }));
}

function sourceOf(event: Event): Element | undefined {
  const [source] = event.composedPath();
  return source instanceof Element ? source : undefined;
}

/** A control, or the outermost part of something that only looks like one. Nothing for plain text. */
function pressable(hit: Element): Element | undefined {
  const points = (element: Element | undefined): boolean =>
    element !== undefined && getComputedStyle(element).cursor === 'pointer';
  const reacts = (each: Element): boolean =>
    each.hasAttribute('onclick') ||
    listensForClicks(each) ||
    (points(each) && !points(parentOf(each)));
  const found = activatedBy(hit) ?? closest(hit, reacts);
  if (!found || found === document.body || found === document.documentElement) return undefined;
  // A listener on a whole list is for the item under the pointer.
  return declaredRole(found) || found.childElementCount < 2 || points(found) ? found : hit;
}

function onPointerDown({ clientX, clientY }: PointerEvent): void {
  const hit = elementAt(clientX, clientY);
  const element = hit && pressable(hit);
  pressed = element && { element, target: targetFor(element) };
  enterWasPressed = false;
}

function onClick(event: MouseEvent): void {
  // Enter in a field makes the browser click the form's button, and a label clicks its field.
  const focus = event.detail === 0 && !enterWasPressed ? focusedElement() : undefined;
  const clicked = pressed ?? (focus && { element: focus, target: targetFor(focus) });
  pressed = undefined;
  if (!clicked) return;
  const { element, target } = clicked;
  const opensPicker = element.matches('input[readonly]');
  if (!isField(element) || opensPicker) report({ tool: 'click', input: { target } });
}

function fieldOf(element: Element): RecordedStep['field'] {
  const { field, form } = describe(element);
  if (!field) return undefined;
  const passwords = (form?.fields ?? [field]).filter(({ type }) => type === 'password');
  const signsIn = passwords.length === 1 && passwords[0]?.autocomplete !== 'new-password';
  const { label, type, autocomplete, hints } = field;
  return { label, type, autocomplete, hints, signsIn };
}

function onInput(event: Event): void {
  const source = sourceOf(event);
  const element = source && isField(source) ? source : focusedElement();
  if (!element || !isField(element)) return;
  if (edited?.element !== element)
    edited = { element, target: targetFor(element), field: fieldOf(element) };
  const { target, field } = edited;
  const type = fieldType(element);
  const checked = checkedState(element);
  if (checked)
    report({
      tool: 'check',
      input: checked === 'checked' ? { target } : { target, checked: false },
    });
  else if (type === 'file') report({ tool: 'upload', input: { target } });
  else if (type === 'select')
    report({ tool: 'select', input: { target, option: fieldValue(element) }, field });
  else
    report({
      tool: 'type',
      input: { target, text: type === 'password' ? '' : fieldValue(element) },
      field,
    });
}

function onKeyDown({ key, isComposing, ctrlKey, metaKey }: KeyboardEvent): void {
  const focus = focusedElement();
  const inLine = focus instanceof HTMLInputElement && isField(focus);
  const withCommand = ctrlKey || metaKey;
  enterWasPressed = key === 'Enter' && !isComposing && (inLine || withCommand);
  pressed = undefined;
  if (enterWasPressed)
    report({
      tool: 'press',
      input: { key: withCommand ? `${metaKey ? 'Meta' : 'Control'}+Enter` : key },
    });
  else if (key === 'Escape') report({ tool: 'press', input: { key } });
}

/** Reports what the person does in this document. Events that a script made are ignored. */
export function startRecording(): void {
  if (listening) return;
  listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const on = <Name extends keyof WindowEventMap>(
    name: Name,
    hear: (event: WindowEventMap[Name]) => void,
  ): void => addEventListener(name, (event) => event.isTrusted && hear(event), options);
  on('pointerdown', onPointerDown);
  on('click', onClick);
  on('input', onInput);
  on('keydown', onKeyDown);
}

export function stopRecording(): void {
  listening?.abort();
  listening = undefined;
}
