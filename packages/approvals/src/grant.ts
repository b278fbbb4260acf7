// What a yes covers. It belongs to one action, in one tab, for the site on its card.
import type { Action, ProtectedClass } from '@chaperone/core';
import {
  countedBy,
  effectOf,
  elementsOf,
  itemsOf,
  readRequest,
  shapeOf,
  webAddress,
  type RequestFacts,
} from '@chaperone/policy';
import {
  causesWrites,
  sentBy,
  wasTurnedDown,
  YES_LASTS_MS,
  type ActionRecord,
  type Grant,
  type WriteRecord,
} from './action-record.ts';
import { signInAfter, type SignIn } from './sign-in.ts';

/** What a yes covers of one request. */
export interface Cover {
  classes: ProtectedClass[];
  unknownChange: boolean;
}

const NOTHING: Cover = { classes: [], unknownChange: false };

function isConfirmation(action: Action | undefined): boolean {
  if (action?.kind === 'dialog') return action.accept && action.type === 'confirm';
  return action !== undefined && effectOf(action).confirms === true;
}

/** A link such as "Drop" often leads to a page whose own form does the thing. */
function submitsPageOf(link: Action | undefined, next: Action): boolean {
  if (link?.kind !== 'click' || next.kind !== 'click') return false;
  const { submits, form, frameUrl } = next.element;
  const isOwnForm = webAddress(form?.action ?? '')?.pathname === webAddress(frameUrl)?.pathname;
  return (
    submits && isOwnForm && frameUrl === link.element.href && frameUrl !== link.element.frameUrl
  );
}

/** A form that asks "Are you sure?" is sent twice, the second time with the answer added. */
function actsOnSameItems(one: RequestFacts, other: RequestFacts): boolean {
  const items = (facts: RequestFacts): string => itemsOf(facts).toSorted().join();
  return shapeOf(one) === shapeOf(other) && items(one) !== '' && items(one) === items(other);
}

/** The page that asks may have a command of its own, and write the ids in its own way. */
function deletesOnlyItemsOf(first: RequestFacts, second: RequestFacts): boolean {
  const bare = (id: string): string => id.replace(/^[["]+|[\]"]+$/g, '');
  const listed = first.fields.filter(({ path }) => path.endsWith('[]')).map(({ value }) => value);
  const approved = [...itemsOf(first), ...listed].map(bare);
  const items = itemsOf(second).map(bare);
  return (
    first.path === second.path && items.length > 0 && items.every((id) => approved.includes(id))
  );
}

export function approvedFor(record: ActionRecord | undefined): ProtectedClass[] {
  return record && Date.now() < record.allowedAt + YES_LASTS_MS ? record.grant.classes : [];
}

/** A yes is spent once. A payment can take several requests, but never the same one twice. */
function isSpentOn(write: WriteRecord, record: ActionRecord): boolean {
  const buys = write.classes.includes('buy');
  // To put the same again changes nothing more, and a terminal may well get the same key twice.
  if (!buys && /^(?:PUT|MESSAGE)$/.test(write.request.method)) return false;
  return sentBy(record).some(
    (sent) =>
      !wasTurnedDown(sent) &&
      (buys ? sent.target === write.target : sent.content === write.content),
  );
}

export function coverOf(write: WriteRecord, facts: RequestFacts): Cover {
  const record = write.cause;
  if (!record || !causesWrites(record) || isSpentOn(write, record)) return NOTHING;
  const { sites, byPerson = false, confirms } = record.grant;
  const approved = approvedFor(record);
  const there = record.grant.elsewhere?.get(write.site);
  if (there) return { classes: there, unknownChange: true };
  // A sign-in goes by way of other sites, and its card says so.
  if (!sites.includes(write.site))
    return approved.includes('sign-in') && facts.loads
      ? { classes: ['sign-in'], unknownChange: true }
      : NOTHING;
  const isFirst = sentBy(record).length === 0;
  if (confirms) {
    if (isFirst && actsOnSameItems(confirms, facts)) return { ...NOTHING, classes: approved };
    const deletes = isFirst && approved.includes('delete') && deletesOnlyItemsOf(confirms, facts);
    return deletes ? { ...NOTHING, classes: ['delete'] } : NOTHING;
  }
  // The yes to an address is not one to whatever the page there sends.
  if (
    record.action.kind === 'navigate' &&
    !(isFirst && facts.loads === 'page' && facts.method === 'GET')
  )
    return NOTHING;
  // The person saw the script or the request itself.
  const isSeen = approved.some((each) => each === 'script' || each === 'replay');
  const signsUp: ProtectedClass[] = approved.includes('account') ? ['sign-in'] : [];
  return { classes: isSeen ? write.classes : [...approved, ...signsUp], unknownChange: byPerson };
}

/** A yes to one of an action's requests covers its others of the same kind, on that site. */
export function extendGrant(
  record: ActionRecord,
  { classes, site }: WriteRecord,
  hasToldOfPast: boolean,
): void {
  const { grant } = record;
  if (grant.sites.includes(site)) {
    const all = [...new Set([...approvedFor(record), ...classes])];
    Object.assign(grant, {
      classes: all,
      sites: grant.byPerson ? grant.sites : [site],
      byPerson: true,
      confirms: undefined,
    });
  } else {
    (grant.elsewhere ??= new Map()).set(site, [...(grant.elsewhere?.get(site) ?? []), ...classes]);
  }
  grant.hasToldOfPast ||= hasToldOfPast;
  record.allowedAt = Date.now();
}

/** What the yes to `record` still covers if `next` only answers the site's own "Are you sure?". */
export function grantConfirmedBy(
  record: ActionRecord | undefined,
  next: Action,
): Grant | undefined {
  if (!record?.grant.byPerson || isConfirmation(record.action)) return undefined;
  if (!isConfirmation(next) && !submitsPageOf(record.action, next)) return undefined;
  const [first, ...others] = sentBy(record);
  const [approved, { sites, hasToldOfPast }] = [approvedFor(record), record.grant];
  const same = { sites, hasToldOfPast, byPerson: true };
  if (next.kind === 'dialog') return first ? undefined : { ...same, classes: approved };
  // A page may name a price or a permission that the first card did not.
  const classes = approved.filter((each) => each !== 'buy' && each !== 'account');
  const [element] = elementsOf(next);
  const sent = first && readRequest(first.request);
  const approvedItems = Math.max(
    1,
    sent ? itemsOf(sent).length : (record.cause.page?.selected ?? 0),
  );
  if (classes.length === 0 || countedBy(element) > approvedItems) return undefined;
  // A link with a token, too, may only lead to the page that asks.
  if (!sent || (sent.method === 'GET' && submitsPageOf(record.action, next)))
    return { ...same, classes };
  return others.length === 0 && element?.submits ? { ...same, classes, confirms: sent } : undefined;
}

export function signInContinuedBy(
  record: ActionRecord | undefined,
  next: Action,
): SignIn | undefined {
  const signIn = record?.grant.signIn;
  return signIn && approvedFor(record).includes('sign-in') ? signInAfter(signIn, next) : undefined;
}
