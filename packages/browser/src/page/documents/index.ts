// Reading, selecting and replacing in the fields whose whole content is in the DOM.
import type { FieldDocument, Span } from '@chaperone/core';
import { nextFrame } from '../acting/quiet.ts';
import { elementOf } from '../ids.ts';
import { attribute, focusedElement, holds } from '../tree.ts';
import { isCodeEditor, keyCatcherOf } from './code-editors.ts';
import { RichText } from './rich-text.ts';

function isTextControl(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

/** In an editable block of code, `#` and `**` are the text itself. */
function takesFormatting(element: Element): boolean {
  const { fontFamily, whiteSpace } = getComputedStyle(element);
  const isCode = whiteSpace === 'pre' || fontFamily.includes('monospace');
  return !isCode && attribute(element, 'contenteditable') !== 'plaintext-only';
}

function selectionIn(element: Element, rich: RichText): Span | undefined {
  const root = element.getRootNode();
  const shadowRoots = root instanceof ShadowRoot ? [root] : [];
  const [range] = getSelection()?.getComposedRanges({ shadowRoots }) ?? [];
  if (!range || !element.contains(range.startContainer) || !element.contains(range.endContainer))
    return undefined;
  return {
    start: rich.offsetAt([range.startContainer, range.startOffset]),
    end: rich.offsetAt([range.endContainer, range.endOffset]),
  };
}

/** `code` for an editor whose text has to be asked of its model. */
export function documentIn(id: string): FieldDocument | 'code' {
  const element = elementOf(id);
  if (isCodeEditor(element)) return 'code';
  if (isTextControl(element)) {
    const { value: text, selectionStart: start, selectionEnd: end } = element;
    const kind = element instanceof HTMLInputElement ? 'line' : 'plain';
    const selection = start === null || end === null ? undefined : { start, end };
    return { kind, text, marks: [], selection };
  }
  const rich = new RichText(element);
  const read = { text: rich.text, selection: selectionIn(element, rich) };
  return takesFormatting(element)
    ? { ...read, kind: 'rich', marks: rich.marks }
    : { ...read, kind: 'plain', marks: [] };
}

/** Says whether the field then has the focus. */
export async function focusOn(id: string): Promise<boolean> {
  const element = elementOf(id);
  // An editable body is its document's active element even while another frame has the focus.
  const hasFocus = (): boolean =>
    document.hasFocus() && holds(element, focusedElement() ?? document.documentElement);
  const target = keyCatcherOf(element);
  if (!hasFocus() && target instanceof HTMLElement) {
    target.focus();
    // Editors and input masks place the caret themselves, a moment after focus.
    await nextFrame();
    await nextFrame();
  }
  return hasFocus();
}

export async function selectSpan(id: string, { start, end }: Span): Promise<void> {
  const element = elementOf(id);
  if (isTextControl(element)) return element.setSelectionRange(start, end);
  const rich = new RichText(element);
  const to = rich.pointAt(end, 'before');
  const from = start === end ? to : rich.pointAt(start, 'after');
  getSelection()?.setBaseAndExtent(...from, ...to);
  from[0].parentElement?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  // Editors learn of a selection from an event that comes later.
  await nextFrame();
  await nextFrame();
}

let exactEdit: AbortController | undefined;

/**
 * Chrome's own editing turns the spaces beside a change into no-break spaces, and drops a link whose
 * whole text is replaced. So where no editor takes the next input for itself, and the change lies in
 * one text node, that node is changed directly.
 */
export function keepNextEditExact(id: string, text: string): void {
  const host = elementOf(id);
  stopKeepingExact();
  exactEdit = new AbortController();
  const edit = (event: Event): void => {
    const selection = getSelection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
    const node = range?.startContainer;
    if (event.defaultPrevented || !range || !(node instanceof Text)) return;
    if (node !== range.endContainer || !host.contains(node)) return;
    const { startOffset, endOffset } = range;
    const result = node.data.slice(0, startOffset) + text + node.data.slice(endOffset);
    if (result === '') return;
    event.preventDefault();
    node.replaceData(startOffset, endOffset - startOffset, text);
    selection?.collapse(node, startOffset + text.length);
    const inputType = text ? 'insertText' : 'deleteContentForward';
    host.dispatchEvent(new InputEvent('input', { inputType, data: text, bubbles: true }));
  };
  addEventListener(text ? 'textInput' : 'beforeinput', edit, { signal: exactEdit.signal });
}

export function stopKeepingExact(): void {
  exactEdit?.abort();
}

const EVENT = { bubbles: true, cancelable: true, composed: true };

/** Offers the change to the editor, and else has the browser make it. */
async function command(host: Element, event: Event, name: string, value?: string): Promise<void> {
  // oxlint-disable-next-line no-deprecated -- nothing else edits as the browser itself does
  if (host.dispatchEvent(event)) document.execCommand(name, false, value);
  await nextFrame();
  await nextFrame();
}

/** Never by the Enter key, which in a chat sends the message. */
function breakParagraph(host: Element): Promise<void> {
  // Draft.js hears of a new paragraph only as a key, and breaks if the browser makes one.
  const event = host.querySelector(':scope > [data-contents]')
    ? new KeyboardEvent('keydown', { ...EVENT, key: 'Enter', keyCode: 13, which: 13 })
    : new InputEvent('beforeinput', { ...EVENT, inputType: 'insertParagraph' });
  return command(host, event, 'insertParagraph');
}

/** Replaces the selection as a paste would. The person's own clipboard is not touched. */
export async function paste(
  id: string,
  { breaks, text, html }: { breaks: number; text: string; html: string },
): Promise<void> {
  const host = elementOf(id);
  for (let made = 0; made < breaks; made++) await breakParagraph(host);
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  clipboardData.setData('text/html', html);
  await command(host, new ClipboardEvent('paste', { ...EVENT, clipboardData }), 'insertHTML', html);
}
