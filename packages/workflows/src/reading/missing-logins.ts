import type { WorkflowOutline } from '@chaperone/core';
import type { WorkflowParts } from '../parts.ts';
import { slotsIn } from '../templates.ts';

/** The names in `fill_login` steps that no login has or had. A locked vault says nothing. */
export async function missingLogins(
  { steps }: WorkflowOutline,
  vault: WorkflowParts['vault'],
): Promise<string[]> {
  const wanted = steps
    .flatMap(({ fields }) => fields)
    .filter(({ path, value }) => path.join() === 'fill_login,entry' && slotsIn(value).length === 0)
    .map(({ value }) => value.trim());
  if (wanted.length === 0 || (await vault.status()).state !== 'open') return [];
  const known = (await vault.entries())
    .filter(({ kind }) => kind === 'login')
    .flatMap(({ name, formerNames = [] }) => [name, ...formerNames])
    .map((name) => name.toLowerCase());
  return [...new Set(wanted)].filter((name) => !known.includes(name.toLowerCase()));
}
