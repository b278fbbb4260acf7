// A person finds a value's label by where it is drawn: beside it, over it or as its caption. The markup can be anything.
import type { Rect } from '@chaperone/core';
import { givenName, squash, textOf } from '../names.ts';
import { boundsOf, centreOf, rangeOver, rectOf } from '../rects.ts';
import { attribute } from '../tree.ts';
import { remembered } from './slices.ts';
import { HEADER_CELL, ROW, TABLE } from './table-rows.ts';

const MENU_ENTRY =
  'a,button,option,[role="menuitem"],[role="tab"],[role="option"],[role="treeitem"]';
const LONGEST = 48;
const SHORTEST_CODE = 6;
const PRICE_OR_SHARE = /^[^\p{L}\p{Sc}%]*[\p{Sc}%]\P{L}*$/u;
/** How far the document is searched: in text nodes, and in those that are drawn before and after. */
const SEARCHED = { nodes: 200, drawn: 40, later: 4 };
/** A hint, a badge or a link may stand between a label and its value. */
const LINES_ABOVE = 2;
const LINES_OF_A_BOX = 4;
const MOST_ROWS = 500;
const LEVELS_OF_WRAPPERS = 4;
/** In pixels. */
const FARTHEST_ABOVE = 120;
const OUT_OF_LINE = 24;

interface Drawn {
  node: Node;
  bounds: Rect;
  text: string;
}

/** A number, a date or a code, which nothing but a label tells from a harmless one. */
function isBareValue(text: string): boolean {
  if (text.length > LONGEST || !/\d/.test(text) || PRICE_OR_SHARE.test(text)) return false;
  if (!text.includes(' ') && text.length >= SHORTEST_CODE) return true;
  if (!/\d\D*\d\D*\d/.test(text)) return false;
  return text.split(' ').filter((word) => /^\p{L}{3,}\W?$/u.test(word)).length < 2;
}

/** One word that is not written as a heading is, and so may be a user name or a password. */
const mayBeLogin = (text: string): boolean =>
  /^[!-~]{4,}$/.test(text) && /[a-z]/.test(text) && !/^[A-Z][a-z-]+\W?$/.test(text);

const isWording = ({ text }: Drawn): boolean => /\p{L}{2}/u.test(text) && !isBareValue(text);

const drawnOf = remembered((node: Node): Drawn | undefined => {
  const text = node instanceof Text ? squash(node.data) : '';
  if (node instanceof Text && !text) return undefined;
  const bounds =
    node instanceof Element ? boundsOf(node) : rectOf(rangeOver(node).getBoundingClientRect());
  return bounds.width > 0 ? { node, bounds, text } : undefined;
});

/** The nearest first. It takes no filter, which could not be called while the page is paused. */
function drawnBeside(node: Node, way: 'previousNode' | 'nextNode', most: number): Drawn[] {
  const walker = document.createTreeWalker(node.getRootNode(), NodeFilter.SHOW_TEXT);
  walker.currentNode = node;
  const found: Drawn[] = [];
  for (let step = 0; step < SEARCHED.nodes && found.length < most && walker[way](); step++) {
    const drawn = drawnOf(walker.currentNode);
    if (drawn) found.push(drawn);
  }
  return found;
}

/** What is read before it, whether by the markup's order or by where styles have put it. */
const drawnBefore = remembered(({ node, bounds }: Drawn): Drawn[] => {
  const isEarlier = ({ bounds: other }: Drawn): boolean =>
    other.y + other.height <= bounds.y || (document.dir !== 'rtl' && other.x < bounds.x);
  const moved = drawnBeside(node, 'nextNode', SEARCHED.later).filter(isEarlier);
  // A button says what it does, not what stands near it.
  return [...drawnBeside(node, 'previousNode', SEARCHED.drawn), ...moved].filter(
    (other) => other.node.parentElement?.closest('button')?.contains(node) ?? true,
  );
});

function wordsBeside(value: Drawn): Drawn | undefined {
  const { bounds } = value;
  const { x, y } = centreOf(bounds);
  const distance = (other: Drawn): number => Math.abs(centreOf(other.bounds).x - x);
  const [nearest] = drawnBefore(value)
    .filter((other) => /[\p{L}\d]/u.test(other.text))
    .filter((other) => Math.abs(centreOf(other.bounds).y - y) < bounds.height * 0.75)
    .sort((a, b) => distance(a) - distance(b));
  return nearest && isWording(nearest) ? nearest : undefined;
}

/** The largest element round a node that does not hold the other. */
function boxApartFrom(node: Node, other: Node): Node {
  let box = node;
  while (box.parentElement && !box.parentElement.contains(other)) box = box.parentElement;
  return box;
}

/** Where a label has a hint under it, the value is level with neither line. It then opens the box beside theirs. */
function titleBeside(value: Drawn): Drawn | undefined {
  const before = drawnBeside(value.node, 'previousNode', LINES_OF_A_BOX + 1);
  const box = before[0] && boxApartFrom(before[0].node, value.node);
  const lines = before.filter(({ node }) => box?.contains(node));
  const [title, outer] = [lines.at(-1), box && drawnOf(box)?.bounds];
  if (!title || !outer || lines.length > LINES_OF_A_BOX) return undefined;
  const { y } = centreOf(value.bounds);
  return y > outer.y && y < outer.y + outer.height && isWording(title) ? title : undefined;
}

/** What is over it in its column, the nearest first. */
const linesOver = remembered((value: Drawn): Drawn[] => {
  const { bounds } = value;
  const isInColumn = ({ bounds: other }: Drawn): boolean => {
    const gap = bounds.y - other.y - other.height;
    const apart = (share: number): number =>
      Math.abs(other.x + other.width * share - bounds.x - bounds.width * share);
    const isInLine = [0, 0.5, 1].some((share) => apart(share) <= OUT_OF_LINE);
    return gap > -other.height / 2 && gap < FARTHEST_ABOVE && isInLine;
  };
  return drawnBefore(value)
    .filter(isInColumn)
    .sort((a, b) => b.bounds.y - a.bounds.y);
});

/** Under other values, it shares their heading. */
function wordsOver(value: Drawn): Drawn[] {
  let lines = linesOver(value);
  for (let row = 0; row < MOST_ROWS && lines[0] && !isWording(lines[0]); row++)
    lines = linesOver(lines[0]);
  const end = lines.findIndex((line) => !isWording(line));
  return lines.slice(0, end < 0 ? LINES_ABOVE : Math.min(end, LINES_ABOVE));
}

/** What follows is mostly the next value's label, so it counts only if the two are wrapped by themselves. */
function captionOf({ node, text }: Drawn): Drawn | undefined {
  const [next] = drawnBeside(node, 'nextNode', 1);
  if (!next || !isWording(next)) return undefined;
  const pair = boxApartFrom(node, next.node).parentElement;
  const fits = pair && !pair.getElementsByTagName('*').item(4 * LEVELS_OF_WRAPPERS);
  return pair && fits && textOf(pair).length <= text.length + next.text.length + 1
    ? next
    : undefined;
}

/** What the markup calls the value's own elements, or an icon before them. */
function statedNames({ node, text }: Drawn): string[] {
  const names: string[] = [];
  for (let level = 0, from: Node | null = node; from && level < LEVELS_OF_WRAPPERS; level++) {
    if (from instanceof Element && squash(from.textContent.slice(0, 20 * LONGEST)) !== text) break;
    if (from instanceof Element) names.push(givenName(from), attribute(from, 'title'));
    const icon = (from as Element | Text).previousElementSibling;
    if (icon?.matches('img,svg,i'))
      names.push(attribute(icon, 'alt') || givenName(icon) || attribute(icon, 'title'));
    from = from.parentElement;
  }
  return names;
}

const hasHeadings = remembered((table: Element): boolean => {
  const cells = [...(table.querySelector(ROW)?.children ?? [])];
  return cells.filter((cell) => cell.matches(HEADER_CELL)).length > 1;
});

/**
 * The short texts that a person might take for the label of a number, a code or a login, the likeliest first. `start`
 * is the text node that the value begins with, or its field.
 */
export function nearbyLabels(start: Node, text: string): string[] | undefined {
  const isBare = isBareValue(text.trim());
  if (!isBare && !mayBeLogin(text.trim())) return undefined;
  const table = start.parentElement?.closest(TABLE);
  const value = !(table && hasHeadings(table)) && drawnOf(start);
  if (!value) return undefined;
  // The entries of a menu are single words too, and "Password" is often one of them.
  const entry = !isBare && start.parentElement?.closest(MENU_ENTRY);
  const drawn = [
    wordsBeside(value),
    titleBeside(value),
    captionOf(value),
    ...wordsOver(value),
  ].filter((each) => !entry || entry.contains(each?.node ?? null));
  const labels = [...statedNames(value), ...drawn.map((each) => each?.text ?? '')];
  const short = new Set(labels.filter((label) => label && label.length <= LONGEST));
  return short.size > 0 ? [...short] : undefined;
}
