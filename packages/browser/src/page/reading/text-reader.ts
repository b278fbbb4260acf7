import type { CapturedPassage, Control, Rect, TextContext } from '@chaperone/core';
import { drawsBullets, fieldContext } from '../fields.ts';
import { idOf } from '../ids.ts';
import { neighbourLabel, squash, textOf } from '../names.ts';
import { boundsOf, intersect, rangeOver } from '../rects.ts';
import { attribute } from '../tree.ts';
import { inkShows, SMALLEST_LEGIBLE_PX } from './colours.ts';
import type { Generated, Pseudo } from './generated.ts';
import type { Outline, OutlinePosition } from './outline.ts';
import { clearOfPanels } from './panels.ts';
import { PassageWriter } from './passages.ts';
import type { UnmeasuredPseudo } from './reading.ts';
import { lineOf, looksLikeCodes, wordsAbove } from './surroundings.ts';
import type { Survey } from './survey.ts';
import { Typography } from './typography.ts';
import { drawnAt, showsIn, type DrawingState } from './view.ts';
import { shadowReach, stretchesInView } from './words.ts';

/** An element in the middle of being read. */
export interface Visit {
  element: Element;
  style: CSSStyleDeclaration;
  view: DrawingState;
  place: OutlinePosition;
}

/** What markup says that an element's text is. */
export function markedLabel(element: Element): string {
  if (element.localName === 'address') return 'address';
  if (element.localName !== 'dd')
    return attribute(element, 'itemprop') || attribute(element, 'data-label');
  let term = element.previousElementSibling;
  while (term && term.localName !== 'dt') term = term.previousElementSibling;
  return term ? textOf(term) : '';
}

/** `first` is the node with which the text begins. */
function contextAt({ place, style }: Visit, first: Node = place.owner): TextContext | undefined {
  if (drawsBullets(style)) return { field: { type: 'password' } };
  if (place.context || place.inControl || place.kind.type === 'heading') return place.context;
  const label = neighbourLabel(first, place.owner);
  return label ? { label } : undefined;
}

/** A drop cap is drawn outside every box that its text reports. */
function dropCapOf({ place, style, view }: Visit): Rect | undefined {
  const size = parseFloat(getComputedStyle(place.owner, '::first-letter').fontSize);
  if (!(size > parseFloat(style.fontSize) * 1.2)) return undefined;
  const block = boundsOf(place.owner);
  const width = Math.min(block.width, size * 1.5);
  const x = style.direction === 'rtl' ? block.x + block.width - width : block.x;
  return drawnAt({ x, y: block.y, width, height: size * 1.5 }, view);
}

/** Reads text nodes and generated text into passages, and lists what a person can see of them. */
export class TextReader {
  readonly writer: PassageWriter;
  readonly boxes: boolean;
  readonly pseudos: UnmeasuredPseudo[] = [];
  /** The boxes of legible words, where they fit closely, in reading order. */
  readonly legibleWords: Rect[] = [];
  // Text too faint to list can still be in the pixels, so it is read, apart, for its boxes alone.
  private readonly faintWriter: PassageWriter;
  private readonly outline: Outline;
  private readonly survey: Survey;
  private readonly typography = new Typography();

  constructor(passages: CapturedPassage[], outline: Outline, survey: Survey, boxes: boolean) {
    this.survey = survey;
    this.writer = new PassageWriter(passages);
    this.faintWriter = new PassageWriter(passages);
    this.outline = outline;
    this.boxes = boxes;
  }

  endPassage(): void {
    this.writer.end();
    this.faintWriter.end();
  }

  /** `listable` says whether text drawn at some bounds may go in the page map. */
  readNode(node: Text, visit: Visit, listable: (bounds: Rect) => boolean): void {
    const { style, view } = visit;
    const keepLines = style.whiteSpaceCollapse !== 'collapse';
    const { data } = node;
    if (!data.trim()) return this.writer.skip(data, keepLines);
    if (style.visibility !== 'visible' || (view.opacity === 0 && !view.animated)) return;

    const bounds = rangeOver(node).getBoundingClientRect();
    const tiny = Math.min(bounds.width * 2, bounds.height) < SMALLEST_LEGIBLE_PX;
    const legible = !tiny && this.isLegible(visit);
    if (!legible && !this.boxes) return;
    const writer = legible ? this.writer : this.faintWriter;
    const reach = shadowReach(style);
    const stretches = stretchesInView(node, view, { boxes: this.boxes, reach });
    const isExact = reach === 0 && !view.animated && !view.anywhereIn;
    const listed = legible && stretches.length > 0 && listable(bounds);
    // An editor's text is read back and edited character by character.
    const isPlain = !listed || visit.place.fieldRef !== undefined;
    const mark = isPlain ? '' : this.typography.markBefore(data, bounds, visit.element);
    const struck = !isPlain && this.typography.isStruck(visit.element);
    let cursor = 0;
    for (const { start, end, rects: drawn } of stretches) {
      const rects = view.animated
        ? drawn
        : drawn.flatMap((rect) => clearOfPanels(rect, visit.element, this.survey) ?? []);
      if (listed && isExact) this.legibleWords.push(...rects);
      writer.skip(data.slice(cursor, start), keepLines);
      const text = (cursor === 0 ? mark : '') + data.slice(start, end);
      const piece = { text, keepLines, rects, element: visit.element, node };
      const excerpt = writer.write(piece, () => {
        const dropCap = this.boxes && dropCapOf(visit);
        if (dropCap) rects.push(dropCap);
        return { context: contextAt(visit, node), fieldRef: visit.place.fieldRef };
      });
      if (listed) this.outline.addText(visit.place, struck ? { ...excerpt, struck } : excerpt);
      cursor = end;
    }
    writer.skip(data.slice(cursor), keepLines);
  }

  readGenerated(generated: Generated, pseudo: Pseudo, visit: Visit, listable: boolean): void {
    const { element, view, place } = visit;
    const { style, text, holdsImage } = generated;
    const isPicture = generated.isPicture || holdsImage;
    const opacity = view.opacity * Number(style.opacity);
    if (style.visibility !== 'visible' || (opacity === 0 && !view.animated)) return;
    const slack = view.slack + shadowReach(style);
    const clip = style.position === 'static' ? view.clip : view.topClip;
    const entry: UnmeasuredPseudo = { id: idOf(element), pseudo, clip, slack, isPicture };
    if (holdsImage && style.position === 'static') entry.line = boundsOf(place.owner);
    if (text) {
      const legible = this.isLegible({ ...visit, style, view: { ...view, opacity } });
      const piece = { text, keepLines: false, rects: [], element };
      const writer = legible ? this.writer : this.faintWriter;
      const excerpt = writer.write(piece, () => ({ context: contextAt(visit) }));
      entry.text = excerpt;
      const inView = intersect(boundsOf(element), view.clip) !== undefined;
      if (legible && listable && inView) this.outline.addText(place, excerpt);
    }
    if (this.boxes && (text || isPicture)) this.pseudos.push(entry);
  }

  /**
   * A link or a button may show a value, and what labels the control then labels its own text. That holds
   * whether the text is drawn or, as at the edge of the screen, is only the control's name.
   */
  explainNames({ role, name, text = [], value = [] }: Control, visit: Visit): void {
    const { element } = visit;
    if (role === 'spinbutton')
      return this.writer.explain([...text, ...value], Boolean, () => fieldContext(element));
    const written = squash(element.textContent);
    // Working out which of its text shows is slow, and mostly all of it does.
    const ownIn = ({ text: read }: CapturedPassage): string =>
      read.includes(written) ? written : lineOf(element);
    const isOwnText = (passage: CapturedPassage): boolean => {
      const { label, field, isUrl } = passage.context ?? {};
      const own = !label && !field && !isUrl && ownIn(passage);
      return !!own && (passage.text.includes(own) || own.includes(passage.text));
    };
    this.writer.explain([...name, ...text], isOwnText, (passage) => {
      const own = ownIn(passage);
      const above = looksLikeCodes(own) && wordsAbove(element);
      // In the middle of a sentence, what comes before it is in the passage already.
      const first = passage.text.indexOf(own) > 0 ? undefined : element;
      const context = contextAt(visit, first);
      const isCaption = context?.label && (role === 'button' || role === 'link') && first;
      return { ...context, ...(isCaption && { isCaption: true }), ...(above && { above }) };
    });
  }

  private isLegible({ element, style, view }: Visit): boolean {
    const large =
      element instanceof SVGElement || parseFloat(style.fontSize) >= SMALLEST_LEGIBLE_PX;
    const slit = view.clip.width > 0 && !showsIn(view.clip, view.clip);
    return large && !slit && !view.cutAway && inkShows(element, style, view);
  }
}
