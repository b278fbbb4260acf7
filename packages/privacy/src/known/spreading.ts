import type { Finding, Passage } from '@chaperone/core';

const AREA_LABEL =
  /city|town|county|state|province|region|country|address-level|\b(?:ort|stadt|ville|ciudad|cidade|citt|plaats)/i;

/**
 * Whether a value says too little by itself to be masked wherever else it stands. A town is part of
 * one person's address in a form, and nobody's in a column of towns.
 */
export function staysInItsPlace(value: string, finding: Finding, { context }: Passage): boolean {
  if (finding.onlyHere) return true;
  if (finding.kind !== 'ADDRESS' || /[\d,\n]/.test(value)) return false;
  const { label = '', field } = context ?? {};
  const isOneWord = /^[\p{sc=Latin}\p{M}'-]+$/u.test(value) && !/street|address-line/i.test(label);
  return isOneWord || AREA_LABEL.test(`${label} ${field?.autocomplete} ${field?.hints}`);
}
