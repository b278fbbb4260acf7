import type { Control, Excerpt, Rect } from '@chaperone/core';
import { isControl } from '@chaperone/core/capture';
import { scrollsItself, scrollStates } from '../acting/scrolling.ts';
import { nameShowing } from '../element-name.ts';
import { closedMenuOf } from '../closed-menus.ts';
import { fieldContext, isNativeField, type NativeField } from '../fields.ts';
import { drawnCheckboxState } from '../drawn-checkboxes.ts';
import { drawnSwitchState } from '../drawn-switches.ts';
import { hoverButtonsIn, hoverHostOf } from '../hover-buttons.ts';
import { showsMoreOnHover } from '../hover-rows.ts';
import { fieldName, givenName, labelsOf, squash, textOf } from '../names.ts';
import { boundsOf, intersect, NOWHERE } from '../rects.ts';
import { declaredRole, inferredRole, isEditingHost, isTooLongToName } from '../roles.ts';
import { asName, nameControl, newControl, readField } from './controls.ts';
import { columnTitle } from './columns.ts';
import { emphasisOf, isCurrent } from './emphasis.ts';
import { isIconOn } from './icon-states.ts';
import { appendExcerpt } from './passages.ts';
import { isClippedAway, isOverlaid } from './see-through.ts';
import type { BoxVisit, Listing } from './listing.ts';
import type { OutlinePosition } from './outline.ts';
import { clearOfPanels } from './panels.ts';
import type { Walk } from './slices.ts';
import { showsIn, type DrawingState } from './view.ts';

const LONGEST_FOLDED_LABEL = 150;
const LONGEST_HOVER_NAME = 40;
/** In a map of what is in view. The first rows show what the others have. */
const MOST_HOVER_BUTTONS = 8;
const HOLDS_ITEMS = new Set(['scrollable', 'column']);

/** Within a row that can be clicked, the cursor no longer tells what has a click of its own. */
function hasOwnClick(
  element: Element,
  style: CSSStyleDeclaration,
  wordsBefore: () => string,
): boolean {
  if (style.cursor !== 'pointer' || !element.matches('a,[data-action],[onclick]')) return false;
  const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);
  if (!hasWords(element.textContent)) return !element.matches(':has(input,button)');
  // The first words are the row's title, and lead where the row does.
  return element.matches('a,[onclick]') && hasWords(wordsBefore());
}

/** As a name, a table's cells would run together, and could not be pressed one by one. */
function isFrameOfTable(element: Element, { role }: Control): boolean {
  if (role !== 'clickable' && role !== 'draggable') return false;
  const rows = element.querySelector('table')?.rows ?? [];
  return rows.length > 2 && (rows[0]?.cells.length ?? 0) > 1;
}

/** Lists what can be acted on. */
export class ControlReader {
  /** Custom elements whose role and name only the accessibility tree knows. */
  readonly nameless: string[] = [];
  private readonly listing: Listing;
  private readonly listedFields = new Set<Element>();
  private readonly emphasised = new Set<Element>();
  private hoverButtons = 0;

  constructor(listing: Listing) {
    this.listing = listing;
  }

  readNativeField(
    field: NativeField,
    { style, bounds, boxView, drawn, listed, place }: BoxVisit,
  ): void {
    // A see-through input laid over its own artwork is still what a person clicks.
    const overlaid = !drawn && showsIn(bounds, boxView.clip) && isOverlaid(field, bounds);
    const control = newControl(field, declaredRole(field) ?? 'textbox', bounds);
    const { text, survey } = this.listing;
    const clip = text.boxes && !boxView.animated ? clearOfPanels(bounds, field, survey) : bounds;
    const view =
      clip === bounds
        ? boxView
        : { ...boxView, clip: (clip && intersect(clip, boxView.clip)) ?? NOWHERE };
    if (style.visibility === 'visible') readField(control, field, view, text.writer);
    if (overlaid || listed()) this.listField(field, control, place);
  }

  /** A label's text is its field's name, so it is not listed twice. It stands in for a hidden input. */
  enterLabel(label: HTMLLabelElement, { view, place, listed }: BoxVisit): void {
    const field = label.control;
    if (!field || !isNativeField(field) || !listed()) return;
    const bounds = boundsOf(field);
    const opaque = field.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    const shown = opaque && bounds.width > 4 && showsIn(bounds, view.clip) && !isClippedAway(field);
    const standsIn = !shown && field.matches('[type="checkbox"],[type="radio"],[type="file"]');
    if (standsIn) {
      const control = newControl(field, declaredRole(field) ?? 'checkbox', boundsOf(label));
      readField(control, field, { ...view, opacity: 0 }, this.listing.text.writer);
      this.listField(field, control, place);
    }
    const text = textOf(label);
    const named = labelsOf(field).length === 1 && fieldName(field).includes(text);
    if ((shown || standsIn) && named && text.length <= LONGEST_FOLDED_LABEL) place.into = [];
  }

  listIfScrollable({ element, style, bounds, place, listed }: BoxVisit): void {
    if (!scrollsItself(element, style) || declaredRole(element) || !listed()) return;
    const name = asName(givenName(element), this.listing.text.writer);
    const control = {
      ...this.placed(element, 'scrollable', bounds),
      name,
      states: scrollStates(element),
    };
    this.listing.outline.partsAt(place).push(control);
  }

  listIfColumn({ element, bounds, place, listed }: BoxVisit): void {
    const title = place.into ? undefined : columnTitle(element, place.context?.label);
    if (!title || !listed()) return;
    const name = asName(title, this.listing.text.writer);
    this.listing.outline
      .partsAt(place)
      .push({ ...this.placed(element, 'column', bounds), name, text: [] });
  }

  /** For an element that is hidden. If a hover shows it, its buttons are listed, and a click hovers first. */
  listHoverButtons(holder: Element, view: DrawingState, place: OutlinePosition): void {
    const { listing } = this;
    const isFull = listing.survey.scope === 'viewport' && this.hoverButtons >= MOST_HOVER_BUTTONS;
    if (place.fieldRef || place.inControl || (isFull && listing.leftOutHoverButtons)) return;
    const buttons = hoverButtonsIn(holder).filter((button) => !this.listedFields.has(button));
    const host = buttons[0] && hoverHostOf(buttons[0]);
    const bounds = host && boundsOf(host);
    if (
      !bounds ||
      view.opacity === 0 ||
      !showsIn(bounds, view.clip) ||
      !listing.admits(host, bounds, place)
    )
      return;
    listing.leftOutHoverButtons = isFull;
    for (const button of isFull ? [] : buttons) {
      const name = nameShowing(button, () => squash(button.textContent));
      if (name.length > LONGEST_HOVER_NAME) continue;
      const control = newControl(button, declaredRole(button) ?? 'button', bounds);
      control.name = name ? [listing.text.writer.aside(name, { context: place.context })] : [];
      control.text = [];
      control.states.push('on hover');
      this.listField(button, control, place);
      this.hoverButtons++;
    }
  }

  /** The control that an element is, not yet named, if it is one and shows. */
  controlOf(visit: BoxVisit, outer: OutlinePosition): Control | undefined {
    const { element, place, bounds, drawn, boxView } = visit;
    if (this.listedFields.has(element)) return undefined;
    const role =
      declaredRole(element) ?? (place.inControl ? undefined : this.roleByLooks(visit, outer));
    const overlaid = (): boolean =>
      !drawn && showsIn(bounds, boxView.clip) && isOverlaid(element, bounds);
    if (role && (visit.listed() || this.showsOnlyAChild(visit) || overlaid()))
      return this.placed(element, role, bounds);
    if (
      place.into ||
      place.cell ||
      place.inControl ||
      !showsMoreOnHover(element) ||
      !visit.listed()
    )
      return undefined;
    const row = this.placed(element, 'row', bounds);
    return { ...row, states: [...row.states, 'hover for more'] };
  }

  /** `readContent` reads what is inside the element into the place that it is given. */
  *readControl(
    control: Control,
    { element, place }: BoxVisit,
    readContent: (place: OutlinePosition) => Walk,
  ): Walk {
    const { text, outline, survey } = this.listing;
    const shown: Excerpt[] = [];
    const parts = outline.partsAt(place);
    const position = parts.push(control) - 1;
    if (isEditingHost(element) || control.role === 'textbox') {
      text.endPassage();
      yield readContent({
        ...place,
        into: shown,
        inControl: true,
        context: fieldContext(element),
        fieldRef: control.ref,
      });
      text.endPassage();
      control.name = asName(fieldName(element), text.writer);
      if (shown.length > 0) control.value = shown;
      return;
    }
    const inControl = ['link', 'button'].includes(control.role) && !element.matches('summary');
    if (isTooLongToName(element) || isFrameOfTable(element, control)) {
      // Its text follows as lines of its own, and its heading does for a name.
      const heading = element.querySelector('h1,h2,h3,h4,h5,h6');
      control.name = asName(givenName(element) || (heading ? textOf(heading) : ''), text.writer);
      yield readContent({ ...place, inControl });
      return;
    }
    yield readContent({ ...place, into: shown, inControl });
    // A link's words are part of what its editor holds.
    for (const words of place.fieldRef && place.into ? shown : [])
      appendExcerpt(place.into ?? [], { ...words, follows: true });
    // A card's title is often a link of its own.
    const title = control.role === 'draggable' && parts.slice(position + 1).find(isControl);
    if (
      title &&
      title.role === 'link' &&
      title.name.every(({ passage }) => passage <= (shown[0]?.passage ?? Infinity))
    )
      shown.unshift(...title.name);
    const isBare =
      control.role === 'clickable' || (control.role === 'menuitem' && control.states.length === 0);
    const onlyWraps = isBare && shown.length === 0 && parts.length > position + 1;
    // A wrapper with no words of its own is clicked through the controls in it.
    if (onlyWraps && !givenName(element)) parts.splice(position, 1);
    else nameControl(control, element, shown, text.writer);
    if (element instanceof HTMLAnchorElement && survey.scope === 'document') {
      control.href = text.writer.aside(element.href, { context: { isUrl: true } });
    }
    const menu = survey.scope === 'document' && !place.fieldRef ? closedMenuOf(element) : [];
    if (menu.length > 0) control.menu = menu.map((entry) => text.writer.aside(entry));
    if (element.localName.includes('-') && control.role === 'clickable')
      this.nameless.push(control.ref);
  }

  /** A link round floated or positioned content has no box, and is there all the same. */
  private showsOnlyAChild({ element, view, place, bounds, drawn }: BoxVisit): boolean {
    if (!drawn || bounds.width * bounds.height > 0) return false;
    return [...element.children].some((child) => {
      const inner = boundsOf(child);
      return showsIn(inner, view.clip) && this.listing.admits(child, inner, place);
    });
  }

  private roleByLooks(
    { element, style, place }: BoxVisit,
    outer: OutlinePosition,
  ): string | undefined {
    // A label that lets the pointer through to its field is no control.
    if (style.pointerEvents === 'none') return undefined;
    const wordsBefore = (): string => this.listing.text.writer.textOf(place.into ?? []);
    const cursorStartsHere = style.cursor === outer.cursor ? undefined : style.cursor;
    const role =
      inferredRole(element, { cursorStartsHere, delegated: outer.delegated }) ??
      (place.into && !place.fieldRef && hasOwnClick(element, style, wordsBefore)
        ? 'clickable'
        : undefined);
    if (role !== 'clickable') return role;
    // A column listens for drops, and is listed as what it is.
    if (!place.into && element.localName !== 'td' && columnTitle(element, undefined))
      return undefined;
    if (!drawnSwitchState(element)) return drawnCheckboxState(element) ? 'checkbox' : role;
    // It is the artwork of a checkbox that has its line already.
    const field = element.closest('label')?.control;
    return field && this.listedFields.has(field) ? undefined : 'switch';
  }

  private placed(element: Element, role: string, bounds: Rect): Control {
    const control = newControl(element, role, bounds);
    const item = this.listing.places.add(control.ref, element, HOLDS_ITEMS.has(role));
    const hasState = control.states.some((state) =>
      /^(selected|pressed|(un)?checked)$/.test(state),
    );
    if (!hasState && isCurrent(element)) control.states.push('current');
    else if (!hasState && isIconOn(element)) control.states.push('on');
    // The item's first control with words in it says so for all.
    else if (
      item &&
      !this.emphasised.has(item) &&
      role !== 'button' &&
      element.textContent.trim()
    ) {
      this.emphasised.add(item);
      const emphasis = emphasisOf(item);
      if (emphasis) control.states.push(emphasis);
    }
    return control;
  }

  private listField(field: Element, control: Control, place: OutlinePosition): void {
    if (this.listedFields.has(field)) return;
    this.listedFields.add(field);
    this.listing.places.add(control.ref, field);
    this.listing.outline.partsAt(place).push(control);
  }
}
