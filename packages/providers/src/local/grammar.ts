import { isRecord } from '@chaperone/core';
import { callSchema } from '../call-schema.ts';
import type { Prompt, Template } from '../model.ts';

// node-llama-cpp's own converter makes every property required, and most tools have optional ones.

// A small model that begins with "Next" always finds a next step, even when it has the answer.
const PRIMITIVES = String.raw`thought ::= "So far, " [^\n{]{5,280} "\n"
string ::= "\"" ([^"\\\x00-\x1F\x7F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,14})
number ::= integer ("." [0-9]{1,15})?
boolean ::= "true" | "false"
null ::= "null"
comma ::= "," " "?
colon ::= ":" " "?
any ::= string | number | boolean | null | "[" (any (comma any)*)? "]" | "{" (string colon any (comma string colon any)*)? "}"`;

const literal = (value: unknown): string => JSON.stringify(JSON.stringify(value));

function objectRule(schema: Record<string, unknown>): string {
  const properties = Object.entries(isRecord(schema.properties) ? schema.properties : {});
  if (!isRecord(schema.properties)) {
    const pair = `string colon ${rule(schema.additionalProperties)}`;
    return `"{" (${pair} (comma ${pair})*)? "}"`;
  }
  const isRequired = (name: string): boolean =>
    Array.isArray(schema.required) && schema.required.includes(name);
  const pairs = (required: boolean): string[] =>
    properties
      .filter(([name]) => isRequired(name) === required)
      .map(([name, property]) => `${literal(name)} colon ${rule(property)}`);
  const [required, optional] = [pairs(true), pairs(false)];
  const anyOf = (rest: string[]): string => rest.map((pair) => ` (comma ${pair})?`).join('');
  if (required.length > 0) return `"{" ${required.join(' comma ')}${anyOf(optional)} "}"`;
  if (optional.length === 0) return '"{}"';
  // Whichever comes first has no comma before it.
  const starts = optional.map((pair, at) => pair + anyOf(optional.slice(at + 1)));
  return `"{" (${starts.join(' | ')})? "}"`;
}

function rule(schema: unknown): string {
  if (!isRecord(schema)) return 'any';
  if ('const' in schema) return literal(schema.const);
  if (Array.isArray(schema.enum)) return `(${schema.enum.map(literal).join(' | ')})`;
  const choices = Array.isArray(schema.type)
    ? schema.type.map((type: unknown) => ({ ...schema, type }))
    : (schema.anyOf ?? schema.oneOf);
  if (Array.isArray(choices)) return `(${choices.map(rule).join(' | ')})`;
  if (schema.type === 'object') return objectRule(schema);
  if (schema.type === 'array') {
    const item = rule(schema.items);
    return `"[" (${item} (comma ${item})*)${schema.minItems ? '' : '?'} "]"`;
  }
  return (
    ['string', 'integer', 'number', 'boolean', 'null'].find((type) => type === schema.type) ?? 'any'
  );
}

/** GBNF has no `\b` or `\f`, so each character that could be misread goes by its number. */
const escaped = (text: string): string =>
  text.replace(
    /[\p{Cc}"\\[\]^-]/gu,
    (one) => `\\x${one.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );

function pieceRule(piece: Template[number]): string {
  if ('oneOf' in piece) return `(${piece.oneOf.map((text) => `"${escaped(text)}"`).join(' | ')})`;
  return `[^${escaped(`\0${piece.without}`)}]{0,${piece.upTo}}`;
}

/** A GBNF grammar for the prompt's template, or else for a line of thought and then one call of one of the tools. */
export function replyGrammar(prompt: Prompt): string {
  if (prompt.template) return `root ::= ${prompt.template.map(pieceRule).join(' ')}\n`;
  return `root ::= thought ${rule(callSchema(prompt))}\n${PRIMITIVES}\n`;
}
