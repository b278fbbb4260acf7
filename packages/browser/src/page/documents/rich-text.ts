import type { Mark } from '@chaperone/core';
import { isRendered } from '../tree.ts';
import { blockOf, prefixOf, wrapsOf, type Wrap } from './markup.ts';

export type DomPoint = [node: Node, offset: number];

/** Stands in the text for a picture, so that no edit takes one away unnoticed. */
const OBJECT = '\ufffc';
const OBJECTS = 'img,video,audio,iframe,object,embed,hr';

const isSame = (a: Wrap, b: Wrap | undefined): boolean => a.open === b?.open && a.href === b.href;

/** An editable element as text, with its formatting as marks and each character's place in the DOM. */
export class RichText {
  text = '';
  readonly marks: Mark[] = [];
  /** By offset: the place just before the character there, and just after the one before it. */
  private readonly starts: DomPoint[] = [];
  private readonly ends: DomPoint[] = [];
  private readonly host: Element;
  private line: 'none' | 'open' | 'ended' = 'none';
  private block: Element | undefined;
  private wraps: Wrap[] = [];
  /** A space that collapses, and so counts only if more text follows on its line. */
  private space: DomPoint | undefined;

  constructor(host: Element) {
    this.host = host;
    this.readChildren(host);
    this.wrapIn([]);
  }

  /** At the edge of a formatted run, `side` says which of the two runs the point is in. */
  pointAt(offset: number, side: 'before' | 'after'): DomPoint {
    const [start, end] = [this.starts[offset], this.ends[offset]];
    return (side === 'after' ? (start ?? end) : (end ?? start)) ?? [this.host, 0];
  }

  offsetAt(point: DomPoint): number {
    const range = new Range();
    range.setStart(...point);
    let [low, high] = [0, this.text.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (range.comparePoint(...this.pointAt(middle + 1, 'before')) > 0) high = middle;
      else low = middle + 1;
    }
    // A point between two blocks counts as the start of the later one.
    const isPastLine = this.text[low] === '\n' && !this.starts[low] && low < this.text.length;
    const next = isPastLine ? this.pointAt(low + 1, 'after')[0] : undefined;
    const enters =
      next && point[0].contains(next) && !point[0].contains(this.ends[low]?.[0] ?? null);
    return enters && this.ends[low] ? low + 1 : low;
  }

  private readChildren(parent: Element): void {
    for (const [index, child] of [...parent.childNodes].entries()) {
      if (child instanceof Text) this.readText(child, parent);
      else if (child instanceof Element) this.readElement(child, parent, index);
    }
  }

  private readElement(element: Element, parent: Element, index: number): void {
    if (element.localName === 'br') {
      this.startLine(parent);
      this.starts[this.text.length] ??= [parent, index];
      return this.endLine();
    }
    if (!isRendered(element)) return;
    const isBlock = !/^(inline|contents|ruby)/.test(getComputedStyle(element).display);
    if (isBlock) this.endLine();
    if (!element.matches(OBJECTS)) this.readChildren(element);
    else if (element.clientWidth > 0) {
      this.prepare(parent, this.wraps);
      this.add(OBJECT, [parent, index], [parent, index + 1]);
    }
    if (isBlock) this.endLine();
  }

  private readText(node: Text, parent: Element): void {
    const collapses = getComputedStyle(parent).whiteSpaceCollapse === 'collapse';
    const wraps = wrapsOf(this.host, parent);
    const { data } = node;
    for (let index = 0; index < data.length; index++) {
      const character = data.charAt(index);
      if (collapses && /[ \t\r\n]/.test(character)) {
        if (this.line === 'open') this.space ??= [node, index];
      } else if (character === '\n') {
        this.startLine(parent);
        this.starts[this.text.length] ??= [node, index];
        this.endLine();
      } else {
        this.prepare(parent, wraps);
        this.add(character === '\u00a0' ? ' ' : character, [node, index], [node, index + 1]);
      }
    }
  }

  private prepare(parent: Element, wraps: Wrap[]): void {
    this.startLine(parent);
    if (this.space) {
      const [node, index] = this.space;
      this.wrapIn(wraps.slice(0, this.wrapsShared(wraps)));
      this.add(' ', this.space, [node, index + 1]);
      this.space = undefined;
    }
    this.wrapIn(wraps);
  }

  private add(character: string, before: DomPoint, after: DomPoint): void {
    this.starts[this.text.length] = before;
    this.text += character;
    this.ends[this.text.length] = after;
  }

  private startLine(parent: Element): void {
    if (this.line === 'open') return;
    const block = blockOf(this.host, parent);
    if (this.line === 'ended') {
      this.text += '\n';
      const isOneList = block?.localName === 'li' && this.block?.localName === 'li';
      if (block !== this.block && !isOneList) this.mark('\n');
    }
    if (block && block !== this.block) this.mark(prefixOf(this.host, block));
    this.block = block;
    this.line = 'open';
  }

  private endLine(): void {
    if (this.line !== 'open') return;
    this.wrapIn([]);
    this.space = undefined;
    this.line = 'ended';
  }

  private wrapsShared(wanted: Wrap[]): number {
    const firstOther = this.wraps.findIndex((wrap, index) => !isSame(wrap, wanted[index]));
    return firstOther < 0 ? this.wraps.length : firstOther;
  }

  private wrapIn(wanted: Wrap[]): void {
    if (wanted === this.wraps) return;
    const shared = this.wrapsShared(wanted);
    for (const { close, href } of this.wraps.slice(shared).toReversed()) this.mark(close, href);
    for (const { open } of wanted.slice(shared)) this.mark(open);
    this.wraps = wanted;
  }

  private mark(markup: string, href?: string): void {
    if (markup) this.marks.push({ at: this.text.length, markup, ...(href && { href }) });
  }
}
