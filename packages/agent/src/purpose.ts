import { isRecord, vouchFor, type Purpose, type SafeParts } from '@chaperone/core';

async function maskDeep(value: unknown, mask: (text: string) => Promise<string>): Promise<unknown> {
  if (typeof value === 'string') return mask(value);
  if (!Array.isArray(value) && !isRecord(value)) return value;
  const entries: [string, unknown][] = [];
  // One after the other, so that placeholders are numbered in the order of the columns.
  for (const [key, item] of Object.entries(value)) {
    entries.push([Array.isArray(value) ? key : await mask(key), await maskDeep(item, mask)]);
  }
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** An extraction's columns and schema are the person's own words, and go to the model. */
export async function maskPurpose(
  purpose: Purpose,
  mask: (text: string) => Promise<string>,
): Promise<SafeParts<Purpose>> {
  if (purpose.kind !== 'extract') return purpose;
  const columns = (await maskDeep(purpose.columns, mask)) as typeof purpose.columns;
  const schema = (await maskDeep(purpose.schema, mask)) as typeof purpose.schema;
  return vouchFor({ kind: purpose.kind, columns, schema });
}
