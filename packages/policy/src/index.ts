export { isWithin, spendingLimitOf } from './amounts.ts';
export { orderedBy } from './authority.ts';
export {
  causeOf,
  fieldsChangedBy,
  isSearchField,
  type Cause,
  type ChangedField,
} from './requests/causes.ts';
export { classifyRequest, type RequestContext, type RequestKind } from './requests/classify.ts';
export {
  countedBy,
  detailsOf,
  formPostOf,
  itemsOf,
  pricesOf,
  type Detail,
  type Evidence,
} from './requests/details.ts';
export { isSecretField } from './requests/protected.ts';
export { contentOf, readRequest, shapeOf, type RequestFacts } from './requests/read.ts';
export {
  blockedHostPatterns,
  forbiddenContent,
  isLoopback,
  normaliseSiteRule,
  siteOf,
  webAddress,
  type Rules,
} from './sites.ts';
export {
  addressOf,
  effectOf,
  elementsOf,
  judgeAction,
  judgeDownload,
  judgeNavigation,
  judgeRequest,
  type Concerns,
  type Move,
  type Sending,
  type Situation,
  type Verdict,
} from './verdicts.ts';
