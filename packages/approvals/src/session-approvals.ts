import type {
  Action,
  Approver,
  Clearance,
  ElementFacts,
  LeftOver,
  PageIdentity,
  PageRequest,
  Permit,
  ProtectedClass,
  RequestPolicy,
  Safe,
} from '@chaperone/core';
import {
  causeOf,
  classifyAddress,
  effectOf,
  elementsOf,
  formPostOf,
  judgeAction,
  judgeDownload,
  readRequest,
  siteOf,
  type Concerns,
  type Verdict,
} from '@chaperone/policy';
import {
  activates,
  awaitsWrite,
  digestOf,
  sentBy,
  type ActionRecord,
  type Grant,
  type WriteRecord,
} from './action-record.ts';
import { wordsOnControl } from './allowed-changes.ts';
import type { Approvals } from './approvals.ts';
import type { ApprovalQuestion, Yes } from './asking.ts';
import { subjectOf, type Subject } from './cards.ts';
import { approvedFor, grantConfirmedBy, signInContinuedBy } from './grant.ts';
import { ApprovedJob } from './job.ts';
import { JudgedRequest } from './judged-request.ts';
import { leadUpOf } from './lead-up.ts';
import { RequestCheck } from './request-check.ts';
import { reversalOf } from './reversal.ts';
import { signInBegunBy } from './sign-in.ts';

/** Where an action is taken, and its line in the timeline. */
export interface Occasion {
  page: PageIdentity | undefined;
  summary: Safe;
  signal?: AbortSignal | undefined;
}

/** How far a call got. `pressed` may have sent something, and `sent` was protected or had a change sent. */
export type Reach = 'none' | 'pressed' | 'sent';

/** How long after typing a page may still save by itself, so that a run should not end yet. */
const AUTOSAVE_MS = 4000;

/** Policy and the person's answers, for one session of tabs. Methods reject as `refused` or `needs-person`. */
export class SessionApprovals implements RequestPolicy {
  readonly run: Approvals;
  readonly number: number;
  /** Cards that were refused since the last call. A page that retries by itself does not get to ask again. */
  readonly refusals = new Map<string, Error>();
  readonly onWrite: (write: WriteRecord) => void;
  job: ApprovedJob | undefined;
  /** Who is asked in place of the run's own approver. */
  readonly #approver: Approver | undefined;

  /** `onWrite` is told whenever a write leaves, is held back or is answered. */
  constructor(run: Approvals, onWrite: (write: WriteRecord) => void, approver?: Approver) {
    this.run = run;
    this.#approver = approver;
    this.number = run.numberForSession();
    this.onWrite = onWrite;
  }

  get latest(): ActionRecord | undefined {
    return this.run.records.latestOf(this.number);
  }

  async authorise(action: Action, occasion: Occasion): Promise<Permit> {
    const { page, signal } = occasion;
    this.refusals.clear();
    if (action.kind !== 'read' && action.kind !== 'move')
      return this.#authoriseChange(action, occasion);
    const { latest, run } = this;
    // Scrolling and hovering leave a yes standing for a request that is slow to come, but end a sign-in.
    if (action.kind === 'move' && latest) {
      latest.grant.signIn = undefined;
      latest.isPassed = true;
    }
    const yes = await this.settle({
      judge: () => judgeAction(action, page?.url ?? '', run.situation()),
      subject: subjectOf(action, page?.url ?? ''),
      refusals: this.refusals,
      signal,
    });
    return { action: action.kind, asked: yes?.asked ?? false };
  }

  settle(question: ApprovalQuestion): Promise<Yes | undefined> {
    return this.run.asking.settle({ ...question, approver: this.#approver });
  }

  checkRequest(request: PageRequest, signal?: AbortSignal): Promise<Clearance> {
    return new RequestCheck(new JudgedRequest(this, request, signal)).clear();
  }

  async checkDownload(url: string, fileName: string, signal?: AbortSignal): Promise<void> {
    const { latest, run, refusals } = this;
    const covered = [...approvedFor(latest), ...run.authority.over({ changed: [] })];
    if (latest) latest.grant.classes = latest.grant.classes.filter((each) => each !== 'download');
    const judge = (): Verdict => judgeDownload(url, fileName, run.situation(covered));
    const subject = { deed: 'Download “{}” from', quoted: fileName, url };
    await this.settle({ judge, subject, refusals, signal });
  }

  blockedBecause(url: string): string | undefined {
    return this.run.blockedBecause(url);
  }

  blockedHosts(): string[] {
    return this.run.blockedHosts();
  }

  leftOverIn(documentId: string): LeftOver | undefined {
    const { records, pages } = this.run;
    const refused = records.writes
      .filter(({ request, takenFor }) => request.from?.documentId === documentId && !takenFor)
      .filter(({ state }) => ['waiting', 'held-back'].includes(state))
      .map(({ request: { method, url, body = '' }, cause }) => {
        const pressed = cause?.cause.element;
        return {
          method,
          url,
          body,
          control: pressed?.field ? '' : pressed?.text || pressed?.name || '',
        };
      });
    const mayStillSend =
      pages.get(documentId)?.hasUnsavedFields || records.takenIn(documentId).some(awaitsWrite);
    return refused.length > 0 || mayStillSend ? { refused } : undefined;
  }

  /** For how much longer the page may be about to save what was last entered in it. */
  autosaveMs(): number {
    const { latest } = this;
    const entered = this.run.records
      .takenIn(latest?.page?.documentId)
      .findLast(({ action, cause }) => action.kind === 'enter' && cause.control !== 'shows');
    const later = entered ? this.run.records.since(entered.number - 1, this.number) : [];
    const hasTried = later.some(({ writes }) => writes.some(({ takenFor }) => !takenFor));
    if (!entered || hasTried || latest?.action.kind === 'navigate') return 0;
    return Math.max(0, (entered.endedAt ?? Date.now()) + AUTOSAVE_MS - Date.now());
  }

  /** Ends the actions after `mark`. `isUncertain`: the record cannot tell whether the site has the change. */
  endCall(
    mark: number,
    { wasCutOff }: { wasCutOff: boolean },
  ): { reach: Reach; isUncertain: boolean } {
    const records = this.run.records.since(mark, this.number);
    const open = records.filter(({ endedAt }) => endedAt === undefined);
    for (const record of open) Object.assign(record, { endedAt: Date.now(), wasCutOff });
    const sent = records.flatMap(sentBy);
    const wasProtected = records.some(
      (it) => it.grant.byPerson && (activates(it) || it.action.kind === 'click'),
    );
    const isUnanswered = ({ answer }: WriteRecord): boolean =>
      typeof answer !== 'number' || answer >= 500;
    const wasPressed = (it: ActionRecord): boolean =>
      it.cause.control === 'acts' && sentBy(it).length === 0;
    return {
      reach:
        sent.length > 0 || wasProtected ? 'sent' : records.some(activates) ? 'pressed' : 'none',
      isUncertain: sent.some(isUnanswered) || (wasCutOff && open.some(wasPressed)),
    };
  }

  /** From here on, the steps are the same for each of these. */
  beginJob(items: ElementFacts[]): ApprovedJob {
    return (this.job = new ApprovedJob(items));
  }

  endJob(): void {
    this.job = undefined;
  }

  async #authoriseChange(action: Action, { page, summary, signal }: Occasion): Promise<Permit> {
    const { run, latest, job } = this;
    const memory = run.pages.memo(page?.documentId ?? '');
    const subject = subjectOf(action, page?.url ?? '');
    const site = siteOf(subject.url);
    const signIn = signInContinuedBy(latest, action);
    const inTab = run.records.latestIn(page?.tabId, this.number);
    const confirmed = inTab?.grant.sites.includes(site)
      ? grantConfirmedBy(inTab, action)
      : undefined;
    const continued: ProtectedClass[] = signIn ? ['vault', 'sign-in'] : (confirmed?.classes ?? []);
    // The earlier yes ends here, whatever the answer to this one.
    if (inTab) Object.assign(inTab, { grant: { classes: [], sites: [] }, isPassed: true });

    const cause = causeOf(action, run.records.takenIn(page?.documentId).at(-1)?.cause);
    const { classes, sendsFields, formAction } = effectOf(action);
    const request = sendsFields ? formPostOf(elementsOf(action)[0]) : undefined;
    const presses = action.kind === 'click' || action.kind === 'press';
    const evidence = {
      element: cause.element,
      onto: cause.onto,
      key: cause.key,
      wasConfirmed: cause.wasConfirmed,
      request: request && readRequest(request),
      changed: sendsFields ? memory.savedBy(action) : [],
      leadUp: leadUpOf(
        run.records.takenIn(page?.documentId),
        { action, cause, writes: [] },
        run.records.openerOf(page),
      ),
    };
    const ordered = run.authority.over(evidence);
    const draft = {
      session: this.number,
      page,
      site,
      summary,
      action,
      cause,
      ...this.#typedWith(action),
    };
    const own = action.kind === 'protected' ? action.classes : classes;
    const isOnPage = presses || action.kind === 'drag' || action.kind === 'dialog';
    const steps = [...run.records.takenIn(page?.documentId), { ...draft, writes: [] }];
    const isFinal = own.length > 0 && !reversalOf(steps, own);
    const yes = await this.settle({
      judge: () => judgeAction(action, page?.url ?? '', run.situation([...continued, ...ordered])),
      subject: isOnPage
        ? { ...subject, evidence, request, entered: run.entered.all(), isFinal }
        : { ...subject, ...(action.kind === 'navigate' && addressAsRequest(action, summary)) },
      likeness: presses ? { url: subject.url, sameAs: wordsOnControl(cause) } : undefined,
      job: job && { job, next: action },
      earlier: () => {
        const unsent = {
          ...draft,
          number: 0,
          writes: [],
          allowedAt: 0,
          grant: { classes: own, sites: [] },
        };
        const recorded = confirmed
          ? undefined
          : run.past.recordedFor(unsent, { site, classes: own });
        return recorded && { recorded, concerns: { classes: own, crossing: [], submitting: [] } };
      },
      refusals: this.refusals,
      signal,
    });

    const granted = yes?.concerns.classes ?? [
      ...continued,
      ...ordered.filter((each) => classes.includes(each)),
    ];
    // A link only leads to the page where the purchase is made.
    if (granted.includes('buy') && !cause.element?.href?.startsWith('http'))
      run.authority.notePurchase();
    if (yes?.recorded) run.past.noteApproved(yes.recorded);
    run.entered.forget(yes?.concerns.submitting ?? []);
    run.entered.record(action, yes?.concerns.crossing ?? []);
    if (action.kind !== 'navigate') memory.note(action, cause);
    for (const text of memory.typed) run.typedAt.memo(site).add(text);
    job?.noteStep(action, cause);
    const grant: Grant = (!yes && confirmed) || {
      classes: granted,
      sites: [site, ...(formAction ? [siteOf(formAction)] : [])],
      byPerson: signIn !== undefined || (yes !== undefined && isAboutAChange(action, yes.concerns)),
      signIn: signIn ?? signInBegunBy(action),
      hasToldOfPast: yes?.recorded !== undefined,
    };
    run.records.addAction({ ...draft, grant });
    await run.options.writeJournal?.();
    return { action: action.kind, asked: yes?.asked ?? false };
  }

  #typedWith(action: Action): Pick<ActionRecord, 'typed' | 'typedMasked'> {
    const earlier = this.latest && sentBy(this.latest).length === 0 ? this.latest : undefined;
    const entries = action.kind === 'enter' ? action.entries : [];
    const typed = entries.map(({ element, text }) => digestOf(element.name, text));
    return {
      typed: [...new Set([...(earlier?.typed ?? []), ...typed])],
      typedMasked: earlier?.typedMasked === true || entries.some(({ values }) => values.length > 0),
    };
  }
}

/** A yes to a new site, or to giving it a value, says nothing of what the page then saves. */
function isAboutAChange(action: Action, { classes, isUnknownChange, newSite }: Concerns): boolean {
  if (action.kind === 'navigate')
    return isUnknownChange === true || classes.some((each) => each !== 'move-value');
  return action.kind !== 'enter' || (classes.length === 0 && !newSite);
}

/** The card for an address shows what it asks for. One with a masked value in it is quoted as the model wrote it. */
function addressAsRequest(
  { url, values }: Extract<Action, { kind: 'navigate' }>,
  summary: Safe,
): Partial<Subject> {
  if (values.length === 0) return { request: { url, method: 'GET' } };
  const mayChange = classifyAddress(url).kind !== 'harmless';
  return mayChange ? { deed: '{} on', quoted: summary, isMasked: true, quotesAll: true } : {};
}
