// What a page says about something that was just submitted. All of it is raw.
import { nameOf } from '../acting/facts.ts';
import { fieldType, fieldValue, isField, isNativeField } from '../fields.ts';
import { attribute } from '../tree.ts';
import { takeStoppedFields } from '../validation.ts';
import { plain } from './target.ts';
import { visibleElements, visibleText } from './visible.ts';

export interface Complaints {
  /** The page's own error messages. */
  errors: string[];
  /** The fields at which the browser's validation has stopped a form since it was last asked. */
  invalid: string[];
  /** A field still holds something that was entered, as when a form is sent back. */
  holdsEntries: boolean;
}

const LONGEST_NOTICE = 300;
const MARKED_AS_ERROR = /(?<!no-?|has-?|with-?)(?:error|danger|invalid-feedback|failure)/i;
const MARKED_AS_SUCCESS = /success|confirm|toast|flash|notice|snackbar/i;
const SOUNDS_BAD =
  /\b(?:error|invalid|failed|could ?n[o'’]t|cannot|can['’]t|not (?:be |been )?(?:valid|saved|allowed|accepted|found)|must|is required|already (?:exists?|taken|registered|in use)|rejected|please (?:correct|enter))\b/i;
const SOUNDS_GOOD =
  /\b(?:success\w*|saved|added|created|updated|sent|submitted|received|deleted|removed|confirmed|booked|placed|thanks?|done)\b/i;
const CONTROLS = 'a[href], button, input, select, textarea, option, label';

const marksOf = (element: Element): string => `${attribute(element, 'class') ?? ''} ${element.id}`;
const isAnnounced = (element: Element): boolean =>
  element.matches('[role=alert], [role=status], [aria-live], output');
const hasOwnText = (element: Element): boolean =>
  [...element.childNodes].some((node) => node instanceof Text && node.data.trim());

function isRed(element: Element): boolean {
  const [red = 0, green = 0, blue = 0] = (
    getComputedStyle(element).color.match(/[\d.]+/g) ?? []
  ).map(Number);
  return red > 150 && green < red * 0.4 && blue < red * 0.5;
}

/** The texts of the innermost elements that pass a test and are of a message's length. */
function noticesAmong(elements: Element[], test: (element: Element) => boolean): string[] {
  const found = elements.filter((element) => !element.matches(CONTROLS) && test(element));
  const texts = found
    .filter((outer) => !found.some((inner) => inner !== outer && outer.contains(inner)))
    .filter((element) => !element.querySelector('input, select, textarea'))
    .map((element) => visibleText(element));
  return [
    ...new Set(texts.filter((text) => /\p{L}{2}/u.test(text) && text.length <= LONGEST_NOTICE)),
  ];
}

const describersOf = (field: Element): string[] =>
  `${attribute(field, 'aria-errormessage') ?? ''} ${attribute(field, 'aria-describedby') ?? ''}`.split(
    ' ',
  );

export function complaints(entered: string[]): Complaints {
  const elements = visibleElements();
  const fields = elements.filter(
    (element) => isField(element) && fieldType(element) !== 'password',
  );
  const values = new Set(entered.map(plain).filter(Boolean));
  const holdsEntries = fields.some((field) => values.has(plain(fieldValue(field))));
  const marked = fields.filter((field) => attribute(field, 'aria-invalid') === 'true');

  const isError = (element: Element): boolean => {
    if (element.closest('td, pre, code') && !element.closest('form')) return false;
    if (MARKED_AS_ERROR.test(marksOf(element))) return true;
    const standsOut = isAnnounced(element) || (hasOwnText(element) && isRed(element));
    return standsOut && SOUNDS_BAD.test(element.textContent ?? '');
  };
  const errors = noticesAmong(elements, isError).map((text) => {
    const isIts = (id: string): boolean => {
      const describer = id ? document.getElementById(id) : null;
      return describer !== null && visibleText(describer) === text;
    };
    const field = marked.find((each) => describersOf(each).some(isIts));
    return field ? `${labelOf(field)}: ${text}` : text;
  });
  if (errors.length === 0)
    errors.push(...marked.map((field) => `${labelOf(field)}: marked as not valid.`));
  const invalid = takeStoppedFields().flatMap((field) =>
    isNativeField(field) && field.isConnected && !field.validity.valid
      ? `${labelOf(field)}: ${field.validationMessage}`
      : [],
  );
  return { errors, invalid, holdsEntries };
}

function labelOf(field: Element): string {
  return nameOf(field).replace(/[\s:*]+$/, '') || 'A field';
}

/** What may say that something has worked, the likeliest first. */
export function confirmations(): string[] {
  const elements = visibleElements().filter((element) => !element.closest('nav, table, footer'));
  const marked = noticesAmong(
    elements,
    (each) => isAnnounced(each) || MARKED_AS_SUCCESS.test(marksOf(each)),
  );
  const worded = noticesAmong(
    elements,
    (each) => hasOwnText(each) && SOUNDS_GOOD.test(each.textContent ?? ''),
  );
  const both = marked.filter((text) => SOUNDS_GOOD.test(text));
  return [...new Set([...both, ...worded, ...marked])].filter((text) => !SOUNDS_BAD.test(text));
}

/** The text of the smallest block round each place where these words stand. */
export function phrasesWith(root: Element, words: string): string[] {
  const found = new Map<Element, string>();
  visibleText(root, (element, text) => {
    const isBlock =
      element === root || !/^(inline|contents)$/.test(getComputedStyle(element).display);
    if (!isBlock || !plain(text).includes(plain(words))) return;
    if (![...found.keys()].some((inner) => element.contains(inner)))
      found.set(element, text.replace(/\s+/g, ' ').trim());
  });
  return [...found.values()];
}
