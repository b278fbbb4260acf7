// A small model loses its place in a form that it fills field by field, but can give all the values at once.
import type { Safe, SafeParts } from '@chaperone/core';
import type { Template, ToolCall } from '@chaperone/providers';
import { joinSafe, linesOf, safe } from '@chaperone/tools';
import { groupsIn, isTickBox, type Control } from './plain-page.ts';
import { wordsOf } from './recall.ts';

export type Move = Pick<ToolCall, 'name' | 'input'>;

const LONGEST_VALUE = 400;
const SHORTEST_SENTENCE = 5;
const CONTACT = /[\w.+-]+@[\w.-]*\w|(?<![\d-])(?!\d{4}-\d\d-\d\d)\d[\d ()-]{5,}\d/g;
const STAND_IN = /\[[^\]]*\]/g;

const isTicked = ({ states }: Control): boolean => /\bchecked/.test(states);

/** Empty where any text may be given, as for a menu that the map lists only in part. */
export function valuesFor(field: Control): Safe[] {
  if (isTickBox(field)) return [safe`on`, safe`off`];
  return /^(?:and \d+ more|as e\d+)$/.test(field.options.at(-1) ?? '') ? [] : field.options;
}

export function blankForm(fields: Control[]): Safe {
  return joinSafe(
    fields.map((field) => {
      const values = valuesFor(field).map((value) => safe`"${value}"`);
      const choice = values.length > 0 && safe`(one of ${joinSafe(values, ', ')})`;
      const now = isTickBox(field) ? safe`${isTicked(field) ? 'on' : 'off'}` : field.value;
      return joinSafe([field.label, choice, now && safe`(now "${now}")`], ' ');
    }),
  );
}

export function formTemplate(fields: Control[]): SafeParts<Template> {
  return fields.flatMap((field, at) => {
    const values = valuesFor(field);
    return [
      { oneOf: [safe`${at > 0 ? '\n' : ''}${field.label}: "`] },
      values.length > 0 ? { oneOf: values } : { upTo: LONGEST_VALUE, without: safe`"\n` },
      { oneOf: [safe`"`] },
    ];
  });
}

/** The values in a reply that kept to `formTemplate`. */
export function valuesIn(reply: Safe): (Safe | undefined)[] {
  return linesOf(reply).map((line) => groupsIn(line, /^[^"]*"(.*)"$/)[0]);
}

/** It would rather invent a name or a phone number than leave a field empty. Only a sentence may have new words. */
function isMadeUp(value: string, shown: string): boolean {
  const claims: string[] = [STAND_IN, CONTACT].flatMap((kind) => value.match(kind) ?? []);
  if (value.split(' ').length < SHORTEST_SENTENCE) claims.push(...wordsOf(value));
  return claims.some((claim) => !shown.toLowerCase().includes(claim.toLowerCase()));
}

/** The call, if any, that brings a field to the model's value. `shown` is the prompt that it answered. */
export function movesToFill(field: Control, value: Safe | undefined, shown: string): Move[] {
  const { ref, role, options } = field;
  if (!value?.trim() || value === field.value) return [];
  if (isTickBox(field)) {
    const checked = value === 'on';
    const stays = checked === isTicked(field) || (role === 'radio' && !checked);
    return stays ? [] : [{ name: 'check', input: { ref, checked } }];
  }
  if (options.length > 0) return [{ name: 'select', input: { ref, option: value } }];
  return isMadeUp(value, shown) ? [] : [{ name: 'type', input: { ref, text: value } }];
}
