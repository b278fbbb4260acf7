import type { Cell, ElementFacts, Item, ProtectedClass, TextContext } from '@chaperone/core';
import type { ChangedField } from './changed-field.ts';
import type { RequestFacts } from './read.ts';
import type { StateChange } from './state-changes.ts';

/** One line of a card. Raw. */
export interface Detail {
  label: string;
  value: string;
  /** What it held before, for a field that was changed. */
  was?: string;
  /** For a field's value: what it is masked by, where that is more than the label. */
  context?: TextContext | undefined;
  /** The parts of `value`, where each is masked under a heading of its own. */
  cells?: Cell[];
  /** The record that the field belongs to. */
  owner?: Cell | undefined;
}

/** All that is known about one change. */
export interface RequestEvidence {
  classes: ProtectedClass[];
  element?: ElementFacts | undefined;
  request?: RequestFacts | undefined;
  changed: ChangedField[];
  /** The page's question was put in a dialog, so it is surely about this change. */
  wasConfirmed?: boolean | undefined;
  /** The key that was pressed on the element, if it is a command of its own. */
  key?: string | undefined;
  /** Where the element was dragged to. */
  onto?: ElementFacts | undefined;
  stateChanges?: StateChange[] | undefined;
  leadUp?: LeadUp | undefined;
}

/** What was done in the page before, which the press itself does not show. It only words a card. */
export interface LeadUp {
  /** What was clicked just before a key was pressed in the area round it. */
  picked?: Cell | undefined;
  /** The command that opened the menu, as "Move to" does for a folder's name. */
  menu?: string | undefined;
  /** The row in which the link to this page stood. */
  openedFrom?: Item | undefined;
  /** The tab that was last chosen in the page. */
  tab?: string | undefined;
  /** The fields that have been saving themselves, as into a draft. */
  drafted: ChangedField[];
  /** What was deleted or dragged in the page, with nothing sent since. */
  unsent: Detail[];
}

/** Several recipients, or the paragraphs of one text, make one line. */
export function joined(details: Detail[]): Detail[] {
  return [...new Set(details.map(({ label }) => label))].map((label) => ({
    label,
    value: details.flatMap((each) => (each.label === label ? each.value : [])).join('\n'),
  }));
}
