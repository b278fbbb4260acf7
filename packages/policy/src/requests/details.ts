// What a person needs to know in order to decide: to whom, what, how much and how many.
import type { ElementFacts, PageRequest, ProtectedClass } from '@chaperone/core';
import { amountOfField, amountsIn, type Amount } from '../amounts.ts';
import { isMultiline } from '../protected-actions.ts';
import { webAddress } from '../sites.ts';
import { plain, wordsOf } from '../wording.ts';
import type { ChangedField } from './causes.ts';
import type { RequestField } from './fields.ts';
import {
  AMOUNT_FIELD,
  codeIn,
  isOn,
  isSecretField,
  RECIPIENT_FIELD,
  TEXT_FIELD,
} from './protected.ts';
import type { RequestFacts } from './read.ts';

/** One line of a card. Raw. */
export interface Detail {
  label: string;
  value: string;
  /** What it held before, for a field that was changed. */
  was?: string;
  /** It cannot be masked as reliably as the page is, so only the person may see it. */
  isPrivate?: boolean;
}

/** All that is known about one change. */
export interface Evidence {
  classes: ProtectedClass[];
  element?: ElementFacts | undefined;
  request?: RequestFacts | undefined;
  changed: ChangedField[];
  /** The page's question was put in a dialog, so it is surely about this change. */
  wasConfirmed?: boolean | undefined;
}

const ITEM_FIELD =
  /^(?:ids?|uids?|pks?|items?|\w+ ids|selected.*|\w+ selected|selection|files|paths)$/;
const LONGEST_HEADING = 100;
const MOST_CHANGED = 12;
const MOST_NAMED_ITEMS = 5;
const MOST_SENT_FIELDS = 6;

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

/** Several recipients, or the paragraphs of one text, make one line. */
function joined(details: Detail[]): Detail[] {
  return [...new Set(details.map(({ label }) => label))].map((label) => ({
    label,
    value: details.flatMap((each) => (each.label === label ? each.value : [])).join('\n'),
  }));
}

/** The fields of the request, or of the form, whose name or label fits. */
function fieldsNamed(name: RegExp, { request, element }: Evidence): Detail[] {
  const sent = (request?.fields ?? [])
    .filter((field) => field.depth <= 3 && isOn(field) && name.test(field.name))
    .map((field) => ({
      label: field.name.replace(/^./, (first) => first.toUpperCase()),
      value: field.value,
    }));
  if (sent.length > 0) return joined(sent);
  return (element?.form?.fields ?? [])
    .filter(({ value, type }) => value.trim() !== '' && type !== 'password')
    .filter((field) =>
      [wordsOf(field.label), wordsOf(field.name ?? '')].some((it) => name.test(it)),
    )
    .map(({ label, name: sentAs = '', value }) => ({ label: label || sentAs, value }));
}

export function pricesOf(evidence: Evidence): Amount[] {
  const { name = '', text = '', page } = evidence.element ?? {};
  return [
    ...[name, text, page?.total ?? '', page?.question ?? ''].flatMap(amountsIn),
    ...fieldsNamed(AMOUNT_FIELD, evidence).flatMap(({ value }) => amountOfField(value)),
  ];
}

function messageOf(evidence: Evidence): Detail[] {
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

function paymentOf(evidence: Evidence): Detail[] {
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

function itemDetailsOf({ request, element }: Evidence): Detail[] {
  const { items = [], counts = [], question = '' } = element?.page ?? {};
  // A question that gives its own number knows better than the rows that look selected.
  const selected = /\b\d+ \p{L}+/u.test(question) ? 0 : items.length;
  const count = Math.max(request ? itemsOf(request).length : 0, selected);
  const more = items.length > MOST_NAMED_ITEMS ? '\n…' : '';
  // A row's cells are masked by their column headings, which its plain text has lost.
  const names = {
    label: 'Which',
    value: items.slice(0, MOST_NAMED_ITEMS).join('\n') + more,
    isPrivate: true,
  };
  return [
    ...(counts.length > 0 ? [{ label: 'The page counts', value: counts.join(', ') }] : []),
    ...(count > 0 && counts.length === 0 ? [{ label: 'Items', value: String(count) }] : []),
    ...(items.length > 0 ? [names] : []),
  ];
}

function sentFieldsOf({ fields }: RequestFacts): Detail[] {
  const isShown = (field: RequestField): boolean =>
    !isSecretField(field) && !/csrf|xsrf/.test(field.name);
  const shown = fields.filter((field) => isShown(field) && field.value !== '');
  if (shown.length > MOST_SENT_FIELDS) return [];
  return shown.map(({ path, value }) => ({ label: path || 'Sends', value }));
}

/** For a change that nothing else explains. After a preview, say, the page no longer knows what was typed. */
function contentOf(evidence: Evidence): Detail[] {
  const sent = evidence.request ? sentFieldsOf(evidence.request) : [];
  return sent.length > 0 || !evidence.request ? sent : messageOf(evidence);
}

/** A terminal sends each key apart, and the first of them is not the command. */
function codeDetailsOf(code: string): Detail[] {
  if (/^[\r\n]+$/.test(code)) return [{ label: 'Key', value: 'Enter, which runs what was typed' }];
  return code.length > 1 ? [{ label: 'Code', value: code }] : [];
}

function distinct(details: Detail[]): Detail[] {
  return [...new Map(details.map((detail) => [JSON.stringify(detail), detail])).values()];
}

export function detailsOf(evidence: Evidence): Detail[] {
  const { classes, element, request } = evidence;
  const { question = '', heading = '', title = '' } = element?.page ?? {};
  // The main heading is often the site's name, and the nearest one the thing in hand.
  const nearest =
    (element?.surroundings.length ?? 0) <= LONGEST_HEADING ? element?.surroundings : '';
  const place = [...new Set([heading, nearest])].filter(Boolean).join(' › ') || title;
  const code = classes.includes('run-code') && request && codeIn(request);
  const specific: Detail[] = [
    ...(classes.includes('send') ? messageOf(evidence) : []),
    ...(classes.includes('buy') ? paymentOf(evidence) : []),
    ...(classes.includes('delete') ? itemDetailsOf(evidence) : []),
    ...(code ? codeDetailsOf(code.value) : []),
  ];
  const isSelection = ({ type }: ChangedField): boolean =>
    type === 'checkbox' && classes.includes('delete');
  const changed = evidence.changed
    .filter((field) => field.type !== 'password' && !isSelection(field))
    .filter(({ was, now }) => was.trim() !== now.trim())
    .filter(({ now }) => !specific.some(({ value }) => plain(value) === plain(now)))
    .map(({ label, was, now }) => ({
      label: label.replace(/[\s:*]+$/, '') || 'A field',
      value: now,
      was,
    }));
  const left = changed.length - MOST_CHANGED;
  const details = [
    ...specific,
    ...changed.slice(0, MOST_CHANGED),
    ...(left > 0 ? [{ label: 'Other changed fields', value: String(left) }] : []),
  ];
  return [
    ...(place ? [{ label: 'Page', value: place }] : []),
    ...(question && (classes.length > 0 || evidence.wasConfirmed)
      ? [{ label: 'The page asks', value: question }]
      : []),
    ...(details.length > 0 ? distinct(details) : contentOf(evidence)),
  ];
}
