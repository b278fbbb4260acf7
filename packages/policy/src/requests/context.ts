import type { Cause } from './causes.ts';
import type { ChangedField } from './changed-field.ts';
import type { StateChange } from './state-changes.ts';

/** What has gone on in the document that sends a request. */
export interface RequestContext {
  /** The latest action there. Absent while nothing has been touched. */
  cause?: Cause | undefined;
  /** The request follows that action at once. */
  isPrompt?: boolean;
  /** That action has had a change sent already. */
  hasWritten?: boolean;
  /** A recent press that may change something has not had anything sent yet. */
  awaitsWrite?: boolean;
  /** Each control that was used there only shows something. */
  wasOnlyViewed?: boolean;
  /** The page has taken on the address of the link that was pressed, with no new document. */
  hasFollowedLink?: boolean;
  /** The changed fields that this request may be saving. */
  changed: ChangedField[];
  /** It holds text that was typed, other than into a search, and has not been saved. */
  carriesTypedText?: boolean;
  /** The page has sent the same by itself. */
  isRoutine?: boolean;
  /** The same GET has gone from this document before, as a plain read. */
  wasReadBefore?: boolean;
  /** It would store what was refused before, or what may be an earlier action's doing. */
  isLeftOver?: boolean;
  /** It goes to another site than the page's. */
  isCrossSite?: boolean;
  /** For an app that saves its whole state: what differs from its last save. */
  stateChanges?: StateChange[] | undefined;
}
