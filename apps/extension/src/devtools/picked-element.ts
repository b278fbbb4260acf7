import { create } from 'zustand';

export interface Picked {
  /** `button#pay.primary` */
  label: string;
  description: string;
}

export const usePicked = create<{ picked?: Picked }>(() => ({}));

/**
 * Runs in the inspected page, so it may use nothing from outside itself. It leaves out markup and
 * fields' values, where tokens and passwords hide.
 */
function describe(node: Node | undefined): Picked | undefined {
  const element = node?.nodeType === 1 ? (node as HTMLElement) : node?.parentElement;
  if (!element) return undefined;
  const classes = [...element.classList].map((name) => `.${name}`).join('');
  const label = `${element.localName}${element.id ? `#${element.id}` : ''}${classes}`;
  const attributes = ['role', 'type', 'name', 'aria-label', 'alt', 'title', 'disabled']
    .filter((name) => element.hasAttribute(name))
    .map((name) => `${name}="${element.getAttribute(name)}"`);
  const style = getComputedStyle(element);
  const styles = 'display position visibility opacity z-index overflow color background-color font'
    .split(' ')
    .map((name) => `${name}: ${style.getPropertyValue(name)}`);
  const { x, y, width, height } = element.getBoundingClientRect();
  const [left, top, wide, high] = [x, y, width, height].map(Math.round);
  // The text of an element that is not drawn is its source, scripts and all.
  const text = element.checkVisibility() ? (element.innerText ?? '') : '';
  const description = [
    [label, ...attributes].join(' '),
    `Box: ${wide} by ${high} px, at left ${left} and top ${top}`,
    `Style: ${styles.join('; ')}`,
    // Raw text is never cut: half a value is not detected.
    text.length > 2000 ? 'Its text is long: read the page for it.' : `Text: ${text}`,
  ].join('\n');
  return description.length > 10_000 ? undefined : { label, description };
}

/** Keeps `usePicked` true to the selection in Elements. */
export function followPickedElement(): void {
  const { inspectedWindow, panels, network } = chrome.devtools;
  const read = (): void =>
    inspectedWindow.eval<Partial<Picked> | undefined>(
      `(${describe.toString()})($0)`,
      (...[result]) => {
        // The page can make this return anything.
        const { label, description } = result ?? {};
        const isSound = typeof label === 'string' && typeof description === 'string';
        usePicked.setState({ picked: isSound ? { label, description } : undefined });
      },
    );
  panels.elements.onSelectionChanged.addListener(read);
  network.onNavigated.addListener(() => usePicked.setState({ picked: undefined }));
  read();
}
