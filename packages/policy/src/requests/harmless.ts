// The kinds of request that change nothing a person would notice, though they are not GETs.
import { isOn, lastStepOf } from './protected.ts';
import type { RequestFacts } from './read.ts';

const READS =
  /^(?:get|fetch|list|load|read|find|query|search|lookup|look up|retrieve|count|browse|describe|suggest|validate|poll|batch get|subscribe|unsubscribe|listen|watch) \w|\w (?:get|list|query|info|count|search|history)(?: request)?$|^(?:get|fetch|list|query|find|count|filter|browse|history)$|\b(?:search|msearch|lookup|autocomplete|typeahead|suggest|suggestions|preview|validate|validation|spellcheck|inspect|render|geocode)\b/;
const KEEPS_IN_TOUCH =
  /\b(?:ping|pong|heartbeat|keepalive|keep alive|poll|polling|longpoll|refresh|presence|typing|ack|check recent)\b/;
const OPENS_A_CHANNEL =
  /^(?:hello|auth|authenticate|connect|connection init|init|(?:phx )?(?:join|leave)|(?:un)?subscribe|resize|set size|cursor|awareness|(?:comm|debug|complete) (?:open|close|request))$/;
const TELEMETRY =
  /\b(?:analytics|telemetry|metrics|collect|tracking|rum|vitals|csp reports?|envelope|pageviews?|impressions?|client (?:events?|errors?|logs?)|log (?:events?|errors?)|traces)\b/;
const MAY_BE_TELEMETRY = /^(?:log|logs|logging|track|beacon|stats|errors?|perf|pixel)$/;
const EVENT_NAME = /^(?:event|event (?:name|type)|user agent|referrer|screen (?:width|height))$/;
const WINDOW_STATE =
  /\b(?:workspaces?|layouts?|(?:ui|view|window) state|sessions?|checkpoints?|locks?|dismissibles?|recents?|tours?)\b/;
const PREFERENCES = /\b(?:prefs?|preferences?|settings)\b/;
const VIEW_SETTING =
  /view|panel|pane|sidebar|splitter|layout|width|height|zoom|collapsed|expanded|scroll|sort|columns|tours?\b/i;
const WRITES =
  /\b(?:save|update|create|add|set|edit|insert|put|write|mark|move|rename|toggle|submit|apply|replace|change|upload|import|archive|assign|approve|enable|disable|like|vote|follow|clear|reset|flag|star|pin|modify|upsert)\b/;

/** The most specific names that a request has for what it does. */
function namesOf(facts: RequestFacts): string[] {
  return [...facts.operations, lastStepOf(facts)];
}

export function saysItWrites(facts: RequestFacts): boolean {
  return namesOf(facts).some((name) => WRITES.test(name) && !READS.test(name.replace(/ .*/, ' x')));
}

export function onlyReads(facts: RequestFacts): boolean {
  if (facts.graphql) return facts.graphql === 'query';
  // Throwing a preview away is no more a change than making one.
  if (lastStepOf(facts) === 'preview') return true;
  if (!['POST', 'MESSAGE', 'QUERY', 'REPORT', 'PROPFIND'].includes(facts.method)) return false;
  const isPersistedQuery = facts.operations.some((name) => name.endsWith(' query'));
  const reads = (name: string): boolean => READS.test(name) || KEEPS_IN_TOUCH.test(name);
  const opensChannel = facts.operations.some((name) => OPENS_A_CHANNEL.test(name));
  if (facts.method === 'MESSAGE' && opensChannel) return true;
  return (isPersistedQuery || namesOf(facts).some(reads)) && !saysItWrites(facts);
}

export function isTelemetry(facts: RequestFacts): boolean {
  const named = facts.steps.filter(Boolean).slice(-2);
  return (
    facts.method === 'POST' &&
    named.some((step) => TELEMETRY.test(step)) &&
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

/** Which panels are open, who else is editing, and the like. */
export function keepsWindowState(facts: RequestFacts): boolean {
  if (facts.method === 'DELETE') return false;
  const names = [...facts.operations, ...facts.steps.filter(Boolean).slice(-2)];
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
