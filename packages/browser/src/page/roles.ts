import { isCodeEditor } from './documents/code-editors.ts';
import { drawnCheckboxState } from './drawn-checkboxes.ts';
import { drawnSwitchState } from './drawn-switches.ts';
import { textOf } from './names.ts';
import { ACTIONABLE_ROLES, ROLE_BY_INPUT_TYPE, ROLE_BY_TAG, TOGGLE_ROLES } from './role-table.ts';
import { attribute, listensForClicks, parentOf } from './tree.ts';

const CONTROL_SELECTOR = [
  'a[href],button,input,select,textarea,summary,[contenteditable]',
  ...[...ACTIONABLE_ROLES].map((role) => `[role="${role}"]`),
].join(',');

export function isEditingHost(element: Element): element is HTMLElement {
  if (!(element instanceof HTMLElement)) return false;
  if (!element.isContentEditable) return isCodeEditor(element);
  return element === document.body || !element.parentElement?.isContentEditable;
}

/** The role that markup gives an element, if it is one that can be acted on. */
export function declaredRole(element: Element): string | undefined {
  const explicit = attribute(element, 'role').split(' ')[0] ?? '';
  if (ACTIONABLE_ROLES.has(explicit)) return explicit;
  if (element instanceof HTMLInputElement) return ROLE_BY_INPUT_TYPE.get(element.type) ?? 'textbox';
  if (element instanceof HTMLSelectElement) {
    return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  }
  if (element.localName === 'a') return element.hasAttribute('href') ? 'link' : undefined;
  const implied = ROLE_BY_TAG.get(element.localName);
  if (implied && ACTIONABLE_ROLES.has(implied)) return implied;
  return isEditingHost(element) ? 'textbox' : undefined;
}

/** The role that markup gives an element, whether or not it can be acted on. */
export function roleOf(element: Element): string | undefined {
  return (
    declaredRole(element) ?? (attribute(element, 'role') || ROLE_BY_TAG.get(element.localName))
  );
}

const LONGEST_CLICKABLE_TEXT = 400;
const MOST_LEVELS_UP = 4;
const MOST_TEXT_BESIDE = 200;

export function isTooLongToName(element: Element): boolean {
  const { textContent } = element;
  return (
    textContent.length > LONGEST_CLICKABLE_TEXT && textOf(element).length > LONGEST_CLICKABLE_TEXT
  );
}

function holdsControls(element: Element): boolean {
  if (element.querySelector(CONTROL_SELECTOR)) return true;
  const { cursor } = getComputedStyle(element);
  return [...element.querySelectorAll('*')].some(
    (inner) =>
      listensForClicks(inner) ||
      (cursor !== 'pointer' && getComputedStyle(inner).cursor === 'pointer'),
  );
}

/** A list with one listener for all its items: the items are what a person clicks. */
export function delegatesToChildren(element: Element): boolean {
  if (!listensForClicks(element) || element === document.body) return false;
  const items = [...element.querySelectorAll(':scope > *')];
  const [first] = items;
  if (!first || declaredRole(element) || (items.length < 2 && first.localName !== 'li'))
    return false;
  // Often only the current item has a role, which moves with the focus.
  const plain = items.filter((item) => !item.matches(CONTROL_SELECTOR));
  return (
    plain.length > 0 &&
    items.every((item) => item.localName === first.localName) &&
    plain.every(isPlainItem)
  );
}

function isPlainItem(item: Element): boolean {
  const { textContent } = item;
  if (textContent.trim() === '' || textContent.length >= 120) return false;
  const inner = [...item.querySelectorAll(CONTROL_SELECTOR)];
  return inner.every((control) => control.matches('[type="checkbox"]'));
}

/** A list whose listener sits a few levels above it, and not on the root of a whole app. */
export function isDelegatedList(element: Element): boolean {
  if (!element.matches('ul,ol,tbody') || declaredRole(element)) return false;
  const { textContent } = element;
  let outer: Element | undefined = element;
  for (let level = 0; outer && outer !== document.body && level < MOST_LEVELS_UP; level++) {
    if (outer.textContent.length > textContent.length + MOST_TEXT_BESIDE) return false;
    if (listensForClicks(outer)) return !declaredRole(outer) && !isAppRoot(outer);
    outer = parentOf(outer);
  }
  return false;
}

// A framework listens for every event at its root, which says nothing of what can be clicked.
function isAppRoot(element: Element): boolean {
  return element.matches('#root,#app,#__next');
}

/** The role of an element that markup calls nothing, and that reacts to the pointer all the same. */
export function inferredRole(
  element: Element,
  hints: { cursorStartsHere: string | undefined; delegated: boolean },
): string | undefined {
  if (element === document.body || element === document.documentElement) return undefined;
  if (element instanceof HTMLLabelElement && element.control) return undefined;
  const cursor = hints.cursorStartsHere ?? '';
  if (attribute(element, 'draggable') === 'true' || /^(move|grab|.*-resize)$/.test(cursor)) {
    return 'draggable';
  }
  if (element.localName === 'canvas') return 'canvas';
  if (hints.delegated && isPlainItem(element)) return 'clickable';
  const focusable = element.localName.includes('-') && attribute(element, 'tabindex') === '0';
  if (cursor !== 'pointer' && !listensForClicks(element) && !focusable) return undefined;
  if (delegatesToChildren(element)) return undefined;
  if (cursor !== 'pointer' && isTooLongToName(element)) return undefined;
  // A listener round other controls is nearly always delegation, and no target itself.
  return cursor === 'pointer' || !holdsControls(element) ? 'clickable' : undefined;
}

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || element.closest('[aria-disabled="true"]') !== null;
}

export function checkedState(element: Element): 'checked' | 'unchecked' | 'mixed' | undefined {
  if (element instanceof HTMLInputElement && ['checkbox', 'radio'].includes(element.type)) {
    if (element.indeterminate) return 'mixed';
    return element.checked ? 'checked' : 'unchecked';
  }
  if (!TOGGLE_ROLES.has(attribute(element, 'role')))
    return drawnSwitchState(element) ?? drawnCheckboxState(element);
  const state = attribute(element, 'aria-checked');
  if (state === 'mixed') return 'mixed';
  return state === 'true' ? 'checked' : 'unchecked';
}

const INPUT_FORMATS = [
  'date',
  'time',
  'datetime-local',
  'month',
  'week',
  'color',
  'file',
  'password',
];

export function statesOf(element: Element): string[] {
  const is = (name: string): boolean => attribute(element, name) === 'true';
  const details = element.localName === 'summary' ? element.closest('details') : null;
  const expanded = details ? String(details.open) : attribute(element, 'aria-expanded');
  const states = [
    element instanceof HTMLInputElement && INPUT_FORMATS.includes(element.type) && element.type,
    isCodeEditor(element) && 'only lines in view: read_page with this ref gives all',
    checkedState(element),
    expanded === 'true' && 'expanded',
    expanded === 'false' && 'collapsed',
    is('aria-selected') && 'selected',
    is('aria-pressed') && 'pressed',
    isDisabled(element) && 'disabled',
    (element.matches('input[readonly],textarea[readonly]') || is('aria-readonly')) && 'readonly',
    (element.matches(':user-invalid') || is('aria-invalid')) && 'invalid',
  ];
  return states.filter((state) => typeof state === 'string');
}
