// The map for a model whose turns cost more than its tokens: what is in view, and what it would
// otherwise scroll or open a menu to see.
import { controlsIn, markSafe, type Safe } from '@chaperone/core';
import { PAGE_BUDGET } from './look.ts';
import type { MaskedPage } from './masked-page.ts';
import {
  mapEntries,
  mapHeading,
  mapLines,
  optionsLine,
  refOfLine,
  withMenuAsOptions,
  without,
} from './page-map.ts';
import { joinSafe, paginate, safe } from './safe-text.ts';

/** In characters. A page with no more than this out of view is mapped whole. */
const ALL_THE_REST = 6000;
/** Of a longer page, this much follows the view, and then its headings. */
const START_OF_THE_REST = 2000;
const MOST_HEADINGS = 12;
const MENUS_BUDGET = 2500;

/** What every row of a list has, and which says nothing of its row. */
const ROW_FURNITURE =
  /^\s*\[e\d+\] (checkbox "" unchecked|button ""|\w+ ".*" (unchecked, )?on hover)$/;
/** Where all that it holds is listed, any ref in it will do to scroll it. */
const NAMELESS_BOX = /^\s*\[e\d+\] scrollable "" /;
const FEWEST_FOLDED = 8;
const FOLDED = safe`(Rows out of view have the same checkboxes and buttons: give a target with near.)`;

const sizeOf = (lines: string[]): number => lines.reduce((sum, { length }) => sum + length + 1, 0);
const bare = (line: string): string => line.replace(/^\s*\[e\d+\]/, '');

/** A row to hover over says nothing new where the control that fills it follows, with the same words. */
function withoutDoubles(lines: Safe[]): Safe[] {
  return lines.filter((line, at) => {
    const [, words] = /^\s*\[e\d+\] row (".+") hover for more$/.exec(line) ?? [];
    return words === undefined || !lines[at + 1]?.endsWith(`] clickable ${words}`);
  });
}

/** Lists each closed menu's entries under its button, and the same entries only once. */
function withMenus(lines: Safe[], whole: MaskedPage): Safe[] {
  const controls = new Map(controlsIn(whole.capture.blocks).map((each) => [each.ref, each]));
  const listedAt = new Map<string, string>();
  return lines.flatMap((line) => {
    const control = controls.get(refOfLine(line) ?? '');
    const [options] = control?.menu ? optionsLine(whole, withMenuAsOptions(control)) : [];
    if (!control || !options) return [line];
    const first = listedAt.get(options);
    if (!first && sizeOf([...listedAt.keys(), options]) > MENUS_BUDGET) return [line];
    listedAt.set(options, first ?? control.ref);
    const indent = /^\s*/.exec(line)?.[0] ?? '';
    return [line, markSafe(indent + (first ? `  options: as ${first}` : options))];
  });
}

/** The whole page's lines or, while a dialog blocks the page, the dialog's. */
function linesWithinReach(view: MaskedPage, whole: MaskedPage): Safe[] {
  if (!view.capture.isBlocked) return mapLines(whole);
  const dialogs = whole.capture.blocks.filter(({ type }) => type === 'dialog');
  return mapEntries(whole, dialogs.slice(0, 1)).flatMap(({ lines }) => lines);
}

function startOf(rest: Safe[], budget: number): Safe[] {
  const [first, ...later] = paginate(rest, budget, true);
  if (!first) return [];
  const headings = later.flatMap((page) => page.match(/^#+ .{1,80}$/gm) ?? []);
  return [
    safe`Out of view:`,
    ...[
      ...first.split('\n'),
      ...(later.length > 0 ? ['(There is more: use find, or snapshot with whole.)'] : []),
      ...headings.slice(0, MOST_HEADINGS),
    ].map((line) => markSafe(line)),
  ];
}

/** Undefined where the view alone fills a map. */
export function wideMap(view: MaskedPage, whole: MaskedPage): Safe | undefined {
  const inView = withoutDoubles(mapLines(view));
  if (sizeOf(inView) > PAGE_BUDGET) return undefined;
  const refs = new Set(inView.map(refOfLine));
  const furniture = new Set(inView.filter((line) => ROW_FURNITURE.test(line)).map(bare));
  const all = withoutDoubles(linesWithinReach(view, whole));
  const folded = all.filter((line) => refs.has(refOfLine(line)) || !furniture.has(bare(line)));
  const kept = all.length - folded.length < FEWEST_FOLDED ? all : folded;
  // A row that the edge of the view cuts through reads otherwise there, so it comes again.
  const rest = without(kept, inView);
  const fits = sizeOf(rest) <= ALL_THE_REST;
  const isWhole = fits && !view.capture.isBlocked && whole.capture.gaps.length === 0;
  const lines = isWhole
    ? kept.filter((line) => !NAMELESS_BOX.test(line))
    : [...inView, ...startOf(rest, fits ? ALL_THE_REST : START_OF_THE_REST)];
  const { above, below } = view.capture.pages;
  return joinSafe([
    mapHeading(view),
    isWhole && above + below > 0 && safe`(What is out of view is listed too.)`,
    ...withMenus(lines, whole),
    kept.length < all.length && FOLDED,
  ]);
}
