// How to put a change back through the page, worked out from the actions that led up to it.
import type { ElementFacts, FieldFacts, ProtectedClass } from '@chaperone/core';
import {
  COPIES,
  elementsOf,
  isPartOfBulkAction,
  moveBetween,
  namesCommand,
  saysItCreates,
  siteOf,
} from '@chaperone/policy';
import { z } from 'zod';
import { sentBy, wasTurnedDown, type ActionRecord } from './action-record.ts';

/** A control, as far as it takes to find it on a page that was loaded afresh. */
const Handle = z.object({
  role: z.string(),
  name: z.string(),
  /** The `name` attribute of a field. */
  sentAs: z.string().optional(),
  /** What each part of its row or card says, the item's name first. */
  item: z.array(z.string()).optional(),
});
export type Handle = z.infer<typeof Handle>;

/** A press, a key or a search that is done again as it was. */
const Replay = z.discriminatedUnion('tool', [
  z.object({
    tool: z.literal('click'),
    control: Handle,
    double: z.boolean().optional(),
    right: z.boolean().optional(),
    onlyShows: z.boolean(),
  }),
  z.object({ tool: z.literal('type'), control: Handle, text: z.string() }),
  z.object({ tool: z.literal('press'), key: z.string() }),
  z.object({ tool: z.literal('dialog') }),
]);
export type Replay = z.infer<typeof Replay>;

const Edit = z.object({
  kind: z.enum(['text', 'rich text', 'menu', 'tick', 'radio', 'move']),
  control: Handle,
  was: z.string(),
  now: z.string(),
  /** What brings the control into view. */
  openers: z.array(Replay),
});
export type Edit = z.infer<typeof Edit>;

/** Raw. It holds old values, and so is kept only in the encrypted journal. */
export const Reversal = z.object({
  /** The numbers of the writes that made the change. */
  writes: z.array(z.number()),
  url: z.string(),
  edits: z.array(Edit),
  saves: z.array(Replay),
});
export type Reversal = z.infer<typeof Reversal>;

type Step = Pick<ActionRecord, 'action' | 'cause' | 'page' | 'writes' | 'contents'>;

const MAY_BE_PUT_BACK: ProtectedClass[] = ['account', 'move-value'];

function handleOf({ role, name, field, page }: ElementFacts): Handle {
  const [item] = page?.selected === undefined ? (page?.items ?? []) : [];
  const parts = item && [item.name, ...item.cells].map(({ text }) => text);
  return { role, name, sentAs: field?.name || undefined, item: parts && [...new Set(parts)] };
}

function replayOf({ action, cause }: Step): Replay[] {
  if (action.kind === 'click')
    return [
      {
        tool: 'click',
        control: handleOf(action.element),
        double: action.isDouble,
        right: action.isRight,
        onlyShows: cause.control === 'shows',
      },
    ];
  if (action.kind === 'press') return [{ tool: 'press', key: action.key }];
  if (action.kind === 'dialog') return action.accept ? [{ tool: 'dialog' }] : [];
  if (action.kind !== 'enter') return [];
  const searches = action.entries.filter(({ element }) => element.field?.type !== 'select');
  return searches.map(({ element, text }) => ({ tool: 'type', control: handleOf(element), text }));
}

/** A heading that unfolds its section may also put its anchor into the address, which a fresh load ignores. */
function anchorPressedIn(step: Step | undefined, url = ''): Replay[] {
  if (step?.action.kind !== 'click' || !/#[\w-]+$/.test(url)) return [];
  const { element } = step.action;
  return element.href === url
    ? [{ tool: 'click', control: handleOf(element), onlyShows: true }]
    : [];
}

type Found = Omit<Edit, 'openers'> & { ref: string; usesOpener?: boolean };

/** What a step changed on the page. Undefined if that cannot be put back. */
function editsOf({ action, cause, contents }: Step, before: Step | undefined): Found[] | undefined {
  const found = (kind: Edit['kind'], element: ElementFacts, was: string, now: string): Found => ({
    kind,
    control: handleOf(element),
    ref: element.ref,
    was,
    now,
  });
  if (cause.control === 'shows') return [];
  if (action.kind === 'protected') return undefined;
  if (action.kind === 'drag') {
    const move = moveBetween(action.element, action.onto);
    return move && [found('move', action.element, move.from, move.to)];
  }
  if (action.kind === 'enter') {
    if (action.entries.some(({ element }) => /^(?:password|file)$/.test(element.field?.type ?? '')))
      return undefined;
    return action.entries.map(({ element, text }) => {
      const {
        was = element.field?.value ?? '',
        now = text,
        isRich,
      } = contents?.get(element.ref) ?? {};
      const kind = element.field?.type === 'select' ? 'menu' : isRich ? 'rich text' : 'text';
      return found(kind, element, was, now);
    });
  }
  const [element] = elementsOf(action);
  if (!element || (action.kind === 'press' && !/space/i.test(action.key))) return [];
  if (element.role === 'radio') {
    // Such a choice is an order, as to close a ticket. The form does not offer the way back in its place.
    if (namesCommand(element.field?.name ?? '')) return undefined;
    const group = element.form?.fields.filter(({ name }) => name && name === element.field?.name);
    const chosen = group?.find(({ checked }) => checked);
    return chosen && [found('radio', element, chosen.label, element.name)];
  }
  if (element.checked !== undefined)
    return [found('tick', element, String(element.checked), String(!element.checked))];
  const [{ choice }, opener] = [cause, before?.cause.element];
  return choice && opener
    ? [{ ...found('menu', opener, choice.was, choice.now), usesOpener: true }]
    : [];
}

/** A line break in rich text may be a paragraph, a list or a heading, which its text alone does not tell. */
function losesFormatting({ kind, was, now }: Edit): boolean {
  return (
    kind === 'rich text' &&
    Object.values(passageChanged(was, now)).some((text) => !text || text.includes('\n'))
  );
}

/** The stretch that differs, widened by whole words until it stands once in the new text. */
export function passageChanged(was: string, now: string): { find: string; replace: string } {
  const [before = [], after = []] = [was, now].map((text) => text.split(/(\s+)/));
  let [start, end] = [0, 0];
  const most = Math.min(before.length, after.length);
  while (start < most && before[start] === after[start]) start++;
  while (start + end < most && before.at(-1 - end) === after.at(-1 - end)) end++;
  const cut = (words: string[]): string => words.slice(start, words.length - end).join('');
  const isClear = (): boolean =>
    !!cut(before).trim() && !!cut(after).trim() && now.split(cut(after)).length === 2;
  while (!isClear()) {
    if (start > 0 && !after[start - 1]?.includes('\n')) start--;
    else if (end > 0) end--;
    else break;
  }
  return { find: cut(after), replace: cut(before) };
}

/** Whether a step worked on a field that the last step saves. */
function isSavedBy(last: Step, { action }: Step): boolean {
  const saved = last.writes.flatMap(({ changed }) => changed).map(({ ref }) => ref);
  const { form } = last.cause.element ?? {};
  if (form && form.method !== 'none') saved.push(...form.fields.map(({ ref }) => ref));
  return elementsOf(action).some(({ ref, field }) => saved.includes(field?.ref ?? ref));
}

/**
 * The first step of the change. That is the first at its address, or an earlier one where the tabs of
 * one form each have their own anchor. Undefined if its fields were filled in at several addresses.
 */
function firstStepOf(steps: Step[], last: Step, lastSaved: number): number | undefined {
  const firstAt = (end: number): number =>
    steps.findLastIndex(({ page }, at) => at < end && page?.url !== steps[end]?.page?.url) + 1;
  const firstEdit = steps.findIndex((step, at) => at > lastSaved && isSavedBy(last, step));
  const first = firstAt(firstEdit < 0 ? steps.length - 1 : firstEdit);
  const addresses = steps.slice(first).map(({ page }) => page?.url.replace(/#[^/]*$/, ''));
  return new Set(addresses).size === 1 ? first : undefined;
}

/**
 * `steps` are the actions in one document, up to the one that sends the change. Undefined if it makes
 * something new, acts on a selection, or changes no field, menu, tick or place on a board.
 */
export function reversalOf(
  steps: Step[],
  classes: ProtectedClass[],
): Omit<Reversal, 'writes'> | undefined {
  if (!classes.every((each) => MAY_BE_PUT_BACK.includes(each))) return undefined;
  const last = steps.at(-1);
  const lastSaved = steps.findLastIndex((step) => step !== last && sentBy(step).length > 0);
  const firstHere = last && firstStepOf(steps, last, lastSaved);
  if (!last || firstHere === undefined || COPIES.test(last.cause.label)) return undefined;
  const url = steps[firstHere]?.page?.url;
  const edits = new Map<string, Edit>();
  let replays = anchorPressedIn(steps[firstHere - 1], url);
  for (const [index, step] of steps.entries()) {
    const isEarlier = index <= lastSaved;
    // A tab that was chosen before an earlier change is still the one that shows.
    if (index < firstHere || (isEarlier && step.cause.control !== 'shows')) continue;
    const found = editsOf(step, steps[index - 1]);
    if (!found) return undefined;
    if (found.length === 0) replays.push(...replayOf(step));
    for (const { ref, usesOpener, ...edit } of found) {
      const earlier = edits.get(ref);
      const openers = usesOpener ? replays.slice(0, -1) : replays;
      edits.set(ref, earlier ? { ...earlier, now: edit.now } : { ...edit, openers });
      replays = [];
    }
    const selects = ({ kind, control }: Found): boolean =>
      step !== last &&
      isPartOfBulkAction({
        type: kind === 'tick' ? 'checkbox' : kind === 'menu' ? 'select' : '',
        label: control.name,
        name: control.sentAs ?? '',
        item: control.item,
      });
    if (found.some(selects) && last.cause.page?.selected !== undefined) return undefined;
  }
  // An entry that was chosen in a list and has left it was only being moved to another.
  const hasLeftItsList = ({ ref, entries, value }: FieldFacts): boolean =>
    !!entries && edits.has(ref) && edits.get(ref)?.now !== value;
  if (last.cause.element?.form?.fields.some(hasLeftItsList)) return undefined;
  const all = [...edits.values()].filter(({ was, now }) => was !== now);
  if (!url || all.length === 0 || all.some(losesFormatting)) return undefined;
  const texts = all.filter(({ kind }) => kind.endsWith('text'));
  const opened = steps.slice(Math.max(firstHere, lastSaved + 1)).map(({ cause }) => cause.label);
  const isNew =
    texts.length > 0 &&
    texts.every(({ was }) => !was.trim()) &&
    saysItCreates([...opened, last.cause.page?.heading ?? '', url]);
  return isNew || siteOf(url) === 'this page' ? undefined : { url, edits: all, saves: replays };
}

/** One for each change that can be put back, oldest first. */
export function reversalsIn(records: readonly ActionRecord[]): Reversal[] {
  const reversals: Reversal[] = [];
  let previous: { record: ActionRecord; reversal: Reversal } | undefined;
  for (const record of records) {
    const sent = sentBy(record).filter((write) => !wasTurnedDown(write));
    if (sent.length === 0) continue;
    const writes = sent.map(({ number }) => number);
    const classes = sent.flatMap((write) => write.classes);
    const found = record.leadUp && reversalOf([...record.leadUp, record], classes);
    if (found) {
      previous = { record, reversal: { ...found, writes } };
      reversals.push(previous.reversal);
    } else if (
      previous &&
      previous.record === record.leadUp?.findLast((it) => sentBy(it).length > 0) &&
      savesAgain(record, classes)
    ) {
      previous.reversal.writes.push(...writes);
      previous.reversal.saves.push(...replayOf(record));
    }
  }
  return reversals;
}

/** "Save" after fields that have saved themselves finishes the same change. */
export function savesAgain(
  { cause, leadUp = [] }: Pick<ActionRecord, 'cause' | 'leadUp'>,
  classes: ProtectedClass[],
): boolean {
  const before = leadUp.at(-1);
  const followsAutosave = before?.action.kind === 'enter' && sentBy(before).length > 0;
  return (
    followsAutosave &&
    cause.kind === 'save' &&
    classes.length === 0 &&
    !saysItCreates([cause.label])
  );
}
