import { ROW_OUTCOMES, type ResultsTable, type WorkflowResult } from '@chaperone/core';

/** What a row said and read, with the real values. Only the encrypted journal keeps these. */
export interface RowDetails {
  index: number;
  message: string;
  extracted: Record<string, string>;
}

/** A row without details, as after a restart with no vault, has its masked message. */
export function tableOf({ rows }: WorkflowResult, details: RowDetails[]): ResultsTable {
  const byRow = new Map(details.map((each) => [each.index, each]));
  const names = [...new Set(details.flatMap(({ extracted }) => Object.keys(extracted)))];
  return {
    columns: ['Row', 'Line', 'Outcome', 'Message', ...names],
    rows: rows.map(({ line, status, message }, index) => {
      const known = byRow.get(index);
      const values = names.map((name) => known?.extracted[name] ?? '');
      return [
        String(index + 1),
        String(line),
        ROW_OUTCOMES[status],
        known?.message ?? message,
        ...values,
      ];
    }),
  };
}
