// What kind of change is this? It is a guess from words, and in the default mode a wrong one costs only a worse card.
import { unaccentedText, type ProtectedClass } from '@chaperone/core';
import { classesWorded } from '../wording.ts';
import { changesAccessField, isAboutAccess } from './access.ts';
import type { Cause } from './causes.ts';
import type { ChangedField } from './changed-field.ts';
import type { RequestContext } from './context.ts';
import { isAboutCart, isAboutDraft } from './names.ts';
import {
  classesAnnounced,
  classesOfCollection,
  isOn,
  lastStepOf,
  TEXT_FIELD,
} from './protected.ts';
import type { RequestFacts } from './read.ts';

const COMMAND_SETTING =
  /^(?:(?:shell|build|start|run|hook|external) )?command(?: line| to run)?\W*$/;

/** What the action's own words, and what was chosen before it, say about a request that says nothing. */
function classesOfCause(facts: RequestFacts, context: RequestContext): ProtectedClass[] {
  const { cause, changed, carriesTypedText } = context;
  const hasText =
    carriesTypedText || facts.fields.some((it) => TEXT_FIELD.test(it.name) && isOn(it));
  const commands = changed.filter(({ label, name }) => /\baction\b/i.test(`${label} ${name}`));
  return [
    ...(cause?.classes ?? []),
    ...(cause?.suggested ?? []).filter(
      (each) => each !== 'send' || hasText || cause?.kind !== 'open',
    ),
    ...commands.flatMap(({ now }) => classesWorded(now)),
  ];
}

/** Keys that go to a terminal one by one, or a setting or a box that holds a command for the server to run. */
function entersCode(facts: RequestFacts, { cause, changed }: RequestContext): boolean {
  const { field, name = '', hints = '' } = cause?.element ?? {};
  const isInTerminal = field !== undefined && /terminal|xterm/i.test(`${name} ${hints}`);
  if (facts.method === 'MESSAGE')
    return isInTerminal || (facts.isToTerminal && cause !== undefined);
  const takesCode = ({ label, type }: ChangedField): boolean =>
    COMMAND_SETTING.test(unaccentedText(label)) ||
    (type === 'textarea' && classesWorded(label).includes('run-code'));
  return changed.some((it) => takesCode(it) && it.now.trim() !== '');
}

/** What the request itself announces or suggests. */
export function classesOfRequest(facts: RequestFacts, cause?: Cause): ProtectedClass[] {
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

/** What its path and its commands say. A search for "deleted" has such words in its fields. */
export function classesNamed(facts: RequestFacts): ProtectedClass[] {
  if (lastStepOf(facts) === 'preview') return [];
  const runsCode = classesAnnounced(facts).filter((each) => each === 'run-code');
  return [...classesAnnounced({ ...facts, fields: [] }), ...runsCode];
}

function foundIn(whole: RequestFacts, context: RequestContext): ProtectedClass[] {
  const { cause, changed, stateChanges } = context;
  // Of a whole state, only what differs is being done. A link to an invitation has a token too, so a GET's path is not read.
  const facts = stateChanges
    ? { ...whole, fields: stateChanges.flatMap(({ fields }) => fields) }
    : whole;
  const isLink = facts.method === 'GET' && facts.loads !== undefined;
  const own = classesOfRequest(isLink ? { ...facts, steps: [] } : facts, cause);
  const account: ProtectedClass[] = changesAccessField(changed, cause) ? ['account'] : [];
  if (own.length > 0) return [...own, ...account];
  const onlySavesDraft = isAboutDraft(facts) && cause?.classes.length === 0;
  const inherited = account.length > 0 || onlySavesDraft ? account : classesOfCause(facts, context);
  if (inherited.length > 0) return inherited;
  if (entersCode(facts, context)) return ['run-code'];
  return isAboutAccess(facts, context) ? ['account'] : [];
}

export function classesOfChange(facts: RequestFacts, context: RequestContext): ProtectedClass[] {
  const found = foundIn(facts, context);
  // A payment that carries a message counts as a payment, and a new account's password as the account.
  const lesser = [found.includes('buy') && 'send', found.includes('account') && 'sign-in'];
  return [...new Set(found)].filter((it) => !lesser.includes(it));
}
