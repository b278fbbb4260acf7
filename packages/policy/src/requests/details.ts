// What a person needs to know in order to decide: to whom, what, how much and how many.
import {
  capitalised,
  unaccentedText,
  type ElementFacts,
  type Item,
  type PageRequest,
} from '@chaperone/core';
import { amountOfField, amountsIn, type Amount } from '../amounts.ts';
import { isMultiline } from '../protected-actions.ts';
import { webAddress } from '../sites.ts';
import { AGREES, RECIPIENT_FIELD, SAVES, saysItCreates, wordsInCode } from '../wording.ts';
import { NAMELESS_MENU } from './causes.ts';
import type { ChangedField } from './changed-field.ts';
import { joined, type Detail, type RequestEvidence } from './detail.ts';
import { isPartOfBulkAction } from './evidence.ts';
import type { RequestField } from './fields.ts';
import {
  bulkMenuOf,
  heldByForm,
  keyInWords,
  labelOf,
  makesNew,
  recordInForm,
  recordInTitle,
  maskingContextOf,
  NAMELESS_FIELD,
  contextOfChange,
} from './form-details.ts';
import { AMOUNT_FIELD, codeIn, isOn, isSecretField, TEXT_FIELD } from './protected.ts';
import { changesByItself, type RequestFacts } from './read.ts';
import { isInState, isTyped, recordInState, stateDetailsOf } from './state-details.ts';
import { stateOfToggle } from './toggles.ts';
import { unsentFormOf } from './unsent-form.ts';
import { namesAnItem } from './names.ts';

const ITEM_FIELD =
  /^(?:ids?|uids?|pks?|items?|\w+ ids|selected.*|\w+ selected|selection|files|paths)$/;
const LONGEST_HEADING = 100;
const MOST_CELLS = 4;
const MOST_SENT_FIELDS = 6;
const MOST_UNCHANGED = 2;

/** An app may store "72 hours" as `72_hours`. */
const spellingOf = (value: string): string => unaccentedText(value.replaceAll('_', ' '));

/** What pressing an element would post, if the browser sends its form as it stands. */
export function formPostOf(element: ElementFacts | undefined): PageRequest | undefined {
  const { method, action = '', sends } = element?.form ?? {};
  const posts = method === 'post' && sends !== undefined && webAddress(action);
  return posts ? { method: 'POST', url: action, body: sends } : undefined;
}

/** The ids of the things that a request acts on. */
export function itemsOf({ fields }: RequestFacts): string[] {
  const listed = fields.filter((field) => ITEM_FIELD.test(field.name) && isOn(field));
  return [...new Set(listed.flatMap(({ value }) => value.split(',')))];
}

/** How many things the page's own question counts, as in "Orders: 15". */
export function countedBy(element: ElementFacts | undefined): number {
  const counts = (element?.page?.counts ?? []).map((line) => Number(/\d+$/.exec(line)?.[0]));
  return counts.reduce((sum, count) => sum + count, 0);
}

/** The fields of the request, or of the form, whose name or label fits. */
function fieldsNamed(name: RegExp, { request, element, stateChanges }: RequestEvidence): Detail[] {
  const sent = (stateChanges?.flatMap(({ fields }) => fields) ?? request?.fields ?? [])
    .filter((field) => field.depth <= 3 && isOn(field) && name.test(field.name))
    .map((field) => ({
      label: capitalised(field.name),
      value: field.value,
    }));
  if (sent.length > 0) return joined(sent);
  return (element?.form?.fields ?? [])
    .filter(({ value, type }) => value.trim() !== '' && type !== 'password')
    .filter((field) =>
      [wordsInCode(field.label), wordsInCode(field.name ?? '')].some((it) => name.test(it)),
    )
    .map((field) => ({
      label: field.label || (field.name ?? ''),
      value: field.value,
      context: maskingContextOf(field),
    }));
}

export function pricesOf(evidence: RequestEvidence): Amount[] {
  const { name = '', text = '', page } = evidence.element ?? {};
  return [
    ...[name, text, page?.total ?? '', page?.question ?? ''].flatMap(amountsIn),
    ...fieldsNamed(AMOUNT_FIELD, evidence).flatMap(({ value }) => amountOfField(value)),
  ];
}

function messageOf(evidence: RequestEvidence): Detail[] {
  const named = fieldsNamed(TEXT_FIELD, evidence);
  const written = (evidence.element?.form?.fields ?? [])
    .filter((field) => isMultiline(field) && field.value.trim() !== '')
    .map(({ label, value }) => ({ label: label || 'Text', value }));
  return [
    ...fieldsNamed(RECIPIENT_FIELD, evidence),
    ...fieldsNamed(/^subject$/, evidence),
    ...(named.length > 0 ? named : written),
  ];
}

function paymentOf(evidence: RequestEvidence): Detail[] {
  const { name = '', page } = evidence.element ?? {};
  const most = (text: string): number => Math.max(0, ...amountsIn(text).map(({ value }) => value));
  // Beside a button that names the price, a smaller one on the page is only a part, such as the postage.
  const total = page && most(page.total) >= most(name) ? page.total : '';
  return [
    ...(total ? [{ label: 'The page says', value: total }] : []),
    ...fieldsNamed(AMOUNT_FIELD, evidence),
    ...fieldsNamed(RECIPIENT_FIELD, evidence),
    ...fieldsNamed(/^(?:quantity|qty)$/, evidence),
  ];
}

/** A row's menu may offer "New file", which has nothing to do with that row. An id of any kind could be the row's. */
function createsBesideRow({ request, element }: RequestEvidence): boolean {
  if (!request || !element?.isInPopUp || !/^(?:new|create) /i.test(element.name)) return false;
  const names = (element.page?.items ?? []).map(({ name }) => wordsInCode(name.text));
  const mayBeRow = (value: string): boolean =>
    /\d/.test(value) || names.some((name) => wordsInCode(value).includes(name));
  return (
    !namesAnItem(request) &&
    !request.steps.some(mayBeRow) &&
    !request.fields.some((field) => !changesByItself(field) && mayBeRow(field.value))
  );
}

/** The rows that the change is about, and how many there are. */
export function itemsIn(evidence: RequestEvidence): { items: Item[]; count: number } {
  const { request, element, changed, classes } = evidence;
  if (createsBesideRow(evidence)) return { items: [], count: 0 };
  const { items = [], selected, question = '' } = element?.page ?? {};
  const rows = changed.flatMap((field) => (field.item && !isSelection(field) ? field.item : []));
  // Fields in several rows, or in a row that only labels its field, belong to no one item.
  const isOfOneItem = rows.every(({ name }) => name.text === rows[0]?.name.text);
  const isOnlyLabel = changed.some(({ caption }) => caption && caption === rows[0]?.name.text);
  const edited = isOfOneItem && !isOnlyLabel ? rows : [];
  const isOwnRow = items.length > 0 && selected === undefined;
  // A row can stay selected while a form beside the list is saved.
  const isAboutForm = changed.some(({ type }) => !/checkbox|select/.test(type));
  if (!isOwnRow && (isAboutForm || edited.length > 0))
    return { items: edited.slice(0, 1), count: Math.min(edited.length, 1) };
  // A question that gives its own number knows better than the rows that look selected.
  const shown = /\b\d+ \p{L}+/u.test(question) ? 0 : (selected ?? items.length);
  const isAboutSeveral = !isOwnRow && (selected !== undefined || classes.includes('delete'));
  const count = Math.max(request && isAboutSeveral ? itemsOf(request).length : 0, shown);
  return { items: shown > 0 ? items : [], count };
}

/** A tick that only selects its row. */
function isSelection(field: ChangedField): boolean {
  return field.type === 'checkbox' && isPartOfBulkAction(field);
}

/** A group of radio buttons is one field, whose value is the label of the one that is on. */
function asOneChoice(radio: ChangedField, changed: ChangedField[]): ChangedField[] {
  if (radio.now !== 'on') return [];
  const before =
    changed.find(({ name, now }) => name && name === radio.name && now === 'off') ??
    radio.chosenBefore;
  const [was, now] = [before ? labelOf(before) : '', labelOf(radio)];
  // In a table, what passes for its group may be only its own row.
  const group = radio.group === now ? undefined : radio.group;
  const label = group ?? capitalised(wordsInCode(radio.name) || 'choice');
  return [{ ...radio, label, caption: undefined, was, now }];
}

/** The fields whose change is worth telling. Where a row's own box saves itself, that tick is the change. */
export function fieldsToTell(evidence: RequestEvidence): ChangedField[] {
  const { changed, element, request } = evidence;
  // A drawn menu with no label of its own is named by what it sets.
  const stored = stateDetailsOf(evidence).filter(({ was }) => was !== undefined);
  const named = (field: ChangedField): string => {
    const [label, now] = [labelOf(field), spellingOf(field.now)];
    const set = stored.find(({ value }) => stored.length === 1 || spellingOf(value) === now);
    if (label === NAMELESS_MENU && set) return set.label;
    if (label !== NAMELESS_FIELD) return label;
    // A box that a cell has opened edits that cell's column. Any other goes by the name that it is sent under.
    const sent = request?.fields.find(({ name, value }) => name && value && value === field.now);
    return (
      (element?.isInPopUp && element.page?.column) ||
      capitalised(sent?.name ?? (/textarea|contenteditable/.test(field.type) ? 'text' : label))
    );
  };
  const told = changed
    .filter((field) => isInState(field, evidence))
    .flatMap((field) => (field.type === 'radio' ? asOneChoice(field, changed) : field))
    .filter((field) => field.type !== 'password' && !field.filters)
    .filter((field) => !isSelection(field) || field.ref === element?.ref)
    .filter(({ was, now }) => was.trim() !== now.trim())
    .map((field) => ({ ...field, label: named(field) }));
  // A field that the page has drawn anew is known twice. Ticks that read alike are still several.
  const isRedrawn = (field: ChangedField, at: number): boolean =>
    field.type !== 'checkbox' &&
    told
      .slice(at + 1)
      .some(
        ({ label, was, now, item }) =>
          !item && label === field.label && was === field.was && now === field.now,
      );
  return told.filter((field, at) => !isRedrawn(field, at));
}

function itemDetailsOf(evidence: RequestEvidence): Detail[] {
  const { counts = [], selected } = evidence.element?.page ?? {};
  const { items, count } = itemsIn(evidence);
  const cells =
    items.length > 1 ? items.map(({ name }) => name) : (items[0]?.cells.slice(0, MOST_CELLS) ?? []);
  const isCounted = counts.length === 0 && (count > 1 || (count > 0 && selected !== undefined));
  return [
    ...(counts.length > 0 ? [{ label: 'The page counts', value: counts.join(', ') }] : []),
    ...(isCounted ? [{ label: 'Items', value: String(count) }] : []),
    ...(cells.length > 1
      ? [{ label: 'Which', value: cells.map(({ text }) => text).join(' · '), cells }]
      : []),
  ];
}

function sentFieldsOf({ fields }: RequestFacts): Detail[] {
  const isShown = (field: RequestField): boolean =>
    !isSecretField(field) && !changesByItself(field) && !/^[\da-f-]{32,}$/i.test(field.value);
  const shown = fields.filter((field) => isShown(field) && field.value !== '');
  if (shown.length > MOST_SENT_FIELDS) return [];
  return shown.map(({ path, value }) => ({
    label: keyInWords(path) || 'Sends',
    value,
    context: { label: path || 'Sends' },
  }));
}

/** What a request adds to its item and its button: not their ids, nor their words again. */
function newsIn(request: RequestFacts, pressed: string, items: Item[]): Detail[] {
  const names = items.map(({ name }) => wordsInCode(name.text));
  const known = [wordsInCode(pressed), ...request.operations, ...names];
  const fields = request.fields.filter(
    ({ name, value }) => !/\bu?id$/.test(name) && !known.includes(wordsInCode(value)),
  );
  return sentFieldsOf({ ...request, fields });
}

/** For a change that nothing else explains. After a preview, say, the page no longer knows what was typed. */
function contentDetails(evidence: RequestEvidence): Detail[] {
  // An app that sends each key as it is typed has nothing in the request of its button.
  const held = heldByForm(evidence);
  if (held.length > 0) return held;
  const sent = evidence.request ? sentFieldsOf(evidence.request) : [];
  return sent.length > 0 || !evidence.request ? sent : messageOf(evidence);
}

/** A terminal sends each key apart, and the first of them is not the command. */
function codeDetailsOf(code: string): Detail[] {
  if (/^[\r\n]+$/.test(code)) return [{ label: 'Key', value: 'Enter, which runs what was typed' }];
  return code.length > 1 ? [{ label: 'Code', value: code }] : [];
}

/** For a form whose page names no record: the row that led to it, or the little else that the form holds. */
function recordDetailsOf(evidence: RequestEvidence): Detail[] {
  const { element, leadUp } = evidence;
  if (element?.page?.owner ?? itemsIn(evidence).items[0] ?? recordInState(evidence)) return [];
  if (!makesNew(evidence) && (recordInForm(evidence) ?? recordInTitle(evidence))) return [];
  const cells = leadUp?.openedFrom?.cells.slice(0, MOST_CELLS);
  if (cells)
    return [
      { label: 'Opened from the row', value: cells.map(({ text }) => text).join(' · '), cells },
    ];
  const isSmall = element?.submits && (element.form?.fields.length ?? 0) <= MOST_UNCHANGED;
  return isSmall && evidence.classes.length === 0 ? heldByForm(evidence) : [];
}

function distinct(details: Detail[]): Detail[] {
  return [...new Map(details.map((detail) => [JSON.stringify(detail), detail])).values()];
}

export function detailsOf(evidence: RequestEvidence): Detail[] {
  const { classes, element, request } = evidence;
  const { question = '', heading = '', section = '', title = '' } = element?.page ?? {};
  // The main heading is often the site's name, and the nearest one the thing in hand.
  const nearest = section.length <= LONGEST_HEADING ? section : '';
  const place = [...new Set([heading, nearest])].filter(Boolean).join(' › ') || title;
  const code = classes.includes('run-code') && request && codeIn(request);
  const specific: Detail[] = [
    ...(classes.includes('send') ? messageOf(evidence) : []),
    ...(classes.includes('buy') ? paymentOf(evidence) : []),
    // A button may be sent under the name that its code could have.
    ...(code && code.value !== element?.name ? codeDetailsOf(code.value) : []),
  ];
  const state = stateDetailsOf(evidence);
  const detailOf = (field: ChangedField): Detail => ({
    label: field.label,
    value: field.now,
    was: field.was,
    context: contextOfChange(field),
    // What is deployed was edited earlier, in forms that have been closed since.
    ...(classes.includes('deploy') && { owner: field.record }),
  });
  const fields = fieldsToTell(evidence).map(detailOf);
  const isNew = (detail: Detail, told: Detail[]): boolean =>
    !told.some(({ value }) => spellingOf(value) === spellingOf(detail.value));
  const changed = fields.filter((field) => isNew(field, specific));
  // A field that saves itself at each key is held at the first, and the yes covers the rest.
  const typedIn = fieldsToTell(evidence).find(({ ref }) => ref === element?.field?.ref);
  const isHalfTyped = ({ was, value }: Detail): boolean =>
    was !== undefined && was === typedIn?.was && value !== typedIn.now && isTyped(typedIn);
  // The title names the record, if there is only one.
  const namesOtherRecord = ({ owner }: Detail): boolean =>
    owner !== undefined && (state.length > 1 || !recordInState(evidence));
  const details = [
    ...specific,
    ...bulkMenuOf(evidence),
    ...itemDetailsOf(evidence),
    ...changed,
    ...state.filter(
      (detail) =>
        !isHalfTyped(detail) &&
        (namesOtherRecord(detail) || isNew(detail, [...specific, ...changed])),
    ),
  ];
  // All that a new record is given is news, also what its form came with.
  const isNewRecord = fields.length > 0 && saysItCreates([element?.name ?? '', heading]);
  if (isNewRecord) details.push(...heldByForm(evidence).filter((it) => isNew(it, details)));
  if (fields.length > 0)
    details.push(...recordDetailsOf(evidence).filter((it) => isNew(it, details)));
  details.push(...unsentFormOf(evidence));
  const { drafted = [], unsent = [] } = evidence.leadUp ?? {};
  const storesAll = classes.includes('deploy') || SAVES.test(unaccentedText(element?.name ?? ''));
  if (storesAll && state.length === 0) details.push(...unsent);
  // The press that ends a draft carries no change of its own.
  const isBare = details.length === 0 && itemsIn(evidence).items.length === 0 && !evidence.onto;
  const endsDraft = (isBare && !classes.includes('delete')) || classes.includes('deploy');
  const earlier = endsDraft ? fieldsToTell({ classes, changed: drafted }) : [];
  details.push(
    ...earlier.map((field) => ({
      ...detailOf(field),
      label: `${field.label} (entered before this)`,
    })),
  );
  // A press may first store something else, such as which panels are open.
  const isHeld = ({ now }: ChangedField): boolean =>
    !!request?.fields.some(({ value }) => spellingOf(value).includes(spellingOf(now)));
  const isPrelude = request && request.method !== 'MESSAGE' && !earlier.every(isHeld);
  if (isPrelude && !request.loads)
    details.push({
      label: 'This request',
      value: 'does not hold all of these. A yes also lets the same press go on to store them',
    });
  details.push(...stateOfToggle(evidence));
  const isTold = details.length > 0 || itemsIn(evidence).items.length > 0 || evidence.onto;
  // A row's link may show the value that it replaces, and only the request has the new one.
  const namesOnlyItem =
    classes.length === 0 && fields.length + state.length + earlier.length === 0 && !evidence.onto;
  const sent =
    request && namesOnlyItem ? newsIn(request, element?.name ?? '', itemsIn(evidence).items) : [];
  // Above a reply, a question is mostly the other person's.
  const isAsked =
    classes.some((each) => each !== 'send' && each !== 'move-value') ||
    (classes.includes('send') && specific.length === 0) ||
    evidence.wasConfirmed ||
    (AGREES.test(unaccentedText(element?.name ?? '')) && !classes.includes('send')) ||
    element?.isInPopUp;
  return [
    ...(place ? [{ label: 'Page', value: place }] : []),
    ...(question && isAsked ? [{ label: 'The page asks', value: question }] : []),
    ...(evidence.leadUp?.menu ? [{ label: 'Opened with', value: evidence.leadUp.menu }] : []),
    ...distinct(isTold ? [...details, ...sent] : contentDetails(evidence)),
  ];
}
