import type { Cell, FieldFacts, Item } from '@chaperone/core';

export interface ChangedField {
  ref: string;
  label: string;
  /** The name that a form sends it under. */
  name: string;
  type: string;
  was: string;
  now: string;
  /** Its `<form>`, if it has one. */
  formId: string | undefined;
  /** It was ticked or unticked where the page asks whom to share something with. */
  shares?: boolean;
  /** The label of its group. */
  group?: string | undefined;
  caption?: string | undefined;
  autocomplete?: string | undefined;
  hints?: string | undefined;
  /** For a radio button, the one that was on. */
  chosenBefore?: FieldFacts | undefined;
  /** It only narrows or orders what the page shows. */
  filters?: boolean | undefined;
  /** The row or card that it stands in. */
  item?: Item | undefined;
  /** For one of two lists side by side: the entries that it took from the other. */
  taken?: string[] | undefined;
  /** The title in the form that it was typed in. */
  record?: Cell | undefined;
}
