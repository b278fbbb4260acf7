// Code editors draw only the lines in view, and most take their keys in a hidden element. Each is
// treated as one field. What it holds comes from its own model: see `editor-models.ts`.

const EDITORS = '.cm-content,.monaco-editor[data-uri],.CodeMirror,.ace_editor';
const KEY_CATCHERS =
  '.monaco-editor :is(.inputarea,.native-edit-context,.ime-text-area),.CodeMirror > div > textarea,.ace_text-input';
const GUTTERS =
  '.monaco-editor .margin-view-overlays,.CodeMirror-gutter-wrapper,.CodeMirror-measure,.ace_gutter';

export function isCodeEditor(element: Element): boolean {
  return element.matches(EDITORS);
}

/** The editor whose keys an element catches, else the element itself. */
export function editorOrSelf(element: Element): Element {
  return (element.matches(KEY_CATCHERS) && element.closest(EDITORS)) || element;
}

/** Line numbers and hidden inputs, which are no part of what an editor holds. */
export function isEditorFurniture(element: Element): boolean {
  return element.matches(`${KEY_CATCHERS},${GUTTERS}`);
}

export function keyCatcherOf(editor: Element): Element {
  return editor.querySelector(KEY_CATCHERS) ?? editor;
}

/** Monaco reuses its line elements as it scrolls, so their order in the DOM means nothing. */
export function inDrawnOrder(parent: Element, children: Node[]): Node[] {
  if (!parent.classList.contains('view-lines')) return children;
  const top = (line: Node): number => (line instanceof HTMLElement ? line.offsetTop : 0);
  return children.toSorted((a, b) => top(a) - top(b));
}
