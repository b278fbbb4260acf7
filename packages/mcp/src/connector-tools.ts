import { ChaperoneError, vouchFor, type Gate, type KnownValue, type Masker } from '@chaperone/core';
import { defineTool, safe, shorten, type Tool } from '@chaperone/tools';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { Connection } from './connection.ts';

// The limit that every provider puts on a tool's name.
const LONGEST_NAME = 64;
const LONGEST_DESCRIPTION = 600;
const LONGEST_RESULT = 40_000;

/** Each string with its placeholders resolved. The values that this took are added to `used`. */
function resolveAll(value: unknown, masker: Masker, used: Map<string, KnownValue>): unknown {
  if (Array.isArray(value)) return value.map((item) => resolveAll(item, masker, used));
  if (typeof value === 'object' && value !== null) {
    const entries = Object.entries(value);
    return Object.fromEntries(entries.map(([key, item]) => [key, resolveAll(item, masker, used)]));
  }
  if (typeof value !== 'string') return value;
  const { text, values } = masker.resolve(value);
  for (const known of values) used.set(known.placeholder, known);
  return text;
}

function textOf({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'resource_link') return `${part.name}: ${part.uri}`;
    if (part.type === 'resource' && 'text' in part.resource) return part.resource.text;
    return `(${part.type} left out, because it cannot be masked)`;
  });
  return parts.join('\n') || JSON.stringify(structuredContent ?? 'Done.');
}

/** A connector's tools, for the dispatcher of the run that `gate` belongs to. */
export function connectorTools(connection: Connection, gate: Gate): Tool[] {
  const { id } = connection;
  // To policy and to the placeholders, a connector is a host of its own.
  const url = `https://${id}.connector/`;
  return connection.tools.map(({ name, description = '', inputSchema, annotations }) => {
    const onlyReads = annotations?.readOnlyHint === true;
    return defineTool({
      name: `${id}_${name}`.replace(/[^\w-]/g, '_').slice(0, LONGEST_NAME),
      description: description.slice(0, LONGEST_DESCRIPTION),
      input: z.looseObject({}),
      inputSchema,
      effect: onlyReads ? 'reads' : 'changes-page',
      async run(call, input) {
        const { masker, signal } = call;
        const masked = masker.remask(vouchFor({ name, arguments: input }));
        const used = new Map<string, KnownValue>();
        const resolved = resolveAll(masked.arguments, masker, used) as Record<string, unknown>;
        const values = [...used.values()];
        const summary = `Call ${name} with ${JSON.stringify(masked.arguments)}`;
        call.summarise(vouchFor(`Call ${name} at ${id}`));
        await call.authorise(
          onlyReads && values.length === 0
            ? { kind: 'read', summary }
            : { kind: 'protected', classes: onlyReads ? [] : ['send'], summary, url, values },
        );
        await gate.send({ kind: 'connector', name: id }, masked);
        const result = await connection.call(name, resolved, signal);
        // Cut only once it is masked: half a value would not be recognised.
        const text = await masker.mask(textOf(result), { url, echoed: true }, signal);
        if (result.isError) throw new ChaperoneError('failed', text);
        if (text.length <= LONGEST_RESULT) return text;
        return safe`${shorten(text, LONGEST_RESULT)} (the rest is left out)`;
      },
    });
  });
}
