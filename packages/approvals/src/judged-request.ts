import type { KnownValue, PageRequest } from '@chaperone/core';
import {
  classifyRequest,
  judgeRequest,
  readRequest,
  shapeOf,
  siteOf,
  webAddress,
  type RequestContext,
  type RequestEvidence,
  type RequestFacts,
  type RequestKind,
  type Verdict,
} from '@chaperone/policy';
import { causesWrites, type ActionRecord, type WriteRecord } from './action-record.ts';
import { wordsOnControl } from './allowed-changes.ts';
import type { Approvals } from './approvals.ts';
import type { ApprovalQuestion, Yes } from './asking.ts';
import { cardTitle, subjectOfRequest, type Subject } from './cards.ts';
import { approvedFor, coverOf, extendGrant, type Cover } from './grant.ts';
import type { ApprovedJob } from './job.ts';
import { leadUpOf } from './lead-up.ts';
import type { PageMemory } from './page-memory.ts';
import { contextOf } from './request-context.ts';
import { reversalOf, savesAgain } from './reversal.ts';

const LONGEST_LEAD_UP = 100;

/** The session of tabs that sent the request. */
export interface SessionInHand {
  readonly run: Approvals;
  readonly number: number;
  readonly latest: ActionRecord | undefined;
  readonly job: ApprovedJob | undefined;
  readonly refusals: Map<string, Error>;
  settle(question: ApprovalQuestion): Promise<Yes | undefined>;
  onWrite(write: WriteRecord): void;
}

/** What one request is, whose yes covers it, and what its card asks. */
export class JudgedRequest {
  readonly session: SessionInHand;
  readonly run: Approvals;
  readonly request: PageRequest;
  readonly signal: AbortSignal | undefined;
  readonly facts: RequestFacts;
  readonly context: RequestContext;
  readonly is: RequestKind;
  readonly memory: PageMemory;
  /** The action that it is put down to. */
  readonly cause: ActionRecord | undefined;

  constructor(session: SessionInHand, request: PageRequest, signal: AbortSignal | undefined) {
    const { run, latest } = session;
    [this.session, this.run, this.request, this.signal] = [session, run, request, signal];
    // Only now is it known which tab an address is opened in.
    const opens = latest?.action.kind === 'navigate' && latest.action.url === request.url;
    if (opens && request.loads === 'page' && request.from) latest.page = request.from;
    const inTab = run.records.latestIn(request.from?.tabId, session.number);
    this.cause = inTab && causesWrites(inTab) ? inTab : undefined;
    this.memory = run.pages.memo(request.from?.documentId ?? '');
    this.facts = readRequest(request);
    this.context = contextOf(run, request, this.facts);
    this.is = classifyRequest(this.facts, this.context);
  }

  questionAbout(write: WriteRecord): ApprovalQuestion {
    const { run, request, facts, cause } = this;
    const { classes, site, content, changed } = write;
    const acted =
      cause?.action.kind !== 'navigate' && cause?.page?.documentId === request.from?.documentId;
    const pressed = acted ? cause?.cause : undefined;
    const { element, onto, key, wasConfirmed } = pressed ?? {};
    const { stateChanges } = this.context;
    if (cause && acted)
      cause.leadUp ??= run.records
        .takenIn(cause.page?.documentId)
        .filter(({ number }) => number < cause.number)
        .slice(-LONGEST_LEAD_UP);
    const leadUp =
      cause && acted
        ? leadUpOf(cause.leadUp ?? [], cause, run.records.openerOf(cause.page))
        : undefined;
    const evidence = {
      element,
      onto,
      key,
      wasConfirmed,
      request: facts,
      changed,
      stateChanges,
      leadUp,
    };
    const canBeUndone =
      acted &&
      !!cause &&
      (savesAgain(cause, classes) || !!reversalOf([...(cause.leadUp ?? []), cause], classes));
    write.canBeUndone = run.keepsJournal && canBeUndone;
    const subject: Subject = {
      ...subjectOfRequest(request.url, element, key),
      hidesAddress: this.hidesAddress(),
      evidence,
      request,
      entered: run.entered.all(),
      isFinal: !canBeUndone,
    };
    write.title = () => cardTitle(run.options.masker, subject, classes);
    const { job } = this.session;
    return {
      judge: () => this.judge(this.#coverOf(write, evidence)),
      subject,
      // What was allowed for a page's own requests does not cover the same request after a press.
      likeness: {
        url: request.url,
        sameAs: `${pressed ? `${pressed.kind} ${wordsOnControl(pressed)} ` : ''}${shapeOf(facts)}`,
      },
      job: job && acted ? { job } : undefined,
      earlier: () => {
        const recorded =
          !cause?.grant.hasToldOfPast && run.past.recordedFor(cause, { site, classes, content });
        const concerns = {
          classes,
          isUnknownChange: classes.length === 0,
          crossing: [],
          submitting: [],
        };
        return recorded ? { recorded, concerns } : undefined;
      },
      refusals: this.memory.refusals,
      // Each key that goes to a terminal is a message with another name.
      refusedAs:
        facts.method === 'MESSAGE' && classes.includes('run-code') ? request.url : shapeOf(facts),
      onAllowed: (yes) => this.#noteAllowed(write, yes, acted),
      signal: this.signal,
    };
  }

  #coverOf(write: WriteRecord, evidence: Omit<RequestEvidence, 'classes'>): Cover {
    const { authority } = this.run;
    const cover = coverOf(write, this.facts);
    // What the task or a job allowed for the button, it allows for the request only at the request's price.
    const isTooDear =
      (!this.cause?.grant.byPerson && !authority.allowsPrice(evidence)) ||
      this.session.job?.costsAsListed(evidence) === false;
    const classes = cover.classes.filter((each) => each !== 'buy' || !isTooDear);
    return { ...cover, classes: [...classes, ...authority.over(evidence)] };
  }

  judge({ classes, unknownChange }: Cover): Verdict {
    const { run, request } = this;
    const { url, loads, method, body = '' } = request;
    const situation = run.situation(classes);
    const isSigningIn = approvedFor(this.session.latest).includes('sign-in');
    if (isSigningIn && loads && webAddress(url)) situation.rules.allowed.push(siteOf(url));
    // What a page tells its own embedded frames, its scripts could send them anyway.
    const matters = (value: KnownValue): boolean =>
      loads === 'page' || method === 'POST' || run.entered.has(value);
    // A whole state holds many values that are not being sent for the first time.
    const news = this.context.stateChanges?.flatMap(({ fields }) => fields.map((it) => it.value));
    const sending = {
      is: this.is,
      submitting:
        this.is.kind === 'harmless' ? [] : run.entered.unsubmittedIn(news?.join('\n') ?? body),
    };
    return judgeRequest(request, sending, {
      ...situation,
      coversUnknownChange: unknownChange,
      valuesIn: (text) => [...situation.valuesIn(text).filter(matters), ...this.#carried()],
    });
  }

  /** Values that the model put into an address. Any redirect may carry them, in any disguise. */
  #carried(): KnownValue[] {
    const action = this.session.latest?.action;
    return action?.kind === 'navigate' && this.request.loads === 'page' ? action.values : [];
  }

  hidesAddress(): boolean {
    return this.#carried().some((value) => !value.belongsAt(this.request.url));
  }

  #noteAllowed(write: WriteRecord, yes: Yes | undefined, acted: boolean): void {
    const { run, cause } = this;
    const { awaitsWrite, carriesTypedText } = this.context;
    write.state = 'cleared';
    run.entered.forget(yes?.concerns.submitting ?? []);
    if (write.classes.includes('buy')) run.authority.notePurchase();
    if (yes?.recorded) run.past.noteApproved(yes.recorded);
    if (yes && cause && acted) extendGrant(cause, write, yes.recorded !== undefined);
    // Nothing that was done explains it, so it is a poll that had not come yet when the page was first touched.
    const isUnexplained =
      !this.context.isPrompt && !awaitsWrite && !carriesTypedText && write.changed.length === 0;
    const isNew =
      !this.context.isLeftOver &&
      !cause?.writes.some((it) => it !== write && it.target === write.target);
    if (yes?.asked && isUnexplained && isNew && write.classes.length === 0 && this.context.cause)
      this.memory.expectAgain(this.facts);
  }
}
