// May this request be a change? Safety rests on the answer, so it comes from evidence: the method, a
// forgery token, the control that was used, and what the page sends by itself. A name can only agree.
import { unaccentedText } from '@chaperone/core';
import { webAddress } from '../sites.ts';
import { SHOWS_AFRESH } from '../wording.ts';
import { isMeantToStore, type Cause } from './causes.ts';
import type { ChangedField } from './changed-field.ts';
import type { RequestContext } from './context.ts';
import { classesNamed, classesOfRequest } from './kinds.ts';
import {
  beginsEditingSession,
  commandsChange,
  isNamedAfter,
  isSignOfLife,
  keepsOnlyLayout,
  looksLikeRead,
  looksLikeTelemetry,
  looksLikeWindowState,
  looksSomethingUp,
  mayBeSignOfLife,
  mayOnlyRead,
  namesAnItem,
  saysItWrites,
} from './names.ts';
import { classesOfPath } from './protected.ts';
import type { RequestFacts } from './read.ts';
import { isAboutView } from './state-changes.ts';

export type Harmless = 'plain GET' | 'a read' | 'the page’s own';

const TOKEN_NAME = /csrf|xsrf|nonce|token|sec ?tok|sess ?key|form ?(?:key|hash)|^[\da-f]{32}$/;
const SHORTEST_TOKEN = 6;

/** Sites guard a link that changes something with a token, as they do a form. */
function carriesToken({ fields, path }: RequestFacts, { cause }: RequestContext): boolean {
  const known = cause?.page?.tokens ?? [];
  // A sign-in through another site has a nonce of its own, which guards no change.
  if (fields.some(({ name }) => name === 'client id')) return false;
  const isToken = ({ name, value }: RequestFacts['fields'][number]): boolean =>
    known.includes(value) ||
    (TOKEN_NAME.test(name) &&
      !/page|next/.test(name) &&
      `${name}${value}`.length > SHORTEST_TOKEN &&
      value !== '');
  return fields.some(isToken) || path.split('/').some((step) => known.includes(step));
}

/** A ticked row, or the menu that says what to do with the ticked rows. */
export function isPartOfBulkAction({
  type,
  item,
  label,
  name,
}: Pick<ChangedField, 'type' | 'label' | 'name'> & { item?: unknown }): boolean {
  if (type === 'checkbox') return item !== undefined || name.endsWith('[]');
  return type === 'select' && /\baction\d?\b/i.test(`${label} ${name}`);
}

/** A GET form with ticked items or a changed menu, behind a button that does not search or filter. */
function submitsChoices({ fields }: RequestFacts, { cause, changed }: RequestContext): boolean {
  const isSent = (name = ''): boolean => fields.some(({ path }) => path === name);
  const { form, submits, field } = cause?.element ?? {};
  // What was chosen before the run began counts too.
  const earlier = (submits ? (form?.fields ?? []) : [])
    .filter(({ initial, ref }) => initial !== undefined && !changed.some((it) => it.ref === ref))
    .map((it): ChangedField => ({
      ...it,
      name: it.name ?? '',
      was: '',
      now: it.value,
      formId: form?.id,
    }));
  const choices = [...changed, ...earlier].filter(
    ({ type, name, filters }) => /^(?:checkbox|select)$/.test(type) && !filters && isSent(name),
  );
  // A menu that sends its form by itself is a way to another page, unless it belongs to a row.
  const onlyPicks = cause?.control === 'shows' || (cause?.kind === 'choice' && field !== undefined);
  return choices.some((choice) => !onlyPicks || choice.item || isPartOfBulkAction(choice));
}

function mayChangeByGet(facts: RequestFacts, context: RequestContext): boolean {
  const { cause, isPrompt, hasWritten, isCrossSite, isRoutine } = context;
  const isPageLoad = facts.loads === 'page';
  // What follows a change is the page that shows its result.
  if (hasWritten && isPrompt && (isPageLoad || !commandsChange(facts))) return false;
  if (isCrossSite && !isPageLoad) return false;
  if (submitsChoices(facts, context)) return true;
  if (carriesToken(facts, context)) {
    if (commandsChange(facts) || classesNamed(facts).length > 0) return true;
    if (!isPageLoad && (!cause || isRoutine)) return false;
    const mayRead = looksLikeRead(facts);
    if (isPrompt && cause?.control === 'shows')
      return facts.operations.length > 0 && !mayRead && namesAnId(facts);
    return isPageLoad || !mayRead || (isPrompt === true && cause?.control === 'acts');
  }
  // On a site that has tokens, an order without one only opens the form that asks.
  if (commandsChange(facts) && !cause?.page?.tokens?.length) return true;
  if (!cause || !isPrompt) return false;
  const maySave = cause.kind === 'save' || cause.suggested.length > 0;
  const savesText = maySave && cause.control === 'acts' && context.carriesTypedText;
  // A poll may fall just after the press, and would spend the yes that its confirmation needs.
  const commits =
    !isPageLoad && !context.wasReadBefore && !cause.element?.href && cause.classes.length > 0;
  return savesText === true || commits || cause.wasConfirmed === true;
}

function namesAnId(facts: RequestFacts): boolean {
  return namesAnItem(facts) || facts.fields.some(({ name }) => /\bid$/.test(name));
}

/** What a page does with no action behind it, unless that says that it changes an item. */
function mayBeOwn(facts: RequestFacts): boolean {
  if (facts.loads === 'page' || facts.graphql === 'mutation') return false;
  if (looksLikeTelemetry(facts)) return classesOfPath(facts).length === 0;
  if (looksSomethingUp(facts) || looksLikeWindowState(facts) || isSignOfLife(facts))
    return classesNamed(facts).length === 0;
  const changesItem =
    /^(?:PUT|PATCH)$/.test(facts.method) && namesAnItem(facts) && !beginsEditingSession(facts);
  return !changesItem && !saysItWrites(facts) && classesOfRequest(facts).length === 0;
}

function keepsWindowState(facts: RequestFacts, context: RequestContext): boolean {
  const { stateChanges, carriesTypedText } = context;
  if (facts.loads || classesNamed(facts).length > 0) return false;
  if (stateChanges?.every(isAboutView)) return true;
  return looksLikeWindowState(facts) && !carriesTypedText && !carriesChoice(facts, context);
}

function carriesChoice({ fields }: RequestFacts, { changed }: RequestContext): boolean {
  const names = fields.flatMap(({ name, path }) => [name, path]);
  return changed.some(
    ({ filters, name, label }) =>
      !filters && [name, unaccentedText(label)].some((it) => it && names.includes(it)),
  );
}

/** Whether the request holds what was entered, other than the terms of this very search. */
function carriesEntries(facts: RequestFacts, context: RequestContext): boolean {
  const { cause, changed, carriesTypedText } = context;
  const own = cause?.kind === 'search' ? (cause.element?.form?.fields ?? []) : [];
  const isTerm = (field: ChangedField): boolean =>
    field.filters === true ||
    (own.some(({ ref }) => ref === field.ref) &&
      field.type !== 'textarea' &&
      !isPartOfBulkAction(field));
  const others = changed.filter((field) => !isTerm(field));
  if (own.length > 0 && others.length === 0) return false;
  return carriesTypedText === true || carriesChoice(facts, { changed: others });
}

function saysOtherwise(facts: RequestFacts, context: RequestContext): boolean {
  if (looksLikeRead(facts) && !facts.loads) return classesNamed(facts).length > 0;
  return (
    !mayOnlyRead(facts) ||
    (namesAnItem(facts) && !looksLikeRead(facts)) ||
    (looksLikeRead(facts) ? classesNamed(facts) : classesOfRequest(facts)).length > 0 ||
    carriesEntries(facts, context)
  );
}

/** For a control that may or may not read: the request must say that it does. */
function saysItReads(facts: RequestFacts, context: RequestContext, cause: Cause): boolean {
  // The button that was pressed says more than the address that its form shares with "Save".
  const isPreview =
    SHOWS_AFRESH.test(cause.label) &&
    facts.fields.some(({ value }) => unaccentedText(value) === cause.label);
  if (isPreview) return classesOfRequest(facts).length === 0;
  // A script that posts to a link's own address does what the link offers.
  if (webAddress(cause.element?.href ?? '')?.pathname === facts.path && !facts.operations[0])
    return false;
  if (classesNamed(facts).length > 0) return false;
  if (looksSomethingUp(facts)) return true;
  if (carriesEntries(facts, context)) return false;
  return (
    looksLikeRead(facts) ||
    (beginsEditingSession(facts) && !isNamedAfter(facts, cause.label)) ||
    keepsWindowState(facts, context)
  );
}

function readsAfter(facts: RequestFacts, context: RequestContext, cause: Cause): boolean {
  if (cause.control === 'acts')
    return context.hasWritten === true && !facts.loads && saysItReads(facts, context, cause);
  const onlyShows = cause.control === 'shows' || context.hasFollowedLink;
  // An earlier press may have its write sent only now.
  const isClear = onlyShows && !context.awaitsWrite && !saysOtherwise(facts, context);
  return isClear || saysItReads(facts, context, cause);
}

function comesByItself(facts: RequestFacts, context: RequestContext, cause: Cause): boolean {
  if (context.wasOnlyViewed) return mayBeOwn(facts) && !context.stateChanges?.length;
  if (facts.loads) return false;
  if (!context.awaitsWrite) return saysItReads(facts, context, cause) || isChatter(facts, context);
  const isUnrelated = !isNamedAfter(facts, cause.label) && !context.carriesTypedText;
  return isUnrelated && isSignOfLife(facts) && classesNamed(facts).length === 0;
}

/** Why a request needs no card. Undefined if it may be a change. */
export function harmlessBecause(
  facts: RequestFacts,
  context: RequestContext,
): Harmless | undefined {
  const { cause, stateChanges } = context;
  if (facts.graphql === 'query') return 'a read';
  if (/^(?:HEAD|OPTIONS)$/.test(facts.method)) return 'plain GET';
  if (context.isLeftOver) return undefined;
  if (facts.method === 'GET' && !facts.graphql) {
    // A page at such an address mostly asks first, and the link to it has been judged already.
    const deletes =
      !facts.loads &&
      [facts.steps.at(-1), ...facts.operations].some((it) => it === 'delete' || it === 'destroy');
    if (deletes || mayChangeByGet(facts, context)) return undefined;
    return carriesToken(facts, context) && !context.isCrossSite ? 'a read' : 'plain GET';
  }
  if (stateChanges?.length === 0) return 'the page’s own';
  if (!cause) return mayBeOwn(facts) ? 'the page’s own' : undefined;
  if (context.isRoutine && !facts.loads && !context.carriesTypedText) return 'the page’s own';
  if (context.isPrompt) return readsAfter(facts, context, cause) ? 'a read' : undefined;
  return comesByItself(facts, context, cause) ? 'the page’s own' : undefined;
}

/**
 * Whether a request that may be a change looks like telemetry, window state or a sign of life. Looks
 * are no reason to send it, but it can be dropped with no card. A form never is such a request.
 */
export function isChatter(facts: RequestFacts, context: RequestContext): boolean {
  const { cause, carriesTypedText } = context;
  if (facts.loads || facts.method === 'GET' || carriesTypedText) return false;
  const named = looksLikeTelemetry(facts) ? { ...facts, operations: [] } : facts;
  if (isNamedAfter(named, cause?.label ?? '') || classesNamed(named).length > 0) return false;
  if (looksLikeTelemetry(facts) || mayBeSignOfLife(facts)) return true;
  // An app may keep its settings at the address where it keeps its layout.
  const mayStore = context.isPrompt && cause && isMeantToStore(cause);
  return (!mayStore || keepsOnlyLayout(facts)) && keepsWindowState(facts, context);
}
