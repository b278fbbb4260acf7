import type {
  Action,
  Change,
  KnownValue,
  Navigation,
  PageRequest,
  Permissions,
  Permit,
  ProtectedClass,
} from '@chaperone/core';
import {
  blockedHostPatterns,
  causeOf,
  effectOf,
  elementsOf,
  forbiddenContent,
  formPostOf,
  judgeAction,
  judgeDownload,
  judgeNavigation,
  judgeRequest,
  readRequest,
  shapeOf,
  siteOf,
  webAddress,
  type Sending,
  type Situation,
  type Verdict,
} from '@chaperone/policy';
import { LRUCache } from 'lru-cache';
import { Asking, type AskingOptions } from './asking.ts';
import { subjectOf, subjectOfRequest, type Subject } from './cards.ts';
import { EnteredValues } from './entered-values.ts';
import { Intent } from './intent.ts';
import { PageActivity } from './page-activity.ts';
import { TaskAuthority } from './task-authority.ts';

export interface PermissionsOptions extends AskingOptions {
  /** The person's own raw words, the only source of authority in hands-off mode. */
  task?: () => string;
}

type Judge = (sending: Sending, situation: Situation) => Verdict;

interface Checking {
  judge: Judge;
  shown?: Partial<Subject>;
  /** For a page that is asked for by GET: what its card says, unless it turns out to change something. */
  opening?: Pick<Subject, 'deed'> | undefined;
  signal: AbortSignal | undefined;
}

const ONLY_READS: Sending = { is: { kind: 'harmless', why: 'read' }, submitting: [] };

class RunPermissions implements Permissions {
  readonly #options: PermissionsOptions;
  readonly #asking: Asking;
  readonly #authority: TaskAuthority;
  readonly #entered = new EnteredValues();
  readonly #pages = new LRUCache<string, PageActivity>({
    max: 50,
    memoMethod: () => new PageActivity(),
  });
  #intent = new Intent();

  constructor(options: PermissionsOptions) {
    const { rules, task } = options;
    this.#options = options;
    this.#asking = new Asking(options);
    this.#authority = new TaskAuthority(() =>
      rules().mode === 'hands-off' ? (task?.() ?? '') : '',
    );
  }

  async authorise(
    action: Action,
    pageUrl = '',
    signal?: AbortSignal,
    documentId = '',
  ): Promise<Permit> {
    if (action.kind !== 'read' && action.kind !== 'move')
      return this.#authoriseChange(action, pageUrl, signal, documentId);
    const { refusals } = this.#intent;
    refusals.clear();
    if (action.kind === 'move') this.#intent.endSignIn();
    const judge = (): Verdict => judgeAction(action, pageUrl, this.#situation([]));
    const yes = await this.#asking.settle({
      judge,
      subject: subjectOf(action, pageUrl),
      refusals,
      signal,
    });
    return { action: action.kind, asked: yes?.asked ?? false };
  }

  async checkNavigation(navigation: Navigation, signal?: AbortSignal): Promise<Change | undefined> {
    const { url, method, topLevel } = navigation;
    const intent = this.#intent;
    const carried = topLevel ? intent.carried : [];
    const posts = method.toUpperCase() === 'POST';
    const hidesAddress = carried.some((value) => !value.belongsAt(url));
    // What a page tells its own embedded frames, its scripts could send them anyway.
    const matters = (value: KnownValue): boolean => topLevel || posts || this.#entered.has(value);
    const judge: Judge = (sending, situation) => {
      const isSigningIn = intent.approved.includes('sign-in');
      if (isSigningIn && webAddress(url)) situation.rules.allowed.push(siteOf(url));
      return judgeNavigation(navigation, sending, {
        ...situation,
        valuesIn: (text) => [...situation.valuesIn(text).filter(matters), ...carried],
      });
    };
    const opening = { deed: topLevel ? 'Open' : 'Load a frame from' };
    return this.#checkSending(navigation, {
      judge,
      shown: { hidesAddress },
      opening: posts ? undefined : opening,
      signal,
    });
  }

  checkRequest(request: PageRequest, signal?: AbortSignal): Promise<Change | undefined> {
    const judge: Judge = (sending, situation) =>
      judgeRequest(request.url, sending.is.kind === 'harmless' ? ONLY_READS : sending, situation);
    return this.#checkSending(request, { judge, signal });
  }

  async checkDownload(url: string, fileName: string, signal?: AbortSignal): Promise<void> {
    const { approved, refusals } = this.#intent;
    this.#intent.spend('download');
    const covered = [...approved, ...this.#authority.over({ changed: [] })];
    const judge = (): Verdict => judgeDownload(url, fileName, this.#situation(covered));
    const subject = { deed: 'Download “{}” from', quoted: fileName, url };
    await this.#asking.settle({ judge, subject, refusals, signal });
  }

  blockedBecause(url: string): string | undefined {
    return forbiddenContent(url, this.#options.rules());
  }

  blockedHosts(): string[] {
    return blockedHostPatterns(this.#options.rules());
  }

  async #authoriseChange(
    action: Action,
    pageUrl: string,
    signal: AbortSignal | undefined,
    documentId: string,
  ): Promise<Permit> {
    const page = this.#pages.memo(documentId);
    const signIn = this.#intent.signInContinuedBy(action);
    const confirmed = this.#intent.confirmedBy(action);
    const continued: ProtectedClass[] = signIn ? ['vault', 'sign-in'] : (confirmed?.classes ?? []);
    this.#intent = new Intent();

    const [element] = elementsOf(action);
    const { classes, sendsFields } = effectOf(action);
    const request = sendsFields ? formPostOf(element) : undefined;
    const presses = action.kind === 'click' || action.kind === 'press';
    const evidence = {
      element,
      request: request && readRequest(request),
      changed: sendsFields ? page.savedBy(action) : [],
    };
    const ordered = this.#authority.over(evidence);
    const subject = subjectOf(action, pageUrl);
    const yes = await this.#asking.settle({
      judge: () => judgeAction(action, pageUrl, this.#situation([...continued, ...ordered])),
      subject: presses ? { ...subject, evidence, request, entered: this.#entered.all() } : subject,
      likeness: presses ? { url: subject.url, sameAs: causeOf(action).label } : undefined,
      refusals: this.#intent.refusals,
      signal,
    });

    const granted = yes?.concerns.classes ?? [
      ...continued,
      ...ordered.filter((each) => classes.includes(each)),
    ];
    // A link only leads to the page where the purchase is made.
    if (granted.includes('buy') && !element?.href?.startsWith('http'))
      this.#authority.notePurchase();
    this.#entered.forget(yes?.concerns.submitting ?? []);
    this.#entered.record(action, yes?.concerns.crossing ?? []);
    page.record(action);
    const byPerson = yes !== undefined || signIn !== undefined;
    this.#intent = new Intent(
      action,
      (!yes && confirmed) || { classes: granted, byPerson, signIn },
    );
    return { action: action.kind, asked: yes?.asked ?? false };
  }

  /** Classifies a request by what was done in its page, and has it judged under the latest yes. */
  async #checkSending(
    request: PageRequest,
    { judge, shown, opening, signal }: Checking,
  ): Promise<Change | undefined> {
    const intent = this.#intent;
    const page = this.#pages.memo(request.documentId ?? '');
    const facts = readRequest(request);
    const followsAction = intent.causesWrites;
    const { is, changed } = page.classify(facts, {
      followsAction,
      isPageLoad: opening !== undefined,
    });
    if (opening && is.kind === 'harmless') {
      const subject = { ...opening, ...shown, url: request.url };
      const { refusals } = intent;
      await this.#asking.settle({
        judge: () => judge(ONLY_READS, this.#situation([])),
        subject,
        refusals,
        signal,
      });
      return undefined;
    }
    const classes = is.kind === 'protected' ? is.classes : [];
    const element = followsAction ? page.cause?.element : undefined;
    const evidence = { element, request: facts, changed, wasConfirmed: page.cause?.wasConfirmed };
    const covered = (): ProtectedClass[] => {
      // What the task allowed for the button, it allows for the request only at the request's price.
      const isTooDear = !intent.isPersons && !this.#authority.allowsPrice(evidence);
      const byIntent = intent.covers(facts, classes).filter((each) => each !== 'buy' || !isTooDear);
      return is.kind === 'harmless' ? [] : [...byIntent, ...this.#authority.over(evidence)];
    };
    await this.#asking.settle({
      judge: () => {
        const submitting = this.#entered.unsubmittedIn(request.body ?? '');
        const { coversUnknownChange } = intent;
        return judge({ is, submitting }, { ...this.#situation(covered()), coversUnknownChange });
      },
      subject: {
        ...subjectOfRequest(request.url, element),
        ...shown,
        evidence,
        request,
        entered: this.#entered.all(),
      },
      likeness: { url: request.url, sameAs: shapeOf(facts) },
      refusals: page.refusals,
      // Each key that goes to a terminal is a message with another name.
      refusedAs:
        facts.method === 'MESSAGE' && classes.includes('run-code') ? request.url : shapeOf(facts),
      onAllowed: (yes) => {
        this.#entered.forget(yes?.concerns.submitting ?? []);
        if (is.kind === 'harmless') return;
        if (classes.includes('buy')) this.#authority.notePurchase();
        page.noteSaved(changed);
        intent.noteSent(facts);
        if (yes?.asked && followsAction) intent.extend(classes);
        else if (yes?.asked && is.kind === 'unknown') page.expectAgain(facts);
      },
      signal,
    });
    return is.kind === 'harmless' ? undefined : { classes };
  }

  #situation(covered: ProtectedClass[]): Situation {
    const { masker } = this.#options;
    const rules = this.#options.rules();
    return {
      rules: { ...rules, allowed: [...rules.allowed, ...this.#asking.grantedSites] },
      covered,
      valuesIn: (text) => [...masker.knownIn(text), ...this.#entered.tracedIn(text)],
      enteredAround: (element) => this.#entered.around(element),
    };
  }
}

export function createPermissions(options: PermissionsOptions): Permissions {
  return new RunPermissions(options);
}
