// A change in one line and in the page's own words: "Close ‘Oil the hinge’".
import {
  capitalised,
  unaccentedText,
  type Cell,
  type ElementFacts,
  type Item,
  type TextContext,
} from '@chaperone/core';
import {
  AGREES,
  classesWorded,
  SAVES,
  saysItCreates,
  withoutShortcut,
  wordsInCode,
} from '../wording.ts';
import { moveBetween } from './causes.ts';
import type { ChangedField } from './changed-field.ts';
import type { RequestEvidence } from './detail.ts';
import { fieldsToTell, itemsIn } from './details.ts';
import {
  contextOfChange,
  isAddressOfNew,
  makesNew,
  newRecordIn,
  recordInForm,
  recordInTitle,
} from './form-details.ts';
import { isOn } from './protected.ts';
import { stepsOfPath } from './read.ts';
import { toggleIn } from './toggles.ts';
import { buttonToCome } from './unsent-form.ts';
import { recordInState, stateDetailsOf } from './state-details.ts';

/** A string is the product's own words. A cell is raw text from the page, to be masked under its heading. */
export type Phrase = (string | Cell)[];

const LONGEST_VALUE = 60;
const LONGEST_COMMAND = 60;
const SHORTEST_ECHO = 4;

const quoted = (cell: Cell): Phrase => ['‘', cell, '’'];
const says = (text: string, { name }: Item): boolean =>
  unaccentedText(text).includes(unaccentedText(name.text));

/** A control in a table may show one of its row's values, which only the column's heading gives away. */
export function wordsAsCell(text: string, element: ElementFacts | undefined): Cell {
  const { column, items = [] } = element?.page ?? {};
  const isValue = /\d/.test(text) || items[0]?.cells.some((cell) => cell.text === text);
  return column && isValue && !element?.field ? { text, heading: column } : { text };
}

function fromTo(heading: string, was: string, now: string, context?: TextContext): Phrase {
  const value = (text: string): Phrase[number] =>
    text.trim() ? { text: text.trim(), heading, context } : '(empty)';
  const isLong = Math.max(was.length, now.length) > LONGEST_VALUE;
  return isLong ? [': edited'] : [': ', value(was), ' → ', value(now)];
}

function ofMove({ element, onto }: RequestEvidence): Phrase | undefined {
  if (!element || !onto) return undefined;
  // A handle is known by its card. A card has words of its own, whatever row or column holds it.
  const [item] = element.page?.items ?? [];
  const isCard = /\p{L}{2}/u.test(element.text) && !(item && says(element.text, item));
  const name = item && !isCard ? item.name : { text: element.text || element.name };
  const move = moveBetween(element, onto);
  if (move) return [...quoted(name), ...fromTo('', move.from, move.to)];
  return ['Drag ', ...quoted(name), ' onto ', ...quoted({ text: onto.name || onto.text })];
}

/** A menu above a list says what to do with the ticked rows. Their own column may hold the old value. */
function ofBulkChoice({ label, name, now }: ChangedField, items: Item[], which: Phrase): Phrase {
  if (/\baction\d?\b/i.test(`${label} ${name}`)) return [{ text: now }, ': ', ...which];
  const words = wordsInCode(`${label} ${name}`).split(' ');
  const cells = items.map((item) =>
    item.cells.find(({ heading = '' }) => words.includes(wordsInCode(heading))),
  );
  const [{ heading = '', text = '' } = {}] = cells;
  if (heading && cells.every((cell) => cell?.text === text))
    return [{ text: heading }, ' of ', ...which, ...fromTo(heading, text, now)];
  return [{ text: label }, ' ', ...quoted({ text: now, heading: label }), ' for ', ...which];
}

function ofOneField(
  field: ChangedField,
  evidence: RequestEvidence,
  which: Phrase | undefined,
): Phrase {
  const { label, was, now, item, type } = field;
  const { items } = itemsIn(evidence);
  const isBulk = type === 'select' && !item && evidence.element?.page?.selected !== undefined;
  if (isBulk && which) return ofBulkChoice(field, items, which);
  const isItem = items[0] !== undefined && recordIn(evidence) === items[0].name;
  const isNamed =
    !which ||
    (isItem &&
      items.slice(0, 1).some((it) => says(label, it) || (type === 'radio' && says(now, it))));
  return [
    { text: label },
    ...(isNamed ? [] : [' of ', ...which]),
    ...fromTo(label, was, now, contextOfChange(field)),
  ];
}

/** A control that shows its row's value, and sends a new one under the name of its column. */
function ofCell(
  { element, request }: RequestEvidence,
  shown: string,
  which: Phrase,
): Phrase | undefined {
  const { column = '', selected } = element?.page ?? {};
  const fields = request?.fields ?? [];
  const flags = /^(?:yes|no|on|off)$/i.test(shown)
    ? fields.filter(({ value }) => /^(?:[01]|true|false)$/.test(value))
    : [];
  const ofColumn = fields.find(
    ({ name }) => name && name === wordsInCode(column) && !/^actions?$/.test(name),
  );
  const sent = ofColumn ?? (flags.length === 1 ? flags[0] : undefined);
  if (!sent || selected !== undefined) return undefined;
  const heading = ofColumn ? column : sent.name;
  const [on, off] = /^(?:yes|no)$/i.test(shown) ? ['yes', 'no'] : ['on', 'off'];
  const [was, now] = flags.includes(sent)
    ? [shown.toLowerCase(), isOn(sent) ? on : off]
    : [shown, sent.value];
  return [{ text: capitalised(heading) }, ' of ', ...which, ...fromTo(heading, was, now)];
}

/** A control that shows a state or a place, such as "Not flagged" or "Drafts". Only the request has the verb. */
function ofRequest({ request }: RequestEvidence, shown: string, which: Phrase): Phrase | undefined {
  const words = wordsInCode(shown);
  // The last is the narrowest, as in `?task=mail&action=mark`.
  const verb = request?.operations.at(-1);
  if (!verb || words.includes(verb) || words.length < SHORTEST_ECHO) return undefined;
  const echo = request?.fields.find(({ value }) => {
    const sent = wordsInCode(value);
    const isAlike = words.includes(sent) || sent.endsWith(words);
    return sent !== verb && sent.length >= SHORTEST_ECHO && isAlike;
  });
  return echo && [{ text: capitalised(verb) }, ' ', ...which, ': ', { text: echo.value }];
}

function ofState(evidence: RequestEvidence): Phrase | undefined {
  const [first] = stateDetailsOf(evidence);
  if (!first) return undefined;
  const { label, owner, was, value } = first;
  const subject: Phrase = [{ text: label }, ...(owner ? [' of ', ...quoted(owner)] : [])];
  if (was === undefined) return [...subject, ': ', ...quoted({ text: value })];
  return [...subject, ...fromTo(label, was, value)];
}

/** Entries that went one way between two lists. */
function ofLists(fields: ChangedField[], which: Phrase | undefined): Phrase | undefined {
  const [taker, giver] = [true, false].map((takes) =>
    fields.find(({ taken }) => taken && taken.length > 0 === takes),
  );
  if (fields.length !== 2 || !taker?.taken || !giver) return undefined;
  const [text = '', ...others] = taker.taken;
  return [
    'Move ',
    ...(others.length > 0
      ? [`${taker.taken.length} entries`]
      : quoted({ text, context: contextOfChange(taker) })),
    ' from ',
    ...quoted({ text: giver.label }),
    ' to ',
    ...quoted({ text: taker.label }),
    ...(which ? [' for ', ...which] : []),
  ];
}

/** A deletion that the control did not speak of, such as a draft's. Only its address says of what. */
function ofSideDeletion({ request, element, key }: RequestEvidence): Phrase | undefined {
  if (request?.method !== 'DELETE' || !element || element.field || key) return undefined;
  const label = element.name || element.text;
  const text = stepsOfPath(request.path).at(-1) ?? '';
  const isName = request.steps.at(-1) === '' && /\p{L}[ .]\S/u.test(text);
  if (!isName || label.length > LONGEST_COMMAND || classesWorded(label).includes('delete'))
    return undefined;
  return ['Delete ', ...quoted({ text }), ', after “', wordsAsCell(label, element), '”'];
}

function recordIn(evidence: RequestEvidence): Cell | undefined {
  const { element, leadUp } = evidence;
  const [item] = itemsIn(evidence).items;
  // What a new record is made beside is not that record.
  const [owner, opener] = makesNew(evidence)
    ? []
    : [element?.page?.owner, leadUp?.openedFrom?.name];
  const isOnlyLabel = item?.cells.every(({ text }) => text === element?.name);
  return (
    recordInState(evidence) ??
    (isOnlyLabel ? owner : undefined) ??
    item?.name ??
    leadUp?.picked ??
    owner ??
    recordInForm(evidence) ??
    recordInTitle(evidence) ??
    (element?.submits ? opener : undefined)
  );
}

export function namesRecord(given: RequestEvidence): boolean {
  // The row that led here is a weaker sign than the address.
  const evidence = { ...given, leadUp: given.leadUp && { ...given.leadUp, openedFrom: undefined } };
  return !!(recordIn(evidence) ?? newRecordIn(evidence) ?? ofSideDeletion(evidence));
}

/** Undefined where the page names neither an item nor a field. */
export function headlineOf(evidence: RequestEvidence): Phrase | undefined {
  const move = ofMove(evidence);
  const { element, classes, wasConfirmed } = evidence;
  if (move) return move;
  const { items, count } = itemsIn(evidence);
  const [item] = items;
  const named = recordIn(evidence);
  const deletion = count === 0 && ofSideDeletion(evidence);
  if (deletion) return deletion;
  const which = count > 1 ? [`${count} items`] : named && quoted(named);
  const label =
    element && !element.field
      ? (evidence.key ?? withoutShortcut(element.name || element.text, element.role))
      : '';
  const { question = '', heading = '' } = element?.page ?? {};
  // For these the button says more than any field that goes with it.
  const isCommand = classes.some((each) => each !== 'account' && each !== 'move-value');
  const fields = fieldsToTell(evidence).filter(
    ({ type }) => !isCommand || (type === 'select' && element?.page?.selected !== undefined),
  );
  const command: Phrase = [
    label && label.length <= LONGEST_COMMAND ? wordsAsCell(label, element) : 'Change',
  ];
  // A tick under a question is only an option of the answer.
  const isAnswer =
    (wasConfirmed || AGREES.test(unaccentedText(label))) &&
    fields.every(
      ({ type, ref }) => type === 'checkbox' && ref !== element?.ref && !element?.isInPopUp,
    );
  if (question && isAnswer) {
    const isNamed = !which || (item && says(question, item));
    return ['Yes to “', { text: question }, '”', ...(isNamed ? [] : [' for ', ...which])];
  }
  const moved = ofLists(fields, which);
  if (moved) return moved;
  const toggle = fields.length === 0 && !isCommand ? toggleIn(evidence) : undefined;
  if (toggle?.isOn !== undefined && !evidence.stateChanges)
    return [
      wordsAsCell(toggle.name, element),
      ...(which ? [' of ', ...which] : []),
      ...(toggle.isOn ? fromTo('', 'on', 'off') : fromTo('', 'off', 'on')),
    ];
  if (fields.length === 1 && fields[0]) {
    const change = ofOneField(fields[0], evidence, which);
    const button = buttonToCome(evidence);
    if (button) {
      const { tab } = evidence.leadUp ?? {};
      const form: Phrase = tab ? ['“', { text: tab }] : ['for “', { text: button }];
      return [...change, ', in the unsent form ', ...form, '”'];
    }
    // "Save" goes without saying. "Add" or "Cancel" may matter more than the field beside it.
    const saysMore =
      element?.role === 'button' &&
      !element.expands &&
      (element.page?.selected === undefined || fields[0].type !== 'select') &&
      label !== '' &&
      (saysItCreates([label]) ||
        ![SAVES, AGREES].some((words) => words.test(unaccentedText(label))));
    if (saysMore) return [...change, ', with “', ...command, '”'];
    const isNew = label !== '' && !which && !fields[0].was && isAddressOfNew(element?.frameUrl);
    return isNew ? ['Create with ', ...change] : change;
  }
  const created = fields.length > 1 && !which && newRecordIn(evidence);
  if (created)
    return [...(saysItCreates([heading]) ? [{ text: heading }] : command), ' ', ...quoted(created)];
  if (fields.length > 1) {
    const place: Phrase = heading ? [' in “', { text: heading }, '”'] : [];
    return [...command, `: ${fields.length} fields`, ...(which ? [' of ', ...which] : place)];
  }
  const isItsOwnName =
    item !== undefined && count === 1 && says(label, item) && named !== element?.page?.owner;
  const ofRecord = !isCommand && count <= 1 && !item && ofState(evidence);
  if (ofRecord && label && element?.role === 'button')
    return [...ofRecord, ', with “', ...command, '”'];
  if (ofRecord) return ofRecord;
  if (!which || !label || isItsOwnName) return isCommand ? undefined : ofState(evidence);
  const isButton = element?.role === 'button';
  const sent = isButton || isCommand ? undefined : ofRequest(evidence, label, which);
  return ofCell(evidence, label, which) ?? sent ?? [...command, ' ', ...which];
}
