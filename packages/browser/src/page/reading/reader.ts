import type { Block } from '@chaperone/core';
import { pagesAround } from '../acting/scrolling.ts';
import { isEditorFurniture } from '../documents/code-editors.ts';
import { isNativeField } from '../fields.ts';
import { boundsOf, viewportRect } from '../rects.ts';
import { delegatesToChildren, isDelegatedList } from '../roles.ts';
import { childrenOf, isRendered } from '../tree.ts';
import { canvasColour } from './colours.ts';
import { ControlReader } from './control-reader.ts';
import { jointOf } from './flow.ts';
import { generatedContent } from './generated.ts';
import { Listing, type BoxVisit } from './listing.ts';
import { OpaqueReader } from './opaque-reader.ts';
import { blockKindOf, type Place } from './outline.ts';
import type { Reading, ReadOptions } from './reading.ts';
import type { Survey } from './survey.ts';
import { TableReader } from './table-reader.ts';
import { markedLabel, type Visit } from './text-reader.ts';
import { clipAround, rootView, showsIn, viewWithin, type View } from './view.ts';

// What these hold is fallback content, which is not drawn.
const REPLACED = /^(canvas|video|audio|object|embed|img|progress|meter)$/;
const BUDGET_MS = 3500;

/** The second pass: walks what the survey found, in reading order. */
class Reader {
  readonly listing: Listing;
  readonly controls: ControlReader;
  readonly opaque: OpaqueReader;
  ranOutOfTime = false;
  private readonly tables: TableReader;
  private readonly giveUpAt = performance.now() + BUDGET_MS;

  constructor(listing: Listing) {
    this.listing = listing;
    this.controls = new ControlReader(listing);
    this.opaque = new OpaqueReader(listing);
    this.tables = new TableReader(listing);
  }

  readElement(element: Element, outerView: View, outer: Place): void {
    const { survey, text, outline } = this.listing;
    this.ranOutOfTime ||= performance.now() > this.giveUpAt;
    if (this.ranOutOfTime) return;
    if (element.localName === 'br') return text.writer.skip('\n', true);
    if (outer.fieldRef && isEditorFurniture(element)) return;
    const relevant = survey.relevant.has(element);
    if (!relevant && !isRendered(element)) return;
    const style = getComputedStyle(element);
    const joint = jointOf(element, style, outer.inRow && relevant);
    const separate = (): void => {
      if (joint === 'spaced') text.writer.skip(' ', false);
      if (joint !== 'apart') return;
      text.endPassage();
      if (!outer.into) outline.endBlock();
    };
    separate();
    // Inline text out of view is still read: it can be the rest of a value that is in view.
    if (!relevant && joint === 'apart') return;
    const label = markedLabel(element);
    const place: Place = {
      ...outer,
      kind: blockKindOf(element, outer.kind),
      owner: joint === 'apart' ? element : outer.owner,
      cursor: style.cursor,
      delegated: !outer.fieldRef && (delegatesToChildren(element) || isDelegatedList(element)),
      inRow: /flex|grid/.test(style.display),
      ...(label && !outer.fieldRef && { context: { label } }),
    };
    const visit = { element, style, view: viewWithin(element, style, outerView, survey), place };
    if (relevant) this.readBox(this.withBox(visit, outerView), outer);
    else this.readContent(visit);
    separate();
  }

  private withBox(visit: Visit, outerView: View): BoxVisit {
    const { element, style, view, place } = visit;
    const bounds = boundsOf(element);
    const boxView = { ...view, clip: clipAround(element, style, outerView) };
    const drawn = style.visibility === 'visible' && (view.opacity > 0 || view.animated);
    const seen = drawn && view.opacity >= 0.05 && !view.cutAway && showsIn(bounds, boxView.clip);
    return {
      ...visit,
      bounds,
      boxView,
      drawn,
      listed: () => seen && this.listing.admits(element, bounds, place),
    };
  }

  private readBox(visit: BoxVisit, outer: Place): void {
    const { element } = visit;
    const { controls, opaque, tables } = this;
    const readContent = (place: Place): void => this.readContent({ ...visit, place });
    this.listing.enterIfDialog(visit);
    opaque.readIfPicture(visit);
    opaque.noteReflection(visit);
    if (element.matches('iframe,frame,fencedframe')) return opaque.readFrame(visit);
    if (isNativeField(element)) {
      opaque.noteChromesOwn(element, visit);
      return controls.readNativeField(element, visit);
    }
    if (element instanceof HTMLLabelElement) controls.enterLabel(element, visit);
    controls.listIfScrollable(visit);
    const control = controls.controlOf(visit, outer);
    const row = tables.startRow(visit, control);
    if (row) return readContent(row);
    tables.enterIfCell(visit);
    if (control) controls.readControl(control, visit, readContent);
    else readContent(visit.place);
  }

  private readContent(visit: Visit): void {
    const { element, style, view, place } = visit;
    const { listing } = this;
    if (REPLACED.test(element.localName) || style.contentVisibility === 'hidden') return;
    const relevant = listing.survey.relevant.has(element);
    const [marker, before, after] = (['marker', 'before', 'after'] as const).map((pseudo) => {
      if (!relevant || (pseudo === 'marker' && !style.display.includes('list-item')))
        return undefined;
      const generated = generatedContent(element, pseudo);
      if (generated?.paintsBackground) view.backdrop = undefined;
      const listable = (): boolean => listing.admits(element, boundsOf(element), place);
      return generated && (() => listing.text.readGenerated(generated, pseudo, visit, listable()));
    });
    marker?.();
    before?.();
    for (const child of childrenOf(element)) {
      if (child instanceof Element) this.readElement(child, view, place);
      else if (!(child instanceof Text)) continue;
      else if (!relevant) listing.text.writer.skip(child.data, false);
      else listing.text.readNode(child, visit, (bounds) => listing.admits(element, bounds, place));
    }
    after?.();
  }
}

export function read(survey: Survey, options: ReadOptions): Reading {
  const listing = new Listing(survey, options.boxes);
  const reader = new Reader(listing);
  const blocks: Block[] = [];
  const root = document.firstElementChild;
  if (root) {
    const view = rootView(
      survey,
      options.visible ?? viewportRect(),
      options.backdrop ?? canvasColour(),
    );
    const flags = { inDialog: false, inControl: false, delegated: false, inRow: false };
    const kind = { type: 'text', style: 'plain' } as const;
    reader.readElement(root, view, { blocks, kind, owner: root, cursor: 'auto', ...flags });
  }
  const { pictures, frames, drawnByChrome } = reader.opaque;
  return {
    title: document.title,
    viewport: { width: innerWidth, height: innerHeight },
    scroll: { x: scrollX, y: scrollY },
    pages: pagesAround(survey.relevant),
    blocks: listing.withDialogs(blocks),
    passages: listing.passages,
    pseudos: listing.text.pseudos,
    nameless: reader.controls.nameless,
    complete: survey.complete && !reader.ranOutOfTime,
    pictures,
    frames,
    drawnByChrome,
  };
}
