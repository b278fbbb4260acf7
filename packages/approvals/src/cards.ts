import {
  vouchFor,
  type Action,
  type ElementFacts,
  type ApprovalRequest,
  type KnownValue,
  type Masker,
  type PageRequest,
  type ProtectedClass,
  type Rect,
  type Safe,
} from '@chaperone/core';
import {
  addressOf,
  detailsOf,
  elementsOf,
  headlineOf,
  isLoopback,
  namesRecord,
  siteOf,
  webAddress,
  withoutShortcut,
  wordsAsCell,
  type Concerns,
  type Detail,
  type RequestEvidence,
} from '@chaperone/policy';
import { joinSafe, safe, whereTheyDiffer } from '@chaperone/privacy';
import {
  exactRequest,
  maskedCell,
  maskedDetails,
  maskedPhrase,
  tellingAddress,
  type Masking,
} from './card-details.ts';
import { CardSecrets, concealed } from './concealing.ts';
import type { JobItem } from './job.ts';
import { outcomeOf, type Recorded } from './past-actions.ts';

/** What a card is about. */
export interface Subject {
  /** The product's own words, with `{}` where `quoted` goes. */
  deed: string;
  /** Raw text from the page. */
  quoted?: string;
  /** `quoted` is a tool's summary, whose placeholders are real ones and are not to be escaped. */
  isMasked?: boolean;
  /** What a script or a connector call does may be at its very end. */
  quotesAll?: boolean;
  url: string;
  target?: Rect | undefined;
  /** The address may have been made from a masked value, so only the person may see it. */
  hidesAddress?: boolean;
  /** What only the person may see: values from the vault, or a script's unmasked text. */
  rows?: ApprovalRequest['values'] | undefined;
  /** What is known of the change, for the card's details. */
  evidence?: Omit<RequestEvidence, 'classes'>;
  request?: PageRequest | undefined;
  /** The masked values that the model has entered anywhere. */
  entered?: KnownValue[];
  /** Chaperone would not be able to put it back. */
  isFinal?: boolean;
}

const LONGEST_QUOTE = 160;
const MOST_RECORDED = 2;
const FINAL = 'It cannot be undone from here.';
const STORES_NOTHING: ProtectedClass[] = ['sign-in', 'download'];

const WHY: Record<Exclude<ProtectedClass, 'move-value'>, string> = {
  buy: 'It looks like a purchase or a payment.',
  delete: 'It looks like it deletes or cancels something.',
  send: 'It looks like it sends or posts something in your name.',
  account: 'It looks like it changes an account or a permission.',
  'sign-in': 'It signs you in, and follows the redirects of that sign-in.',
  'run-code': 'It looks like it runs code, which can do whatever your account there can.',
  deploy: 'It looks like it deploys something.',
  upload: 'It uploads a file.',
  download: 'It downloads a file.',
  script: 'It runs a script, which can read around the masks and send what it reads anywhere.',
  replay: 'It sends a request again as you.',
  vault: 'It uses an entry from your vault.',
};

function hostAt(url: string): string {
  const address = webAddress(url.replace(/^blob:/, '').replace(/^ws/, 'http'));
  // The servers on one machine differ only by their port.
  const isLocal = address && (isLoopback(address) || /^[\d.]+$|^\[/.test(address.hostname));
  return (isLocal ? address.host : address?.hostname) ?? 'this page';
}

export function subjectOf(action: Action, pageUrl: string): Subject {
  const [element] = elementsOf(action);
  const label =
    element && withoutShortcut(element.name || element.text || element.role, element.role);
  // A name for screen readers can say one thing while the button shows another.
  const differs =
    element?.text &&
    element.name &&
    !element.name.toLowerCase().includes(element.text.toLowerCase()) &&
    !element.field;
  const on = {
    quoted: differs ? `${element.text} (${label})` : label,
    url: element ? addressOf(element) : pageUrl,
    target: element?.bounds,
  };
  switch (action.kind) {
    case 'read':
    case 'move':
      return { deed: '{} on', quoted: action.summary, isMasked: true, url: pageUrl };
    case 'protected': {
      const fills = action.vault?.fills.map(({ purpose, field, shown }) => ({
        placeholder: purpose,
        value: shown,
        field,
      }));
      // The title is masked, and a placeholder there could stand for the very code that matters.
      const script = action.classes.includes('script') && [
        { placeholder: 'Script', value: action.summary },
      ];
      return {
        ...on,
        deed: '{} on',
        quoted: action.summary,
        isMasked: !action.classes.some((each) => each === 'script' || each === 'replay'),
        quotesAll: true,
        url: action.url,
        rows: script || fills,
      };
    }
    case 'navigate':
      return { deed: 'Open', url: action.url };
    case 'click':
      return { ...on, deed: 'Click “{}” on' };
    case 'drag':
      return { ...on, deed: 'Drag “{}” on', quoted: `${label}” onto “${action.onto.name}` };
    case 'enter': {
      const quoted = action.entries.map((entry) => entry.element.name).join('”, “');
      return { ...on, deed: 'Fill in “{}” on', quoted };
    }
    case 'press': {
      const button = element?.field && action.key.endsWith('Enter') && element.form?.defaultButton;
      if (button) return { ...on, deed: `Press ${action.key} for “{}” on`, quoted: button };
      return { ...on, deed: element ? `Press ${action.key} in “{}” on` : `Press ${action.key} on` };
    }
    case 'dialog': {
      const deed = `Answer ${action.accept ? 'OK' : 'Cancel'} to “{}” on`;
      return { deed, quoted: action.message, url: action.url };
    }
  }
}

/** A card about a request, named for the button that was last pressed. */
export function subjectOfRequest(
  url: string,
  pressed: ElementFacts | undefined,
  key?: string,
): Subject {
  const words =
    pressed && !pressed.field
      ? withoutShortcut(pressed.name || pressed.text, pressed.role)
      : undefined;
  const quoted = key ?? words;
  const deed = quoted ? 'Send the change made by “{}” to' : 'Let the page send a change to';
  return { deed, quoted, url };
}

function reasonsFor(concerns: Concerns, name: (url: string) => string): string[] {
  const { classes, isUnknownChange, newSite, crossing, submitting } = concerns;
  const crossed = new Set(crossing.map(({ value }) => value.placeholder));
  const stays = submitting.map(({ value }) => value.placeholder).filter((it) => !crossed.has(it));
  const reasons = [
    ...classes.flatMap((each) => (each === 'move-value' ? [] : WHY[each])),
    ...(isUnknownChange && classes.length === 0 ? ['It may change something on this site.'] : []),
    ...(newSite ? [`You have not allowed ${name(`http://${newSite}`)} yet.`] : []),
    ...crossing.map(
      ({ value, to }) => `It gives ${value.placeholder} to ${name(to)}, which has not had it.`,
    ),
    ...(stays.length > 0 ? [`It submits ${[...new Set(stays)].join(', ')}.`] : []),
  ];
  if (reasons.length > 0) return [...new Set(reasons)];
  return [classes.length > 0 ? 'It passes on a masked value.' : 'You chose to approve every step.'];
}

function valuesFor({ crossing, submitting }: Concerns, shown: string[]): ApprovalRequest['values'] {
  const unshown = submitting.filter(
    ({ value }) => !shown.some((text) => text.includes(value.value)),
  );
  const rows = [...crossing, ...unshown].map(({ value: { placeholder, kind, value }, field }) => ({
    placeholder,
    value: concealed(kind, value),
    ...(field ? { field } : {}),
  }));
  return [...new Map(rows.map((row) => [row.placeholder, row])).values()];
}

/** An editor may hold its text in two fields, of which only one is known to be the record's. */
function toldOnce(details: Detail[]): Detail[] {
  const told = ({ label, was = '', value }: Detail): string =>
    [label, ...whereTheyDiffer(was, value)].join('\n');
  const owned = details.filter(({ owner, was }) => owner && was !== undefined).map(told);
  return details.filter((it) => it.owner ?? (it.was === undefined || !owned.includes(told(it))));
}

function maskingOf(masker: Masker, subject: Subject, signal: AbortSignal | undefined): Masking {
  const { url, entered, evidence } = subject;
  return { masker, url, heldBy: evidence?.element && addressOf(evidence.element), entered, signal };
}

/** The change in the page's own words where the page has any, and else the step that makes it. */
export async function cardTitle(
  masker: Masker,
  subject: Subject,
  classes: ProtectedClass[],
  signal?: AbortSignal,
): Promise<Safe> {
  const { deed, quoted = '', url, hidesAddress, evidence } = subject;
  const host = hidesAddress ? 'another site' : hostAt(url);
  const headline = evidence && !classes.includes('sign-in') && headlineOf({ ...evidence, classes });
  if (headline) {
    const last = headline.at(-1);
    // A tick ends in "on" itself.
    const comma = typeof last === 'object' && last.text === 'on' ? ',' : '';
    return maskedPhrase([...headline, `${comma} on ${host}`], maskingOf(masker, subject, signal));
  }
  // Masked before it is cut: half a card number would not be recognised.
  const { heading } = wordsAsCell(quoted, evidence?.element);
  const context = heading ? { label: heading } : undefined;
  const source = subject.isMasked ? {} : { url, echoed: true, context };
  const masked = await masker.mask(quoted.replace(/\s+/g, ' '), source, signal);
  const isCut = masked.length > LONGEST_QUOTE && !subject.quotesAll;
  const quote = isCut ? `${masked.slice(0, LONGEST_QUOTE)}…` : masked;
  return masker.remask(vouchFor(`${deed.replace('{}', () => quote)} ${host}`));
}

export async function writeCard(
  masker: Masker,
  subject: Subject,
  concerns: Concerns,
  signal: AbortSignal | undefined,
): Promise<ApprovalRequest> {
  const { url, target, hidesAddress, rows = [] } = subject;
  const name = (address: string): string => (hidesAddress ? 'another site' : hostAt(address));
  const address = hidesAddress ? [{ placeholder: 'Address', value: url }] : [];
  const { classes, newSite, isUnknownChange } = concerns;
  const onlyOpens = newSite !== undefined && classes.length === 0 && !isUnknownChange;
  // A sign-in's fields are the vault's to show, and a new site's card is about the site.
  const evidence = onlyOpens || classes.includes('sign-in') ? undefined : subject.evidence;
  const details = evidence ? toldOnce(detailsOf({ ...evidence, classes })) : [];
  const request = hidesAddress || onlyOpens ? undefined : subject.request;
  const masking = maskingOf(masker, subject, signal);
  const title = await cardTitle(masker, { ...subject, evidence }, classes, signal);
  const lines = await maskedDetails(details, request, masking);
  const fields = evidence?.element?.form?.fields ?? [];
  const secrets = await CardSecrets.find({ details, fields, request }, masking);
  const facts = details.map((detail) => {
    const { label, owner } = detail;
    const [value, was] = [secrets.conceal(detail.value), detail.was && secrets.conceal(detail.was)];
    const [before, after] = was === undefined ? [was, value] : whereTheyDiffer(was, value);
    return {
      placeholder: owner ? `${label} of ‘${owner.text}’` : label,
      value: after,
      was: before,
    };
  });
  const isInTitle = ({ placeholder, was, value }: (typeof facts)[number]): boolean =>
    was !== undefined &&
    facts.filter((it) => it.was !== undefined).length === 1 &&
    title.includes(placeholder) &&
    title.includes(`: ${was || '(empty)'} → ${value || '(empty)'}`);
  const isSecret = (value: string): boolean => secrets.conceal(value) !== value;
  // Where the page names no record, the address often does.
  const sentTo =
    request &&
    evidence &&
    !namesRecord({ ...evidence, classes }) &&
    tellingAddress(request, isSecret);
  const isFinal =
    subject.isFinal && !onlyOpens && !classes.some((each) => STORES_NOTHING.includes(each));
  return {
    kind: onlyOpens ? 'site' : 'action',
    title,
    reasons: masker.remask(vouchFor([...reasonsFor(concerns, name), ...(isFinal ? [FINAL] : [])])),
    site: hidesAddress ? name(url) : masker.remask(vouchFor(siteOf(url))),
    classes,
    values: [
      ...rows,
      ...facts.filter((fact) => !isInTitle(fact)),
      ...(sentTo ? [{ placeholder: 'Request', value: sentTo }] : []),
      ...valuesFor(
        concerns,
        details.map(({ value }) => value),
      ),
      ...address,
    ],
    details: lines,
    ...(request && { request: exactRequest(request, isSecret) }),
    ...(target ? { target } : {}),
  };
}

/** The card for a job: the first item's change, and every item that the same will be done to. */
export async function withItems(
  card: ApprovalRequest,
  items: JobItem[],
  masking: Masking,
): Promise<ApprovalRequest> {
  if (items.length === 0) return card;
  const buys = card.classes.includes('buy');
  const priced = (value: number, currency = ''): string => `${currency}${value.toFixed(2)}`;
  const lines = items.map(async ({ name, price }) => {
    const masked = await maskedCell(name, masking);
    return buys && price
      ? safe`${masked}: ${vouchFor(priced(price.value, price.currency))}`
      : masked;
  });
  const totals = [...new Set(items.map(({ price }) => price?.currency))].map((currency) => {
    const values = items.map(({ price }) =>
      price?.currency === currency ? (price?.value ?? 0) : 0,
    );
    return vouchFor(
      priced(
        values.reduce((sum, value) => sum + value),
        currency,
      ),
    );
  });
  const total = buys && safe`All of them come to ${joinSafe(totals, ', ')}.`;
  const extent = joinSafe(
    [safe`A yes makes this change to each of ${items.length} items.`, total],
    ' ',
  );
  const title = items.length > 1 ? safe`${card.title}, and ${items.length - 1} more` : card.title;
  return { ...card, title, reasons: [extent, ...card.reasons], items: await Promise.all(lines) };
}

/** After an interruption, a card says first what has been sent already. */
export function withRecorded(
  card: ApprovalRequest,
  recorded: Recorded | undefined,
): ApprovalRequest {
  if (!recorded) return card;
  const { actions, isRepeat, mustAsk } = recorded;
  const told = actions.slice(-MOST_RECORDED);
  const summaries = joinSafe(
    told.map(({ summary }) => summary),
    '; ',
  );
  const more = actions.length > told.length && safe`(and ${actions.length - told.length} more)`;
  const lead = isRepeat ? safe`Repeat the step:` : safe`Already done before the interruption:`;
  const outcome =
    told.map(outcomeOf).findLast(Boolean) ??
    safe`It may already have bought or sent something. Check on the site first.`;
  return {
    ...card,
    title: joinSafe([lead, summaries, more], ' '),
    reasons: [outcome, joinSafe([safe`Next: ${card.title}.`, ...card.reasons], ' ')],
    // No yes that was given ahead covers a repeat.
    classes: mustAsk ? [...card.classes, 'replay'] : card.classes,
    mayBeDone: true,
  };
}
