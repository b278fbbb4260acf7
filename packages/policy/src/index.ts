export { effectOf, elementsOf } from './actions.ts';
export { amountsIn, isWithin, spendingLimitOf, type Amount } from './amounts.ts';
export { orderedBy } from './authority.ts';
export {
  causeOf,
  fieldsChangedBy,
  isMeantToStore,
  moveBetween,
  valueAsTold,
  type Cause,
} from './requests/causes.ts';
export type { ChangedField } from './requests/changed-field.ts';
export { classifyAddress, classifyRequest, type RequestKind } from './requests/classify.ts';
export type { RequestContext } from './requests/context.ts';
export { isSearchField } from './requests/controls.ts';
export { countedBy, detailsOf, formPostOf, itemsOf, pricesOf } from './requests/details.ts';
export { maskingContextOf } from './requests/form-details.ts';
export type { Detail, LeadUp, RequestEvidence } from './requests/detail.ts';
export { headlineOf, namesRecord, wordsAsCell, type Phrase } from './requests/headline.ts';
export { listsChangedIn } from './requests/paired-lists.ts';
export { isSecretField } from './requests/protected.ts';
export {
  changesByItself,
  namesCommand,
  requestSignature,
  readRequest,
  shapeOf,
  shapeOfPost,
  stepsOfPath,
  targetOf,
  type RequestFacts,
} from './requests/read.ts';
export { stateChangesBetween, type StateChange } from './requests/state-changes.ts';
export {
  blockedHostPatterns,
  forbiddenContent,
  isLoopback,
  isAllowed,
  normaliseSiteRule,
  siteOf,
  webAddress,
  type Rules,
} from './sites.ts';
export {
  addressOf,
  judgeAction,
  judgeDownload,
  judgeRequest,
  type Concerns,
  type Move,
  type Situation,
  type Verdict,
} from './verdicts.ts';
export { isPartOfBulkAction } from './requests/evidence.ts';
export { classesWorded, COPIES, saysItCreates, withoutShortcut } from './wording.ts';
export { leadsElsewhere } from './protected-actions.ts';
