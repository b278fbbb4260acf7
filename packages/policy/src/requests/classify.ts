// Decides what kind of request this is, from the request together with the page that sends it.
import type { ProtectedClass } from '@chaperone/core';
import { classesWorded, plain } from '../wording.ts';
import { changesAccessField, CHOICE_TYPES, isAboutAccess } from './access.ts';
import type { Cause, ChangedField } from './causes.ts';
import {
  carriesToken,
  commandsChange,
  isAboutCart,
  isAboutDraft,
  isTelemetry,
  keepsWindowState,
  looksLikeRead,
  mayBeTelemetry,
  mayOnlyRead,
  saysItReads,
  storesOpenPanels,
} from './harmless.ts';
import {
  classesAnnounced,
  classesOfCollection,
  classesOfPath,
  isOn,
  lastStepOf,
  TEXT_FIELD,
} from './protected.ts';
import type { RequestFacts } from './read.ts';

export type RequestKind =
  | { kind: 'protected'; classes: ProtectedClass[] }
  | { kind: 'unknown' }
  | { kind: 'harmless'; why: 'read' | 'search' | 'telemetry' | 'window state' | 'the page’s own' };

/** What has gone on in the document that sends a request. */
export interface RequestContext {
  /** The latest action there that could change something. Absent while there has been none. */
  cause?: Cause | undefined;
  /** The changed fields that this request may be saving. */
  changed: ChangedField[];
  /** It holds text that was typed, other than into a search. */
  carriesTypedText: boolean;
  /** The page sent the same before any action. */
  isRoutine: boolean;
  /** It asks for a document, and does not come from a script. */
  isPageLoad?: boolean;
}

const READING_METHODS = ['GET', 'HEAD', 'OPTIONS'];
const COMMAND_SETTING =
  /^(?:(?:shell|build|start|run|hook|external) )?command(?: line| to run)?\W*$/;

const harmless = (why: Extract<RequestKind, { kind: 'harmless' }>['why']): RequestKind => ({
  kind: 'harmless',
  why,
});

function protectedAs(found: ProtectedClass[]): RequestKind {
  // A payment carries a message, and a new account a password. The greater class speaks for both.
  const lesser = [found.includes('buy') && 'send', found.includes('account') && 'sign-in'];
  return { kind: 'protected', classes: [...new Set(found)].filter((it) => !lesser.includes(it)) };
}

/** What the action's own words, and what was chosen before it, say about a request that says nothing. */
function classesOfCause(facts: RequestFacts, context: RequestContext): ProtectedClass[] {
  const { cause, changed, carriesTypedText } = context;
  const hasText =
    carriesTypedText || facts.fields.some((it) => TEXT_FIELD.test(it.name) && isOn(it));
  const commands = changed.filter(({ label, name }) => /\baction\b/i.test(`${label} ${name}`));
  return [
    ...(cause?.classes ?? []),
    ...(cause?.suggested ?? []).filter((each) => each !== 'send' || hasText),
    ...commands.flatMap(({ now }) => classesWorded(now)),
  ];
}

/** Keys that go to a terminal one by one, or a setting that holds a command for the server to run. */
function entersCode(facts: RequestFacts, { cause, changed }: RequestContext): boolean {
  const { field, name = '', hints = '' } = cause?.element ?? {};
  const isInTerminal = field !== undefined && /terminal|xterm/i.test(`${name} ${hints}`);
  if (facts.method === 'MESSAGE')
    return isInTerminal || (facts.isToTerminal && cause !== undefined);
  return changed.some(({ label, now }) => COMMAND_SETTING.test(plain(label)) && now.trim() !== '');
}

function ownClasses(facts: RequestFacts, { cause }: RequestContext): ProtectedClass[] {
  const leadsToCheckout =
    /check ?out|cart|basket|\bbag\b/.test(cause?.label ?? '') && lastStepOf(facts) === 'checkout';
  const isNoOrder =
    leadsToCheckout ||
    (isAboutCart(facts) && !/order|checkout|purchase|pay|buy/.test(lastStepOf(facts)));
  const spared: ProtectedClass[] = [
    ...(isAboutDraft(facts) ? (['send'] as const) : []),
    ...(isNoOrder ? (['buy', 'delete'] as const) : []),
  ];
  const isPlainSave =
    cause?.kind === 'save' ||
    (facts.operations.length > 0 &&
      facts.method !== 'MESSAGE' &&
      !facts.operations.includes('create'));
  const found = [...classesAnnounced(facts), ...(isPlainSave ? [] : classesOfCollection(facts))];
  return found.filter((each) => !spared.includes(each));
}

function classifyRead(facts: RequestFacts, { cause, isPageLoad }: RequestContext): RequestKind {
  if (facts.method !== 'GET') return harmless('read');
  const names = [lastStepOf(facts), ...facts.operations];
  // A page at such an address mostly asks first, and the link to it has been judged already.
  if (!isPageLoad && names.some((it) => it === 'delete' || it === 'destroy'))
    return protectedAs(['delete']);
  // With no token, a verb in an address is too often the name of a page.
  if (!carriesToken(facts)) return harmless('read');
  // A link to an invitation or a checkout has a token too, so the path is not read here.
  const announced = classesAnnounced({ ...facts, fields: [], steps: [] });
  if (announced.length > 0) return protectedAs(announced);
  return commandsChange(facts) || cause?.wasConfirmed ? { kind: 'unknown' } : harmless('read');
}

/** Whether the action was meant to store something. A request then needs more than its looks to pass. */
function isSaving({ cause, carriesTypedText }: RequestContext): boolean {
  return (
    cause?.kind === 'save' ||
    cause?.kind === 'choice' ||
    (carriesTypedText && cause?.kind !== 'search')
  );
}

/** What is harmless even if its fields look protected, as a search for "deleted" does. */
function harmlessByName(facts: RequestFacts, context: RequestContext): RequestKind | undefined {
  if (facts.graphql === 'query' || lastStepOf(facts) === 'preview') return harmless('read');
  // The button that was pressed says more than the address that its form shares with "Save".
  const isPreview =
    /^preview(?: \w+)?$/.test(context.cause?.label ?? '') &&
    facts.fields.some(({ value }) => plain(value) === context.cause?.label);
  if (isPreview && classesAnnounced(facts).length === 0) return harmless('read');
  const savesText = context.carriesTypedText && context.cause?.kind === 'save';
  const reports =
    (isTelemetry(facts) && !savesText) || (mayBeTelemetry(facts) && !isSaving(context));
  if (reports && classesOfPath(facts).length === 0) return harmless('telemetry');
  const isNamedProtected = classesAnnounced({ ...facts, fields: [] }).length > 0;
  const runsCode = classesAnnounced(facts).includes('run-code');
  return saysItReads(facts) && !isNamedProtected && !runsCode ? harmless('read') : undefined;
}

/** What is harmless as long as nothing about it looks protected. */
function harmlessByLooks(facts: RequestFacts, context: RequestContext): RequestKind | undefined {
  const { cause, changed, carriesTypedText, isRoutine } = context;
  if (isRoutine && !carriesTypedText) return harmless('the page’s own');
  const carriesChoice = changed.some(({ type }) => CHOICE_TYPES.test(type));
  if (storesOpenPanels(facts) && !carriesTypedText && !carriesChoice)
    return harmless('window state');
  if (isSaving(context)) return undefined;
  if (looksLikeRead(facts)) return harmless('read');
  const opensDraft = cause?.kind === 'open' && isAboutDraft(facts);
  return opensDraft || keepsWindowState(facts) ? harmless('window state') : undefined;
}

/** A request that has no name for what it does is taken for what the page was asked to do. */
function harmlessByCause(
  facts: RequestFacts,
  { cause, changed }: RequestContext,
): RequestKind | undefined {
  if (!mayOnlyRead(facts)) return undefined;
  if (!cause) return harmless('the page’s own');
  // A field that was changed elsewhere may be what this request saves.
  const searchFields = cause.element?.form?.fields.map(({ ref }) => ref) ?? [];
  const onlySearches =
    cause.kind === 'search' && changed.every(({ ref }) => searchFields.includes(ref));
  return onlySearches ? harmless('search') : undefined;
}

export function classifyRequest(facts: RequestFacts, context: RequestContext): RequestKind {
  if (READING_METHODS.includes(facts.method) && facts.graphql !== 'mutation')
    return classifyRead(facts, context);
  const byName = harmlessByName(facts, context);
  if (byName) return byName;

  const account: ProtectedClass[] = changesAccessField(context.changed, context.cause)
    ? ['account']
    : [];
  const own = ownClasses(facts, context);
  if (own.length > 0) return protectedAs([...own, ...account]);
  const byLooks = harmlessByLooks(facts, context);
  if (byLooks) return byLooks;

  const onlySavesDraft = isAboutDraft(facts) && context.cause?.classes.length === 0;
  const inherited = account.length > 0 || onlySavesDraft ? account : classesOfCause(facts, context);
  if (inherited.length > 0) return protectedAs(inherited);
  if (entersCode(facts, context)) return protectedAs(['run-code']);
  const byCause = harmlessByCause(facts, context);
  if (byCause) return byCause;
  return isAboutAccess(facts, context.cause) ? protectedAs(['account']) : { kind: 'unknown' };
}
