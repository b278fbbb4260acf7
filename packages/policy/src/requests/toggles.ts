// Which way a toggle goes, where its words are the same both ways.
import { capitalised, unaccentedText } from '@chaperone/core';
import type { Detail, RequestEvidence } from './detail.ts';

interface Toggle {
  name: string;
  /** Undefined where the page does not show it. */
  isOn: boolean | undefined;
}

/** A button says whether it is on, or its row bears the word that it toggles. */
export function toggleIn({ element, key }: RequestEvidence): Toggle | undefined {
  if (!element || key || element.field || element.checked !== undefined) return undefined;
  const label = element.name || element.text;
  const [, what] = /^toggle (.+)/i.exec(label) ?? [];
  if (element.pressed !== undefined)
    return { name: capitalised(what ?? label), isOn: element.pressed };
  const [item] = element.page?.selected === undefined ? (element.page?.items ?? []) : [];
  if (!what || !item) return undefined;
  const isMarked = item.cells.some(
    ({ text }) => text !== item.name.text && unaccentedText(text) === unaccentedText(what),
  );
  return { name: capitalised(what), isOn: isMarked || undefined };
}

/** A missing mark is no proof, so the card says only what the page shows. */
export function stateOfToggle(evidence: RequestEvidence): Detail[] {
  const toggle = toggleIn(evidence);
  if (!toggle || toggle.isOn !== undefined) return [];
  return [{ label: toggle.name, value: 'not marked so now, so this probably turns it on' }];
}
