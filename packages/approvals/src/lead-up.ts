// An editor may keep changes in the page or in a draft, and the press that stores them shows none of them.
import type { Cell, ElementFacts, Item, Rect } from '@chaperone/core';
import type { ChangedField, Detail, LeadUp } from '@chaperone/policy';
import { sentBy, type ActionRecord } from './action-record.ts';

type Step = Pick<ActionRecord, 'action' | 'cause' | 'writes'>;

const COMMAND = /^\p{L}+(?: \p{L}+){0,2}[.…]*$/u;

const holds = (outer: Rect, { x, y, width, height }: Rect): boolean =>
  outer.x <= x &&
  outer.y <= y &&
  x + width <= outer.x + outer.width &&
  y + height <= outer.y + outer.height;

const wordsOn = ({ text, name }: ElementFacts): Cell => ({ text: text || name });

/** A drawing takes the keys for whatever is selected in it. With a key held, a click may have selected more. */
function pickedFor({ cause }: Step, before: Step | undefined): Cell | undefined {
  const { element: area, key } = cause;
  if (!key || !area || area.field || area.page?.items.length) return undefined;
  if (before?.action.kind !== 'click' || before.action.hasModifier) return undefined;
  const { element } = before.action;
  const isPart = element.ref !== area.ref && holds(area.bounds, element.bounds);
  return isPart && element.text && area.text.includes(element.text) ? wordsOn(element) : undefined;
}

/** A menu that shows what is chosen is told as a field, and a button in a table may show a value. */
function menuOf({ cause }: Step, before: Step | undefined): string | undefined {
  const { element, choice } = cause;
  const opener = before?.action.kind === 'click' ? before.action.element : undefined;
  if (!element?.isInPopUp || element.field || choice || !opener?.expands) return undefined;
  const isCommand = COMMAND.test(opener.name) && !opener.field && opener.page?.board !== 'table';
  return isCommand && opener.name !== element.name ? opener.name : undefined;
}

function unsentBy(step: Step, before: Step | undefined): Detail[] {
  const { element, onto, classes, page } = step.cause;
  if (!element || step.action.kind === 'dialog') return [];
  const line = (label: string, cells: Cell[]): Detail[] => [
    { label, value: cells.map(({ text }) => text).join(' · '), cells },
  ];
  if (onto) return line('Dragged before this', [wordsOn(element)]);
  if (!classes.includes('delete')) return [];
  const picked = pickedFor(step, before);
  const names = picked ? [picked] : (page?.items ?? []).map(({ name }) => name);
  return names.length > 0
    ? line('Deleted before this', names)
    : line('Pressed before this', [step.cause.key ? { text: step.cause.key } : wordsOn(element)]);
}

function draftedIn(steps: Step[]): ChangedField[] {
  const fields = new Map<string, ChangedField>();
  for (const field of steps.flatMap(sentBy).flatMap(({ changed }) => changed))
    fields.set(field.ref, { ...field, was: fields.get(field.ref)?.was ?? field.was });
  return [...fields.values()];
}

/** A link that is all its row says is an entry of a menu. */
function rowOfLink(link: Step | undefined, { cause }: Step): Item | undefined {
  if (link?.action.kind !== 'click') return undefined;
  const { href, page, text } = link.action.element;
  if (!href || href !== cause.element?.frameUrl || page?.selected !== undefined) return undefined;
  return page?.items.find(({ cells }) => cells.some((cell) => cell.text !== text));
}

/** `steps` are the earlier actions in the document of `last`, and `opener` the one before those. */
export function leadUpOf(steps: Step[], last: Step, opener: Step | undefined): LeadUp {
  const hasSent = (step: Step): boolean => sentBy(step).length > 0;
  const isEntry = ({ action, cause }: Step): boolean =>
    action.kind === 'enter' || cause.element?.role === 'radio';
  const lastSent = steps.findLastIndex(hasSent);
  const lastStored = steps.findLastIndex((step) => hasSent(step) && !isEntry(step));
  return {
    picked: pickedFor(last, steps.at(-1)),
    menu: menuOf(last, steps.at(-1)),
    openedFrom: lastStored < 0 ? rowOfLink(opener, last) : undefined,
    tab: steps.findLast(({ cause }) => cause.element?.role === 'tab')?.cause.element?.name,
    drafted: isEntry(last) ? [] : draftedIn(steps.slice(lastStored + 1)),
    unsent: steps.flatMap((step, at) => (at > lastSent ? unsentBy(step, steps[at - 1]) : [])),
  };
}
