// What a run had sent before it was interrupted, so that none of it is done twice unasked.
import {
  vouchFor,
  type Action,
  type ElementFacts,
  type ProtectedClass,
  type Safe,
} from '@chaperone/core';
import { effectOf, formPostOf } from '@chaperone/policy';
import { safe } from '@chaperone/privacy';
import { z } from 'zod';
import {
  digestOf,
  sentBy,
  wasTurnedDown,
  type ActionRecord,
  type WriteRecord,
} from './action-record.ts';

const Summary = z.string().transform((text): Safe => vouchFor(text));
const How = z.enum(['enter-key', 'activates', 'other']);

/** An action as the journal holds it: digests, and no text but its masked summary. */
const PastAction = z.object({
  summary: Summary,
  control: z.string(),
  how: How,
  typed: z.array(z.string()),
  typedMasked: z.boolean(),
  /** What its form held. A form can be filled before one interruption and sent after it. */
  form: z.string().optional(),
  /** The names of the rows that it was about. */
  items: z.string(),
  /** An empty site stands for any. */
  site: z.string(),
  classes: z.array(z.string()),
  sent: z.array(
    z.object({
      /** Empty where it is not known. */
      content: z.string(),
      site: z.string(),
      classes: z.array(z.string()),
      answer: z.union([z.number(), z.literal('no-answer')]).optional(),
    }),
  ),
  /** Its call came to an end, and was not cut off. */
  settled: z.boolean(),
  /** No later action was taken in its session. */
  isLast: z.boolean(),
});
export type PastAction = z.infer<typeof PastAction>;

/** The list `sent`, which version 1 of the journal had in place of `actions`. */
const SentStep = z
  .object({
    ...PastAction.pick({
      summary: true,
      how: true,
      typed: true,
      typedMasked: true,
      settled: true,
      isLast: true,
    }).shape,
    target: z.string(),
    requests: z.array(z.string()),
    buys: z.boolean().optional(),
  })
  .transform(({ target, requests, buys, ...rest }): PastAction => {
    const kind = { site: '', classes: buys ? ['buy'] : [] };
    return {
      ...rest,
      ...kind,
      control: target,
      items: digestOf([]),
      sent: requests.map(() => ({ ...kind, content: '' })),
    };
  });

export function pastActionsIn(journal: {
  list<Item>(name: string, schema: z.ZodType<Item>): Item[];
}): PastAction[] {
  const actions = journal.list('actions', PastAction);
  return actions.length > 0 ? actions : journal.list('sent', SentStep);
}

const placeOf = (element: ElementFacts | undefined): unknown =>
  element && [element.role, element.name, element.frameUrl, element.surroundings];

function controlOf(action: Action): Pick<PastAction, 'control' | 'how'> {
  const of = (how: PastAction['how'], place: unknown): ReturnType<typeof controlOf> => ({
    how,
    control: digestOf(action.kind, place),
  });
  switch (action.kind) {
    case 'click':
    case 'drag':
      return of('activates', placeOf(action.element));
    case 'press':
      return of(action.key.endsWith('Enter') ? 'enter-key' : 'other', [
        action.key,
        placeOf(action.element),
      ]);
    case 'enter':
      return of(
        'other',
        action.entries.map(({ element }) => placeOf(element)),
      );
    case 'dialog':
      return of('activates', action.message);
    case 'protected':
      return of('activates', [action.summary, action.url]);
    default:
      return of('other', 'url' in action ? action.url : '');
  }
}

export function asPastAction(record: ActionRecord, isLast: boolean): PastAction {
  const { summary, typed, typedMasked, site, action, grant } = record;
  const control = controlOf(action);
  const sent = sentBy(record).map(({ content, site: to, classes, answer }) => ({
    content,
    site: to,
    classes,
    answer,
  }));
  // A connector's call is no request of a page's, so the action itself is what was sent.
  if (action.kind === 'protected' && action.classes.includes('send'))
    sent.push({ content: control.control, site, classes: action.classes, answer: undefined });
  const settled = record.endedAt !== undefined && !record.wasCutOff;
  // The record knows that a control which only shows, or whose write was held back, has sent nothing.
  const wasHeld =
    settled && record.writes.some(({ state, takenFor }) => state === 'held-back' && !takenFor);
  const how = record.cause.control === 'shows' || wasHeld ? 'other' : control.how;
  const items = digestOf(record.cause.page?.items.map(({ name }) => name.text) ?? []);
  const fields = record.cause.element?.form?.fields ?? [];
  const held = fields.map(({ label, value, checked }) => [label, checked ?? value]);
  return {
    ...control,
    ...(held.length > 0 && { form: digestOf(held) }),
    how,
    items,
    summary,
    typed,
    typedMasked,
    site,
    classes: grant.classes,
    sent,
    settled,
    isLast,
  };
}

/** A step that was cut off, or whose page had not sent yet, may have sent what was never recorded. */
function isInDoubt({ isLast, settled, sent, how }: PastAction): boolean {
  return isLast && (!settled || (sent.length === 0 && how !== 'other'));
}

const stored = ({ sent }: PastAction): PastAction['sent'] =>
  sent.filter((write) => !wasTurnedDown(write));

/** What the record knows of how an action ended. Undefined if it sent nothing that may be stored. */
export function outcomeOf(past: PastAction): Safe | undefined {
  const { summary, settled, how } = past;
  const kept = stored(past);
  const status = kept.map(({ answer }) => answer).find((it) => typeof it === 'number' && it < 400);
  if (typeof status === 'number')
    return safe`This was sent, and the server answered ${status}, so do not repeat it: ${summary}`;
  if (kept.length === 0 && (settled || how === 'other')) return undefined;
  return safe`This may have gone through, so check on the site before repeating it: ${summary}`;
}

/** What a card must say first. */
export interface Recorded {
  actions: PastAction[];
  /** It is the very same step or request. */
  isRepeat: boolean;
  /** No mode and no yes given ahead lets this go without a card. */
  mustAsk: boolean;
}

const COUNTS_AS_A_KIND: ProtectedClass[] = [
  'buy',
  'delete',
  'send',
  'account',
  'run-code',
  'deploy',
];

export class PastActions {
  #actions: PastAction[];
  /** Those that the person has been told of, on a card that they approved. */
  readonly #told = new Set<PastAction>();

  constructor(actions: PastAction[]) {
    this.#actions = actions;
  }

  get all(): PastAction[] {
    return this.#actions;
  }

  replace(actions: PastAction[]): void {
    this.#actions = actions;
    this.#told.clear();
  }

  /** What is recorded of a change like the one that `record` is about to make, by `write` or by its press. */
  recordedFor(
    record: ActionRecord | undefined,
    change: Pick<WriteRecord, 'site' | 'classes'> & { content?: string },
  ): Recorded | undefined {
    const now = record && asPastAction(record, true);
    const content = change.content ?? now?.sent[0]?.content;
    const kinds = change.classes.filter((each) => COUNTS_AS_A_KIND.includes(each));
    if (kinds.length === 0 && change.classes.includes('sign-in')) return undefined;
    if (kinds.length === 0 && change.content === undefined)
      return record && now && this.#repeatedByPress(record, now);
    const isOfKind = ({ site, classes }: Pick<PastAction, 'site' | 'classes'>): boolean =>
      [change.site, ''].includes(site) &&
      (kinds.length > 0
        ? kinds.some((each) => classes.includes(each))
        : !classes.some((each) => each !== 'move-value'));
    const repeated = this.#actions.filter(
      (past) =>
        stored(past).some((it) => it.content === content) || (now && repeatsStep(now, past)),
    );
    const alike = this.#actions.filter(
      (past) =>
        !this.#told.has(past) &&
        (stored(past).some(isOfKind) || (isInDoubt(past) && kinds.length > 0 && isOfKind(past))),
    );
    const actions = repeated.length > 0 ? repeated : alike;
    if (actions.length === 0) return undefined;
    return {
      actions,
      isRepeat: repeated.length > 0,
      mustAsk: repeated.length > 0 || kinds.length > 0,
    };
  }

  /** Asked before the press, because a kill just after it would leave its request with nobody to hold it. */
  #repeatedByPress(record: ActionRecord, now: PastAction): Recorded | undefined {
    if (now.how === 'other') return undefined;
    const sendsForm = formPostOf(record.cause.element) && effectOf(record.action).sendsFields;
    const actions = this.#actions.filter(
      (past) =>
        repeatsStep(now, past) && now.form === past.form && (sendsForm || stored(past).length > 0),
    );
    return actions.length > 0 ? { actions, isRepeat: true, mustAsk: true } : undefined;
  }

  /** The person has seen these, and wants the change all the same. */
  noteApproved({ actions, isRepeat }: Recorded): void {
    for (const action of actions) this.#told.add(action);
    if (isRepeat) this.#actions = this.#actions.filter((action) => !actions.includes(action));
  }
}

function repeatsStep(now: PastAction, past: PastAction): boolean {
  // Enter submits the form that a click would.
  const ways = [now.how, past.how];
  const isSameWay =
    now.control === past.control || (ways.includes('enter-key') && !ways.includes('other'));
  // A form gets a new token each time, under any name, so its request may differ where the step does not.
  const wasSent =
    stored(past).length > 0 && now.control === past.control && now.items === past.items;
  const mayHaveBeenSent = isInDoubt(past) && isSameWay;
  if ((wasSent || mayHaveBeenSent) && now.form !== undefined && now.form === past.form) return true;
  const wasSentSo = wasSent && now.typed.length === past.typed.length;
  return (wasSentSo || mayHaveBeenSent) && now.typed.every((it) => past.typed.includes(it));
}
