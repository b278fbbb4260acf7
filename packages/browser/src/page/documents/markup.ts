// The markdown that stands for an editor's formatting.
import { attribute } from '../tree.ts';

const HEADINGS = 'h1,h2,h3,h4,h5,h6';

/** Formatting that opens before some text and closes after it. */
export interface Wrap {
  open: string;
  close: string;
  href?: string;
}

function within(host: Element, start: Element, selector: string): Element | undefined {
  const found = start.closest(selector);
  return found && found !== host && host.contains(found) ? found : undefined;
}

/** Outermost first. Judged by how the text is drawn, since editors differ in their tags. */
export function wrapsOf(host: Element, parent: Element): Wrap[] {
  const { fontWeight, fontStyle, textDecorationLine } = getComputedStyle(parent);
  const link = within(host, parent, 'a[href]');
  const isBold = Number(fontWeight) >= 600 && !within(host, parent, `${HEADINGS},th`);
  const isItalic = fontStyle === 'italic' && !within(host, parent, 'blockquote');
  const both = (sign: string): Wrap => ({ open: sign, close: sign });
  return [
    link && { open: '[', close: ']', href: attribute(link, 'href') },
    isBold && both('**'),
    isItalic && both('*'),
    textDecorationLine.includes('line-through') && both('~~'),
    within(host, parent, 'code:not(pre code)') && both('`'),
  ].filter((wrap) => typeof wrap === 'object');
}

function itemPrefix(host: Element, item: Element): string {
  let depth = 0;
  for (let outer = item; outer.parentElement; depth++) {
    const next = within(host, outer.parentElement, 'li');
    if (!next) break;
    outer = next;
  }
  // Quill keeps every list in an <ol>, and says on each item what it is.
  const isNumbered = (each: Element): boolean =>
    each.parentElement?.localName === 'ol' && /^(ordered)?$/.test(attribute(each, 'data-list'));
  const number = [...(item.parentElement?.children ?? [])].filter(isNumbered).indexOf(item) + 1;
  return '  '.repeat(depth) + (number > 0 ? `${number}. ` : '- ');
}

/** The paragraph, heading or list item that a line is in. */
export function blockOf(host: Element, parent: Element): Element | undefined {
  return within(host, parent, 'li') ?? within(host, parent, `${HEADINGS},p,blockquote,pre`);
}

export function prefixOf(host: Element, block: Element): string {
  const quote = within(host, block, 'blockquote') ? '> ' : '';
  if (block.localName === 'li') return quote + itemPrefix(host, block);
  return block.matches(HEADINGS) ? `${quote}${'#'.repeat(Number(block.localName[1]))} ` : quote;
}
