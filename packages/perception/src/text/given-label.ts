import type { Passage } from '@chaperone/core';
import { findLabelledValues } from './labelled-values.ts';
import { findLabels, isLabel } from './labels.ts';
import { normalise } from './normalise.ts';
import { BY_LINE_FORM, findAfterUnlistedLabels, isHarmless } from './unlisted-labels.ts';
import { isAmount, isOrdinaryWord, startsLikeDate } from './value-shapes.ts';

const LONGEST_LABEL = 80;
/** The header of a CSV, whose lines are read cell by cell. */
const SEVERAL_HEADINGS = /\S[,;|]\S/;

function tidied(written: string): string {
  const label = normalise(written.slice(-LONGEST_LABEL)).text.replace(/[\s:*]+$/, '');
  // A neighbour such as "Phone: 555 0132" has its value already.
  return /: \S/.test(label) ? '' : label;
}

function makesPersonal(label: string, value: string): boolean {
  const [line, labels] = [`${label}: ${value}`, findLabels(label)];
  // Under "Password" and "Last changed", a date is no password.
  return [...findLabelledValues(line, labels), ...findAfterUnlistedLabels(line, labels)].some(
    ({ kind, detector }) =>
      detector !== BY_LINE_FORM && (kind === 'DOB' || kind === 'EXPIRY' || !startsLikeDate(value)),
  );
}

/** As "Order number" and "Total" do. A longer text that has such a word may be a mere hint. */
function makesHarmless(label: string): boolean {
  const isKnown = findLabels(label).some((each) => !each.label.kind);
  return label.split(' ').length <= 3 && (isKnown || isHarmless(label));
}

/** The label that a page gives a text. Its own may be a mere neighbour in the markup, so a nearby one can overrule it. */
export function labelOf({ context }: Passage, text: string): string {
  const [own, value] = [tidied(context?.label ?? ''), text.trim()];
  if (!context?.nearby || isAmount(value) || makesPersonal(own, value)) return own;
  // Without a digit, only an odd word after nothing but a label is taken for a value.
  const mayLabel = (label: string): boolean =>
    /\d/.test(value) || (isLabel(label) && !isOrdinaryWord(value));
  const nearby = context.nearby
    .map(tidied)
    .filter((label) => !SEVERAL_HEADINGS.test(label) && mayLabel(label));
  return nearby.find((label) => makesPersonal(label, value) || makesHarmless(label)) ?? own;
}
