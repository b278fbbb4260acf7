import type { FieldFacts } from '@chaperone/core';
import type { Target } from '../targets/target.ts';

/** The function through which a page reports. It exists only in our isolated world. */
export const REPORT_BINDING = 'chaperoneReportDeed';

/** Something that was done in a tab, as the tool call that would do it again. Raw. */
export interface RecordedStep {
  tool: string;
  /** With a target in place of each ref. */
  input: Record<string, unknown> & { target?: Target };
  /** The page that it was done on. */
  url: string;
  /** Where something was entered. The content of a password field is never reported. */
  field?: Omit<FieldFacts, 'ref' | 'value'> & { signsIn: boolean };
}
