// The tree as it is drawn: through shadow roots, closed ones too, and slots.
import { editorOrSelf, inDrawnOrder } from './documents/code-editors.ts';

const closedRoots = new WeakMap<Element, ShadowRoot>();
const listening = new WeakSet<Element>();

/** No script can reach a closed root, so DevTools hands each one over. */
export function learnShadowRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

export function shadowRootOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function setListening(element: Element, listens: boolean): void {
  if (listens) listening.add(element);
  else listening.delete(element);
}

export function listensForClicks(element: Element): boolean {
  return listening.has(element);
}

export function childrenOf(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  const first = (shadowRootOf(element) ?? element).firstChild;
  for (let child = first; child; child = child.nextSibling) children.push(child);
  if (element instanceof HTMLDetailsElement && !element.open) {
    return children.filter((child) => child.nodeName === 'SUMMARY');
  }
  return inDrawnOrder(element, children);
}

export function parentOf(node: Node): Element | undefined {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return undefined;
  const slots = shadowRootOf(parent)?.querySelectorAll('slot') ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

export function closest(start: Element, test: (element: Element) => boolean): Element | undefined {
  for (let element: Element | undefined = start; element; element = parentOf(element)) {
    if (test(element)) return element;
  }
  return undefined;
}

export function holds(outer: Element, inner: Element): boolean {
  return closest(inner, (element) => element === outer) !== undefined;
}

export function* descendantsOf(root: Element): Generator<Element> {
  const waiting: Node[] = childrenOf(root).reverse();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (!(node instanceof Element)) continue;
    yield node;
    for (const child of childrenOf(node).reverse()) waiting.push(child);
  }
}

function innermost(pick: (root: Document | ShadowRoot) => Element | null): Element | undefined {
  let element = pick(document);
  while (element) {
    const root = shadowRootOf(element);
    const inner = root && pick(root);
    if (!inner || inner === element || !root.contains(inner)) return element;
    element = inner;
  }
  return undefined;
}

export function elementAt(x: number, y: number): Element | undefined {
  return innermost((root) => root.elementFromPoint(x, y));
}

export function focusedElement(): Element | undefined {
  const element = innermost((root) => root.activeElement);
  if (!element || (element === document.body && !document.body.isContentEditable)) return undefined;
  return editorOrSelf(element);
}

export function attribute(element: Element, name: string): string {
  return element.getAttribute(name)?.trim() ?? '';
}

/** `display: contents` has no box of its own, and still shows its children. */
export function isRendered(element: Element): boolean {
  return element.checkVisibility() || getComputedStyle(element).display === 'contents';
}
