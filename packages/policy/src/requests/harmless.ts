// The kinds of request that change nothing a person would notice, though they are not GETs.
import { isOn, lastStepOf } from './protected.ts';
import { changesByItself, type RequestFacts } from './read.ts';

const READS =
  /^(?:get|fetch|list|load|read|find|query|search|lookup|look up|retrieve|browse|describe|batch get) \w|\b(?:info|history) request$|^(?:get|fetch|query|find)$|\b(?:search|srch|msearch|lookup|autocomplete|typeahead|suggest|suggestions|preview|validation|spellcheck|inspect|geocode|ping|pong|heartbeat|keepalive|keep alive|longpoll|polling|typing)\b/;
// These also name things that are saved: a to-do list, contact info, a vote in a poll.
const MAY_READ =
  /(?:^| )(?:get|list|query|info|count|history|filter|browse|render|poll|refresh|presence|check recent)$/;
const ASKS_FOR_NEWS =
  /^(?:poll|refresh|updates|changes|notifications|status|feed|unread|inbox|sync|state)$/;
const QUERY_FIELD =
  /^(?:q|query|search|keywords?|term|filters?|page(?: size| number)?|per page|offset|limit|sort(?: by)?|order by|cursor)$/;
const OPENS_A_CHANNEL =
  /^(?:hello|auth|authenticate|connect|connection init|init|(?:phx )?(?:join|leave)|(?:un)?subscribe(?: .*)?|listen|watch|presence|ack|resize|set size|cursor|awareness|(?:comm|debug|complete) (?:open|close|request))$/;
const TELEMETRY =
  /\b(?:analytics|telemetry|metrics|collect|tracking|rum|vitals|csp reports?|envelope|pageviews?|impressions?|client (?:events?|errors?|logs?)|log (?:events?|errors?)|traces)\b/;
const MAY_BE_TELEMETRY = /^(?:log|logs|logging|track|beacon|stats|errors?|perf|pixel)$/;
const EVENT_NAME = /^(?:event|event (?:name|type)|user agent|referrer|screen (?:width|height))$/;
const WINDOW_STATE =
  /\b(?:workspaces?|layouts?|(?:ui|view|window) state|sessions?|checkpoints?|locks?|dismissibles?|recents?|tours?)\b/;
const OPEN_PANELS = /^workspaces?\/(?:default|current)$|\/(?:ui|view|window) state$/;
const PREFERENCES = /\b(?:prefs?|preferences?|settings)\b/;
const VIEW_SETTING =
  /view|panel|pane|sidebar|splitter|layout|width|height|zoom|collapsed|expanded|scroll|sort|columns|tours?\b/i;
const WRITES =
  /\b(?:save|update|create|add|set|edit|insert|put|write|mark|move|rename|toggle|submit|apply|replace|change|upload|import|archive|assign|approve|enable|disable|like|vote|follow|clear|reset|flag|star|pin|modify|upsert|revert|restore|undo|activate|close|reopen)\b/;
// By GET these lead to the form that does it.
const OPENS_A_FORM = /\b(?:edit|add|create|insert|upload|import|change|modify|rename)\b/;
const FORGERY_TOKEN = /csrf|xsrf|nonce|token|sec ?tok|sess ?key|form ?key/;

/** The most specific names that a request has for what it does. */
function namesOf(facts: RequestFacts): string[] {
  return [...facts.operations, lastStepOf(facts)];
}

function endOfPath({ steps }: RequestFacts): string[] {
  return steps.filter(Boolean).slice(-2);
}

function contentFieldsOf({ fields }: RequestFacts): RequestFacts['fields'] {
  return fields.filter((field) => !changesByItself(field));
}

export function saysItWrites(facts: RequestFacts): boolean {
  // "Get update" only reads.
  return namesOf(facts).some((name) => WRITES.test(name) && !/^(?:get|fetch) /.test(name));
}

/** Sites guard a link that changes something with a token, as they do a form. */
export function carriesToken({ fields }: RequestFacts): boolean {
  return fields.some(
    ({ name, value }) => FORGERY_TOKEN.test(name) && !/page|next/.test(name) && value.length >= 8,
  );
}

export function commandsChange(facts: RequestFacts): boolean {
  return namesOf(facts).some((name) => WRITES.test(name) && !OPENS_A_FORM.test(name));
}

export function mayOnlyRead(facts: RequestFacts): boolean {
  const methods = ['POST', 'MESSAGE', 'QUERY', 'REPORT', 'PROPFIND'];
  return methods.includes(facts.method) && !facts.graphql && !saysItWrites(facts);
}

/** It has a name that only a read, or a sign of life, would have. */
export function saysItReads(facts: RequestFacts): boolean {
  const opensChannel = facts.operations.some((name) => OPENS_A_CHANNEL.test(name));
  if (facts.method === 'MESSAGE' && opensChannel) return true;
  const asksForNews = contentFieldsOf(facts).length === 0 && ASKS_FOR_NEWS.test(lastStepOf(facts));
  return mayOnlyRead(facts) && (asksForNews || namesOf(facts).some((name) => READS.test(name)));
}

/** It looks like a read, which is enough unless something is being saved. */
export function looksLikeRead(facts: RequestFacts): boolean {
  const content = contentFieldsOf(facts);
  // With nothing to check, to validate is to approve.
  const checks = content.length > 0 && lastStepOf(facts).startsWith('validate');
  const onlyQueries = content.length > 0 && content.every(({ name }) => QUERY_FIELD.test(name));
  return (
    mayOnlyRead(facts) &&
    (checks || onlyQueries || namesOf(facts).some((name) => MAY_READ.test(name)))
  );
}

export function isTelemetry(facts: RequestFacts): boolean {
  return (
    facts.method === 'POST' &&
    endOfPath(facts).some((step) => TELEMETRY.test(step)) &&
    !saysItWrites({ ...facts, operations: [] })
  );
}

/** The same names serve a diary or a calendar, so these count only if nothing was being saved. */
export function mayBeTelemetry(facts: RequestFacts): boolean {
  if (facts.method !== 'POST') return false;
  const last = lastStepOf(facts);
  const namesEvent = facts.fields.some(({ name }) => EVENT_NAME.test(name));
  return MAY_BE_TELEMETRY.test(last) || (/^(?:events?|e|batch)$/.test(last) && namesEvent);
}

/** An app stores its open panels on a timer, so this may leave just after an unrelated "Save". */
export function storesOpenPanels(facts: RequestFacts): boolean {
  return facts.method === 'PUT' && OPEN_PANELS.test(endOfPath(facts).join('/'));
}

/** Which panels are open, who else is editing, and the like. */
export function keepsWindowState(facts: RequestFacts): boolean {
  if (facts.method === 'DELETE') return false;
  const names = [...facts.operations, ...endOfPath(facts)];
  const isAboutView = facts.fields.some(
    ({ path, name, value }) =>
      VIEW_SETTING.test(path) || (name === 'name' && VIEW_SETTING.test(value)),
  );
  // A workspace or a session can also be the folder that holds the person's things.
  const isOwnState =
    WINDOW_STATE.test(lastStepOf(facts)) ||
    (facts.steps.length > 1 &&
      facts.method !== 'POST' &&
      WINDOW_STATE.test(facts.steps.at(-2) ?? ''));
  return isOwnState || (isAboutView && names.some((name) => PREFERENCES.test(name)));
}

export function isAboutDraft({ steps, operations, fields }: RequestFacts): boolean {
  const names = [...steps.slice(-2), ...operations, ...fields.filter(isOn).map(({ name }) => name)];
  return names.some((name) =>
    /^(?:(?:is|save|create|new|update|as) )?drafts?$|^(?:autosave|compose)$/.test(name),
  );
}

export function isAboutCart({ steps, operations }: RequestFacts): boolean {
  return [...steps, ...operations].some((name) => /\b(?:cart|basket)\b/.test(name));
}
