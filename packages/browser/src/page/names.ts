import { isCodeEditor, keyCatcherOf } from './documents/code-editors.ts';
import { drawnSwitchState, switchCaption } from './drawn-switches.ts';
import { ownTextShows } from './reading/colours.ts';
import { isInSlice, remembered } from './reading/slices.ts';
import { attribute, childrenOf, isRendered, parentOf } from './tree.ts';

const LONGEST_TEXT = 2000;
const LONGEST_LABEL = 60;
const MOST_ICON_PARTS = 5;
const SKIPPED = new Set([
  'script',
  'style',
  'select',
  'textarea',
  'template',
  'noscript',
  'canvas',
  'video',
  'object',
]);

export function squash(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** As opposed to nothing, or only glyphs such as × and ★. */
export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

/** Text that is moved off screen or cut down to a dot, as text for screen readers is. */
function isSetAside(element: Element): boolean {
  const { right, bottom, width, height } = element.getBoundingClientRect();
  if (getComputedStyle(element).position !== 'absolute') return false;
  return width * height <= 4 || right + scrollX < 0 || bottom + scrollY < 0;
}

/**
 * The text inside an element, without the content of fields. `spoken` adds what a screen reader
 * would say too: pictures' names, and text set aside for it.
 */
export function textOf(root: Element, spoken = false): string {
  let text = '';
  const add = (element: Element): void => {
    if (SKIPPED.has(element.localName)) return;
    for (const child of childrenOf(element)) {
      if (text.length > LONGEST_TEXT) return;
      if (child instanceof Text && (!child.data.trim() || ownTextShows(element)))
        text += child.data;
      if (child instanceof SVGTitleElement && spoken) text += ` ${child.textContent} `;
      if (!(child instanceof Element) || !isRendered(child)) continue;
      const { display, visibility, opacity } = getComputedStyle(child);
      if (visibility !== 'visible' || opacity === '0' || (!spoken && isSetAside(child))) continue;
      const alt = spoken && (attribute(child, 'aria-label') || attribute(child, 'alt'));
      const gap = alt || display !== 'inline' || child.localName === 'br' ? ' ' : '';
      text += gap;
      if (alt) text += alt;
      else add(child);
      text += gap;
    }
  };
  add(root);
  return squash(text);
}

function labelText(label: Element): string {
  return textOf(label) || textOf(label, true);
}

// An element's own `labels` searches the whole document each time.
const labelsIn = remembered((root: Node) => {
  const byControl = new Map<Element | null, HTMLLabelElement[]>();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return byControl;
  for (const label of root.querySelectorAll('label'))
    byControl.set(label.control, [...(byControl.get(label.control) ?? []), label]);
  return byControl;
});

export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!('labels' in element && element.labels instanceof NodeList)) return [];
  if (isInSlice()) return labelsIn(element.getRootNode()).get(element) ?? [];
  return [...element.labels].filter((label) => label instanceof HTMLLabelElement);
}

/** The name that an author gave an element on purpose. */
export function givenName(element: Element): string {
  const labelledBy = (element.ariaLabelledByElements ?? []).map((label) => labelText(label));
  return (
    squash(labelledBy.join(' ')) ||
    squash(attribute(element, 'aria-label')) ||
    squash(labelsOf(element).reduce((text, label) => `${text} ${labelText(label)}`, ''))
  );
}

function siblingText(node: Node, side: 'previousSibling' | 'nextSibling'): string | undefined {
  for (let sibling = node[side]; sibling; sibling = sibling[side]) {
    if (sibling instanceof Text && sibling.data.trim()) return squash(sibling.data);
    if (!(sibling instanceof Element) || !isRendered(sibling)) continue;
    // Another control, or a list's earlier item, labels nothing.
    if (sibling.matches('a,button,input,select,textarea,li,tr')) return '';
    if (sibling.textContent.length > 10 * LONGEST_LABEL) return '';
    if (sibling.querySelector('a,button,input,select,textarea')) return '';
    const text = textOf(sibling);
    if (text) return text;
  }
  return undefined;
}

/** Short text just before a node, which a person would read as its label. It is looked for up to two levels above `block`. */
export function neighbourLabel(node: Node, block: Node = node): string {
  let from: Node | undefined = node;
  for (let level = 0; from && from !== document.body && level < 3; from = parentOf(from)) {
    const text = siblingText(from, 'previousSibling');
    if (text !== undefined) return text.length <= LONGEST_LABEL ? text : '';
    if (level > 0 || from === block) level++;
  }
  return '';
}

const BUTTON_DEFAULTS: Record<string, string> = { submit: 'Submit', reset: 'Reset', button: '' };

/** The caption of an `<input>` that is a button. */
export function inputCaption(element: Element): string | undefined {
  if (!(element instanceof HTMLInputElement)) return undefined;
  if (element.type === 'image') return element.alt;
  const fallback = BUTTON_DEFAULTS[element.type];
  return fallback === undefined ? undefined : element.value || fallback;
}

function nameOfSwitch(drawn: Element | null): string {
  return drawn && drawnSwitchState(drawn) ? switchCaption(drawn, textOf) : '';
}

export function fieldName(element: Element): string {
  if (isCodeEditor(element))
    return givenName(element) || givenName(keyCatcherOf(element)) || 'Code editor';
  const toggles = element.matches('[type="checkbox"],[type="radio"]');
  return (
    givenName(element) ||
    inputCaption(element) ||
    attribute(element, 'placeholder') ||
    attribute(element, 'aria-placeholder') ||
    attribute(element, 'data-placeholder') ||
    attribute(element, 'title') ||
    (toggles && nameOfSwitch(element.parentElement)) ||
    (toggles && siblingText(element, 'nextSibling')) ||
    neighbourLabel(element) ||
    attribute(element, 'name') ||
    attribute(element, 'id')
  );
}

// The browser's own, and where tooltip libraries keep theirs.
const TOOLTIP_ATTRIBUTE =
  /^(title|(data-)?(\w+-)?(\w*tooltip|tip|tippy|balloon|hint)(-(content|text|title|label))?|data-((bs-)?(original-)?title))$/;

function statedTooltip(element: Element): string {
  const stated = [...element.attributes].find(
    ({ name, value }) =>
      TOOLTIP_ATTRIBUTE.test(name) && value.trim() && !/^(true|false)$/.test(value),
  );
  const [drawn] = element.ariaDescribedByElements ?? [];
  const text = stated?.value ?? drawn?.textContent ?? '';
  return text.length <= LONGEST_TEXT ? squash(text) : '';
}

/** A tooltip sits on the control, on its icon, or on a wrapper round nothing else. */
function tooltipOf(element: Element): string {
  const wrapper = element.parentElement;
  const tip = '[role="tooltip"],[class*="tooltip" i]';
  const isAlone =
    wrapper && [...wrapper.children].every((each) => each === element || each.matches(tip));
  const inner = [...element.querySelectorAll('*')].slice(0, MOST_ICON_PARTS);
  const stated = [element, ...inner, ...(isAlone ? [wrapper] : [])]
    .map(statedTooltip)
    .find(Boolean);
  const drawn = [...(isAlone ? wrapper : element).querySelectorAll(tip)].find((each) =>
    each.textContent.trim(),
  );
  return (
    stated ?? (drawn && drawn.textContent.length <= LONGEST_LABEL ? squash(drawn.textContent) : '')
  );
}

/** For a control that shows no words: an icon, a picture, text meant for screen readers. */
export function fallbackName(element: Element): string {
  const spoken = textOf(element, true) || attribute(element, 'alt');
  // A tooltip says more than a glyph does.
  if (hasWords(spoken)) return spoken;
  return tooltipOf(element) || spoken || nameOfSwitch(element);
}
