// A model's targets, matched as a workflow's are, but on masked text, so that they answer no guesses.
import { fitOfName, wordsTest, type Fit } from '@chaperone/browser';
import { plainText, type Span } from '@chaperone/core';
import type { MaskedControl, PageControls } from '@chaperone/privacy';
import { z } from 'zod';
import { Text } from '../tool.ts';
import { bestGuesses, fitsPattern, isNearMiss, isPattern } from './near-misses.ts';

const Words = Text.pipe(z.string().trim().min(1).max(500)).optional();

export const Description = z.strictObject({
  role: Words,
  name: Words,
  label: Words,
  text: Words,
  near: Words,
});
export type Description = z.output<typeof Description>;

// A model that has not seen an element can only guess which of these the page made it.
const KIN = [
  ['textbox', 'searchbox', 'spinbutton', 'combobox'],
  ['combobox', 'listbox'],
  ['checkbox', 'switch', 'menuitemcheckbox'],
  ['button', 'link', 'clickable', 'menuitem', 'menuitemradio', 'tab', 'option', 'treeitem'],
  ['row', 'listitem', 'clickable', 'draggable'],
];
const TAKES_VALUE = /box$|^(radio|switch|slider|spinbutton)$/;
/** Their name is all that they show, so part of it names them. */
const SHOWS_AN_ITEM = /^(row|clickable|draggable|link|option|treeitem|column)$/;
/** The label, and a hint or two. */
const PASSAGES_OF_A_LABEL = 3;
const WORDS_OF_AN_ITEM = 4;

function hasRole({ role }: MaskedControl, wanted: string | undefined, fit: Fit): boolean {
  const plain = plainText(wanted ?? role);
  const isKin = KIN.some((kin) => kin.includes(role) && kin.includes(plain));
  return role === plain || (fit === 'loose' && isKin);
}

function testOf({ role, name, label, text }: Description, fit: Fit): (c: MaskedControl) => boolean {
  const naming = (words: string | undefined) => {
    const isAmong = wordsTest(words ?? '');
    return (control: MaskedControl, own: string): boolean => {
      if (words === undefined) return true;
      const named = fitOfName(own, words);
      if (named === 'exact' || fit === 'exact') return named === 'exact';
      if (isPattern(words) && fitsPattern(own, words)) return true;
      // Pressing "Delete account" for "Delete" would be a guess.
      const isItem = SHOWS_AN_ITEM.test(control.role) && own.split(' ').length >= WORDS_OF_AN_ITEM;
      return named === 'loose' || ((isItem || TAKES_VALUE.test(control.role)) && isAmong(own));
    };
  };
  const [isNamed, isLabelled, shows] = [naming(name), naming(label), naming(text)];
  return (control) =>
    hasRole(control, role, fit) &&
    (isNamed(control, control.name) || (fit === 'loose' && isNamed(control, control.text))) &&
    (isLabelled(control, control.name) || (fit === 'loose' && isLabelled(control, control.text))) &&
    (shows(control, control.text) || shows(control, control.name));
}

export const spanContains = (outer: Span, inner: Span | undefined): boolean =>
  !!inner && outer.start <= inner.start && inner.end <= outer.end;

/** Its row or, if it has none, the largest part of the page round it that holds no rival. */
export function spanAround(control: MaskedControl, rivals: MaskedControl[]): Span | undefined {
  return control.row ?? ownPartOf(control, rivals) ?? control.groups[0];
}

function ownPartOf(control: MaskedControl, rivals: MaskedControl[]): Span | undefined {
  const isOwn = (group: Span): boolean =>
    !rivals.some((rival) => rival !== control && spanContains(group, rival.groups[0]));
  return control.groups.findLast(isOwn);
}

/** Tags in a line each have their cross on the same side. Undefined where the line does not show which. */
function sideOfTheirWords(line: MaskedControl[]): 'before' | 'after' | undefined {
  const [first] = line;
  const isOneLine = line.every(({ groups: [own] }) => own?.start === first?.groups[0]?.start);
  const sides = (['before', 'after'] as const).filter((side) =>
    line.every(({ beside }) => beside[side]),
  );
  return isOneLine && sides.length === 1 ? sides[0] : undefined;
}

function nearWords(page: PageControls, rivals: MaskedControl[], near: string): MaskedControl[] {
  const found = nearExactly(page, rivals, near);
  // A heading that was guessed in the singular is often in the plural.
  return found.length === 0 && /\p{Ll}{4}$/u.test(near)
    ? nearExactly(page, rivals, `${near}s`)
    : found;
}

function nearExactly(page: PageControls, rivals: MaskedControl[], near: string): MaskedControl[] {
  const hasWords = wordsTest(near);
  const anywhere = near.replace(/^|$|\|/g, (bar) => (bar ? '*|*' : '*'));
  const hasThem = (text: string): boolean =>
    hasWords(text) || (near.includes('*') && fitsPattern(text, anywhere));
  const found = rivals.filter((rival) => hasThem(page.textOf(spanAround(rival, rivals))));
  // Several can share one row, as the crosses of its tags do. Between rows, nothing is chosen.
  const rows = new Set(found.map((each) => spanAround(each, rivals)?.start));
  if (found.length < 2 || rows.size > 1) return found;
  const side = sideOfTheirWords(found);
  const closest = found.filter((each) =>
    hasThem(side ? each.beside[side] : page.textOf(ownPartOf(each, found))),
  );
  return closest.length > 0 ? closest : found;
}

/** A menu that a page draws is called by its value. Its label is the text that it comes first after. */
function afterLabel(page: PageControls, label: string): MaskedControl[] {
  return page.all.filter(({ role, at, groups }, index) => {
    if (role === 'link' || role === 'scrollable' || role === 'column') return false;
    const first = Math.max(
      (page.all[index - 1]?.at ?? -1) + 1,
      at - PASSAGES_OF_A_LABEL,
      groups.at(-1)?.start ?? 0,
    );
    const before = Array.from({ length: Math.max(at - first, 0) }, (_, step) => first + step);
    return before.some((start) => {
      const words = page.textOf({ start, end: start + 1 });
      return fitOfName(words, label) ?? fitsPattern(words, label);
    });
  });
}

/** The controls that stand after the label that a target gives. */
function labelled(
  page: PageControls,
  among: MaskedControl[],
  wanted: Description,
): MaskedControl[] {
  const { role, label = role ? wanted.name : undefined, near } = wanted;
  const mayBeField = wanted.label !== undefined || TAKES_VALUE.test(role ?? '');
  const allowed = new Set(among);
  const rivals =
    label && mayBeField ? afterLabel(page, label).filter((each) => allowed.has(each)) : [];
  const fields = rivals.filter((each) => hasRole(each, role, 'loose') || role === 'combobox');
  return near === undefined ? fields : nearWords(page, fields, near);
}

/** The controls that a target names best. */
export function bestMatches(
  page: PageControls,
  among: MaskedControl[],
  wanted: Description,
  fits: Fit[] = ['exact', 'loose'],
): { matches: MaskedControl[]; fit: Fit } {
  for (const fit of fits) {
    const named = among.filter(testOf(wanted, fit));
    const fields = named.filter(({ role }) => TAKES_VALUE.test(role));
    const rivals = wanted.label !== undefined && fields.length > 0 ? fields : named;
    const matches = wanted.near === undefined ? rivals : nearWords(page, rivals, wanted.near);
    if (matches.length === 0) continue;
    // A link or a tab that is called "Labels" is not the field that has that label.
    const isNoField = wanted.label !== undefined && fields.length === 0;
    const after = isNoField ? labelled(page, among, wanted) : [];
    return after.length > 0 ? { matches: after, fit: 'loose' } : { matches, fit };
  }
  return { matches: labelled(page, among, wanted), fit: 'loose' };
}

/** Of several matches of a pattern: those of the very role, and of the first alternative that has any. */
export function preferredAmong(
  matches: MaskedControl[],
  { role, name, label, text }: Description,
  isNew: (control: MaskedControl) => boolean,
): MaskedControl[] {
  const pattern = name ?? label ?? text ?? '';
  if (!isPattern(pattern)) return matches;
  const ofRole = matches.filter((control) => hasRole(control, role, 'exact'));
  const rivals = ofRole.length > 0 ? ofRole : matches;
  const best = bestGuesses(rivals, pattern, isNew);
  return best.length > 0 ? best : rivals;
}

/** The menus that have an option, and the radio buttons that are one. */
export function offering(
  page: PageControls,
  among: MaskedControl[],
  { option, near }: { option: string; near: string | undefined },
): MaskedControl[] {
  const offers = ({ options, role, name }: MaskedControl, words: string): boolean =>
    (options ?? (role === 'radio' ? [name] : [])).some((label) => fitsPattern(label, words));
  const byAlternative = option.split('|').map((words) => {
    const rivals = among.filter((control) => offers(control, words));
    return near === undefined ? rivals : nearWords(page, rivals, near);
  });
  return byAlternative.find(({ length }) => length > 0) ?? [];
}

/** The controls whose name is nearly the one that a target gives. */
export function nearMisses(among: MaskedControl[], wanted: Description): MaskedControl[] {
  const { role, near, name = wanted.text } = wanted;
  if (name === undefined || near !== undefined || wanted.label !== undefined) return [];
  return among.filter((control) => hasRole(control, role, 'loose') && isNearMiss(control, name));
}

/** As for a target, except that `text` matches any part of a control's words, since nothing is pressed. */
export function allMatches(page: PageControls, { text, ...wanted }: Description): MaskedControl[] {
  const part = plainText(text ?? '');
  const among = page.all
    .filter(({ role }) => role !== 'scrollable' || wanted.role === role)
    .filter((control) => plainText(`${control.name} ${control.text}`).includes(part));
  const { matches } = bestMatches(page, among, wanted);
  if (!isPattern(wanted.name ?? wanted.label ?? '')) return matches;
  // "Revoke*" names all that it fits, also where one of them is called just "Revoke".
  const fitting = bestMatches(page, among, wanted, ['loose']).matches;
  const isOfRole = (control: MaskedControl): boolean => hasRole(control, wanted.role, 'exact');
  const all = new Set([...matches, ...fitting.filter(isOfRole)]);
  return among.filter((control) => all.has(control));
}
