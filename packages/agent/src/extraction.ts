import {
  ChaperoneError,
  messageOf,
  vouchFor,
  type Masker,
  type Purpose,
  type Safe,
  type SafeParts,
  type Table,
} from '@chaperone/core';
import { joinSafe, jsonOfSafe, safe } from '@chaperone/tools';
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

const ASK_ABOUT_EARLIER = safe`Nothing was added. The table has rows from before the person last wrote, so \
say what becomes of them: set earlier_rows to "keep", or to "replace" if these rows correct them.`;

/** Gathers rows outside the transcript, so that a long table costs no context. */
export class Extraction {
  readonly #shape: SafeParts<Shape>;
  readonly #masker: Pick<Masker, 'remask'>;
  readonly #asSpelled: (cells: Safe[]) => Safe[];
  #rows: SafeRow[];
  #mayBeCorrected = false;

  /** Throws on a schema that does not describe a row. */
  constructor(
    shape: SafeParts<Shape>,
    masker: Pick<Masker, 'remask' | 'watchSpellings'>,
    saved: SafeRow[] = [],
  ) {
    rowSchema(shape);
    this.#shape = shape;
    this.#masker = masker;
    this.#asSpelled = masker.watchSpellings();
    this.#rows = saved;
  }

  /** The person has written, and may want the rows so far corrected. */
  expectCorrection(): void {
    this.#mayBeCorrected = this.#rows.length > 0;
  }

  tools(): AgentTool[] {
    const addRows = (): AgentTool => this.#addRowsTool();
    const first = addRows();
    // A name in a column's title may be learned later, and the model then knows the column by its placeholder.
    const call: AgentTool['call'] = (input, signal) =>
      addRows().call(this.#masker.remask(input), signal);
    return [{ ...first, call }, this.#removeRowsTool()];
  }

  save(): SafeRow[] {
    return this.#rows;
  }

  table(): SafeParts<Table> {
    const { columns = [] } = this.#masker.remask(this.#shape);
    const rows = this.#masker.remask(this.#rows);
    return { columns: vouchFor([...new Set([...columns, ...rows.flatMap(Object.keys)])]), rows };
  }

  #addRowsTool(): AgentTool {
    return defineAgentTool({
      name: 'add_rows',
      description: 'Add rows to the table. Add each row of a page once.',
      summary: safe`Add rows to the table`,
      input: z.object({
        rows: z.array(rowSchema(this.#masker.remask(this.#shape))).min(1),
        earlier_rows: z
          .enum(['keep', 'replace'])
          .optional()
          .describe('replace starts the table afresh, to correct it'),
      }),
      run: ({ rows, earlier_rows: earlier }) => {
        if (this.#mayBeCorrected && !earlier)
          return { text: ASK_ABOUT_EARLIER, fault: 'bad-input' };
        this.#mayBeCorrected = false;
        if (earlier === 'replace') this.#rows = [];
        return { text: this.#add(rows.map((row) => this.#spelled(row))) };
      },
    });
  }

  #removeRowsTool(): AgentTool {
    return defineAgentTool({
      name: 'remove_rows',
      description: 'Remove rows from the table by their numbers, which count from 1.',
      summary: safe`Remove rows from the table`,
      input: z.object({ numbers: z.array(z.int().min(1)).min(1) }),
      run: ({ numbers }) => {
        this.#rows = this.#rows.filter((_, index) => !numbers.includes(index + 1));
        return { text: safe`The table has ${this.#rows.length} rows, numbered afresh.` };
      },
    });
  }

  /** Equal rows may be the page's own, or two views that overlap. Only the model can tell. */
  #add(rows: SafeRow[]): Safe {
    const before = this.#rows.length;
    const earlier = new Set(this.#rows.map(identityOf));
    const equal = rows.flatMap((row, at) =>
      earlier.has(identityOf(row)) ? [safe`${before + at + 1}`] : [],
    );
    this.#rows.push(...rows);
    const added = safe`Added ${rows.length}. The table has ${this.#rows.length} rows.`;
    if (equal.length === 0) return added;
    return safe`${added} These equal earlier rows: ${joinSafe(equal, ', ')}. Remove any that the pages show only once.`;
  }

  #spelled(row: SafeRow): SafeRow {
    const cells = Object.entries(row);
    const spelled = this.#asSpelled(
      cells.map(([, cell]) => (typeof cell === 'string' ? cell : jsonOfSafe(cell))),
    );
    return Object.fromEntries(
      cells.map(([name, cell], at) => [name, (typeof cell === 'string' && spelled[at]) || cell]),
    );
  }
}
