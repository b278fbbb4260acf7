import {
  ChaperoneError,
  messageOf,
  vouchFor,
  type Purpose,
  type SafeParts,
  type Table,
} from '@chaperone/core';
import { safe } from '@chaperone/tools';
import { z } from 'zod';
import { defineAgentTool, type AgentTool } from './agent-tool.ts';

type Shape = Omit<Extract<Purpose, { kind: 'extract' }>, 'kind'>;
type Row = Table['rows'][number];
type SafeRow = SafeParts<Row>;

const Cell = z.union([z.string(), z.number(), z.boolean(), z.null()]);

function rowSchema({ columns, schema }: Shape): z.ZodType<Row> {
  if (columns) {
    return z.strictObject(Object.fromEntries(columns.map((name) => [name, Cell.optional()])));
  }
  if (!schema) return z.record(z.string(), Cell);
  const row = (schema.type === 'array' ? schema.items : schema) as
    Record<string, unknown> | undefined;
  try {
    if (row?.type !== 'object') throw new Error('its type is not "object"');
    return z.fromJSONSchema(row) as z.ZodType<Row>;
  } catch (error) {
    throw new ChaperoneError(
      'bad-input',
      `The schema cannot be used: ${messageOf(error)}. Give a JSON Schema that describes one row.`,
    );
  }
}

const identityOf = (row: Row): string =>
  JSON.stringify(Object.entries(row).sort(([a], [b]) => a.localeCompare(b)));

/** Gathers rows outside the transcript, so that a long table costs no context. */
export class Extraction {
  readonly tool: AgentTool;
  readonly #columns: Set<string>;
  readonly #rows: SafeRow[] = [];

  constructor(shape: Shape) {
    this.#columns = new Set(shape.columns);
    this.tool = defineAgentTool({
      name: 'add_rows',
      description: 'Add rows to the table. Rows that an earlier call added are ignored.',
      summary: safe`Add rows to the table`,
      input: z.object({ rows: z.array(rowSchema(shape)).min(1) }),
      run: ({ rows }) => {
        // Scrolled views overlap, but equal rows within one call are the page's own.
        const earlier = new Set(this.#rows.map(identityOf));
        const fresh = rows.filter((row) => !earlier.has(identityOf(row)));
        for (const name of fresh.flatMap(Object.keys)) this.#columns.add(name);
        this.#rows.push(...fresh);
        return { text: safe`Added ${fresh.length}. The table has ${this.#rows.length} rows.` };
      },
    });
  }

  table(): SafeParts<Table> {
    return { columns: vouchFor([...this.#columns]), rows: [...this.#rows] };
  }
}
