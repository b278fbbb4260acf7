// Gathers the evidence about one request from the run's record.
import type { PageRequest } from '@chaperone/core';
import {
  requestSignature,
  siteOf,
  targetOf,
  type RequestContext,
  type RequestFacts,
} from '@chaperone/policy';
import { awaitsWrite, digestOf, isPrompt, sentBy } from './action-record.ts';
import type { Approvals } from './approvals.ts';
import { typedIn } from './page-memory.ts';

/** A page may keep a change that it could not send, and send it by itself once it is loaded again. */
function isLeftOver(
  run: Approvals,
  request: PageRequest,
  facts: RequestFacts,
  context: RequestContext,
): boolean {
  const [site, target, content] = [
    siteOf(request.url),
    targetOf(facts),
    digestOf(requestSignature(facts)),
  ];
  const refused = run.records.writes.filter(
    (write) => write.target === target && !write.takenFor && write.state === 'held-back',
  );
  if (refused.some((write) => write.content === content)) return true;
  if (context.cause || facts.method === 'GET' || context.stateChanges?.length === 0) return false;
  const wasTouched = run.records.actions.some(
    (it) => it.site === site && it.action.kind !== 'navigate',
  );
  if (context.stateChanges) return wasTouched;
  const carriesTyped = typedIn(run.typedAt.get(site) ?? [], facts).some((text) => text.length > 2);
  return (refused.length > 0 && facts.method !== 'POST') || (carriesTyped && refused.length > 0);
}

export function contextOf(
  run: Approvals,
  request: PageRequest,
  facts: RequestFacts,
): RequestContext {
  const { from, url, isRedirect } = request;
  const memory = run.pages.memo(from?.documentId ?? '');
  const taken = from ? run.records.takenIn(from.documentId) : [];
  const last = taken.at(-1);
  const hasWritten = last !== undefined && sentBy(last).length > 0;
  const href = last?.cause.element?.href;
  const context = {
    cause: last?.cause,
    isPrompt:
      last &&
      !request.isParting &&
      (isPrompt(last) || (isRedirect && hasWritten && !last.isPassed)),
    hasWritten,
    awaitsWrite: taken.some(
      (it) =>
        awaitsWrite(it) &&
        !taken.some((later) => later.number > it.number && sentBy(later).length > 0),
    ),
    wasOnlyViewed: taken.every(({ cause }) => cause.control === 'shows'),
    hasFollowedLink:
      href !== undefined && href === from?.url && href !== last?.page?.url && !href.endsWith('#'),
    changed: memory.savedIn(facts, last?.cause),
    carriesTypedText: typedIn(memory.typed, facts).length > 0,
    isRoutine: memory.isRoutine(facts),
    wasReadBefore: memory.hasRead(url),
    isCrossSite:
      from !== undefined && from.url.startsWith('http') && siteOf(from.url) !== siteOf(url),
    stateChanges: run.states.changesIn(request, facts),
  };
  return { ...context, isLeftOver: isLeftOver(run, request, facts, context) };
}
