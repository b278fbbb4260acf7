// How a finding in a passage becomes an entry in the table of placeholders.
import type { Finding, SourcedPassage } from '@chaperone/core';
import { claim } from './known/claims.ts';
import { decodeEscapes } from './known/encodings.ts';
import { isVaultOnly, type PlaceholderTable } from './known/placeholder-table.ts';
import { wordsBesideInitials } from './known/person-names.ts';
import { staysInItsPlace } from './known/spreading.ts';
import { withoutInvisible } from './placeholders.ts';

export function valueAt({ text, context }: SourcedPassage, { start, end, kind }: Finding): string {
  const shown = text.slice(start, end);
  if (context?.field && isVaultOnly(kind)) return shown;
  const isEscaped = context?.isUrl === true || (kind === 'EMAIL' && !shown.includes('@'));
  return withoutInvisible(isEscaped ? decodeEscapes(shown) : shown);
}

/** A lone "Priya", a "P. Sharma" or a "psharma" is learned after "Priya Sharma", so that it becomes a part of it. */
export function mayBePart({ text }: SourcedPassage, { start, end, kind }: Finding): boolean {
  const value = text.slice(start, end);
  if (kind === 'NAME') return !/\s/.test(value) || wordsBesideInitials(value).length > 0;
  return kind === 'USERNAME' || (kind === 'ADDRESS' && !/[,\n]/.test(value));
}

/** What the model wrote itself, or a page's echo of that in a field or an address. */
function mayBeModelsOwn({ echoed, url, context }: SourcedPassage): boolean {
  return echoed === true && (url === undefined || !!context?.isUrl || !!context?.field);
}

/** Returns the placeholder. */
export function learnFinding(
  table: PlaceholderTable,
  passage: SourcedPassage,
  finding: Finding,
): string {
  const { size } = table;
  const value = valueAt(passage, finding);
  const entry =
    (finding.kind === 'NAME' && mayBeModelsOwn(passage) && table.nameMeantBy(value)) ||
    table.alone(table.learn(value, finding.kind, staysInItsPlace(value, finding, passage)));
  const isNew = table.size > size;
  // Nobody guesses a token, so one that is first met in a site's addresses is that site's own.
  const isSitesToken = isNew && entry.kind === 'SECRET' && passage.context?.isUrl;
  if (!passage.echoed || isSitesToken) claim(entry, passage.url);
  else if (isNew && !entry.whole && entry.value === value) claim(entry, passage.heldBy);
  return entry.placeholder;
}
