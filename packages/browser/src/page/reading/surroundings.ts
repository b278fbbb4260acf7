// What stands round a text or a field and says what it is, beyond its own label.
import type { TextContext } from '@chaperone/core';
import { fieldName, givenName, neighbourLabel, squash, textOf } from '../names.ts';
import { boundsOf } from '../rects.ts';
import { isRendered } from '../tree.ts';
import { nearbyLabels } from './nearby-labels.ts';
import { remembered } from './slices.ts';
import { TABLE } from './table-rows.ts';
import { labelInTable } from './tables.ts';

const PART =
  'input:not([type="hidden"],[type="checkbox"],[type="radio"],[type="button"],[type="submit"],[aria-hidden="true"]),select,textarea,[role="spinbutton"]';
const HEADING = 'h1,h2,h3,h4,h5,h6,legend,summary,[role="heading"]';
/** A group with more fields than this is a section of a form, and no one value. */
const MOST_PARTS = 6;
const LEVELS_TO_A_GROUP = 7;
const LONGEST_LABEL = 80;
const ABOVE = { lines: 4, nodes: 120, characters: 200 };

function statedName(group: Element): string {
  if (!group.matches('fieldset,[role="group"]')) return '';
  const legend = group.querySelector(':scope > legend');
  return givenName(group) || (legend ? textOf(legend) : '');
}

/** The words before a row of boxes that no markup makes a group of. */
function wordsBefore(row: Element, first: Element, part: Element): string {
  const [one, other] = [boundsOf(first), boundsOf(part)];
  if (!part.matches(PART) || Math.abs(one.y - other.y) > one.height / 2) return '';
  const words = neighbourLabel(first) || neighbourLabel(row);
  // Where each box shows a label, those words are only the first one's.
  const own = fieldName(part);
  const showsOwn = /\p{L}/u.test(own) && textOf(row).includes(own);
  return showsOwn && words === fieldName(first) ? '' : words;
}

/** What a field is a part of: the label of its group, of its row of boxes, or of its column. */
export function groupLabelOf(part: Element): string {
  let unmarked: string | undefined;
  let around = part.parentElement;
  for (let level = 0; around && level < LEVELS_TO_A_GROUP; level++) {
    // The parts of one value do not lie among hundreds of elements, which would be slow to search.
    if (around.getElementsByTagName('*').item(MOST_PARTS * 100)) break;
    const [first, ...others] = around.querySelectorAll(PART);
    if (others.length >= MOST_PARTS) break;
    const stated = statedName(around);
    if (stated) return stated.slice(-LONGEST_LABEL);
    if (first && others.length > 0) unmarked ??= wordsBefore(around, first, part);
    around = around.parentElement;
  }
  return (labelInTable(part) || unmarked || '').slice(-LONGEST_LABEL);
}

/** No word of a sentence: each piece has a digit or a hyphen, is very long, or is one of a run of four. */
const CODE_PIECE = /\d|\w-\w|\S{16}|^\w{4}$|^\W+$/;

export function looksLikeCodes(text: string): boolean {
  if (text.length < 6 || text.length > 2000) return false;
  const pieces = text.trim().split(/\s+/);
  return pieces.every((piece) => CODE_PIECE.test(piece));
}

export const lineOf = remembered((block: Element) => textOf(block));
const holdsHeading = remembered((list: Element) => list.querySelector(HEADING) !== null);

const linesBefore = remembered((element: Element): string => {
  // It takes no filter, which could not be called while the page is paused for a screenshot.
  const walker = document.createTreeWalker(element.getRootNode(), NodeFilter.SHOW_TEXT);
  walker.currentNode = element;
  const lines: string[] = [];
  let last: Element | undefined;
  for (let step = 0; step < ABOVE.nodes && lines.length < ABOVE.lines; step++) {
    const parent = walker.previousNode()?.parentElement;
    if (!parent) break;
    const text = squash(walker.currentNode.nodeValue ?? '');
    if (!/\p{L}{2}/u.test(text) || (/\d/.test(text) && looksLikeCodes(text))) continue;
    if (parent.closest('button,script,style,option') || !isRendered(parent)) continue;
    const heading = parent.closest(HEADING);
    const block = heading ?? parent.closest('p,li,td,th,div') ?? parent;
    const isWhole = !block.contains(element) && block.textContent.length < 10 * ABOVE.characters;
    if (block !== last) lines.unshift((isWhole ? lineOf(block) : text).slice(-ABOVE.characters));
    last = isWhole ? block : undefined;
    if (heading) break;
  }
  return lines.join('\n');
});

/** The last lines of words before an element or its list, back to a heading. Other codes are passed over. */
export function wordsAbove(element: Element): string {
  const list = element.closest(`${TABLE},ul,ol`);
  return linesBefore(list && !holdsHeading(list) ? list : element);
}

/** A field that cannot be edited is there to show its content, as a key that was just made. */
export function surroundingsOf(
  field: Element,
  content: string,
): Pick<TextContext, 'group' | 'above' | 'nearby'> {
  const group = groupLabelOf(field);
  const shown = field.matches('[readonly],:disabled') && 'value' in field ? field.value : undefined;
  const above = typeof shown === 'string' && looksLikeCodes(shown) ? wordsAbove(field) : '';
  const nearby = !givenName(field) && nearbyLabels(field, content);
  return { ...(group && { group }), ...(above && { above }), ...(nearby && { nearby }) };
}
