import {
  ChaperoneError,
  oneAtATime,
  unlessAborted,
  type Action,
  type ApprovalAnswer,
  type Approver,
  type KnownValue,
  type Masker,
  type Navigation,
  type Permissions,
  type ProtectedClass,
} from '@chaperone/core';
import {
  blockedHostPatterns,
  forbiddenContent,
  judgeAction,
  judgeDownload,
  judgeNavigation,
  orderedBy,
  siteOf,
  webAddress,
  type Concerns,
  type Rules,
  type Situation,
  type Verdict,
} from '@chaperone/policy';
import { subjectOf, writeCard, type Subject } from './cards.ts';
import { EnteredValues } from './entered-values.ts';
import { Intent } from './intent.ts';

export interface PermissionsOptions {
  masker: Masker;
  person: Approver;
  /** Read at each decision, so a grant or a revocation takes effect mid-run. */
  rules: () => Rules;
  /** The person's own raw words, the only source of authority in hands-off mode. */
  task?: () => string;
  onAlwaysAllow?: (site: string) => void | Promise<void>;
  onSecretsOnly?: (site: string) => void | Promise<void>;
}

type Refusal = Exclude<ApprovalAnswer, { decision: 'approve' }>;

class RunPermissions implements Permissions {
  readonly #options: PermissionsOptions;
  readonly #entered = new EnteredValues();
  readonly #grantedSites: string[] = [];
  #intent = new Intent();
  readonly #inTurn = oneAtATime();

  constructor(options: PermissionsOptions) {
    this.#options = options;
  }

  async authorise(action: Action, pageUrl = '', signal?: AbortSignal): Promise<{ asked: boolean }> {
    const onlyLooks = action.kind === 'read';
    const signIn = this.#intent.signInContinuedBy(action);
    const covered: ProtectedClass[] = signIn ? ['vault', 'sign-in'] : [];
    if (onlyLooks) this.#intent.refusals.clear();
    else this.#intent = new Intent();
    const judge = (): Verdict => judgeAction(action, pageUrl, this.#situation(covered));
    const approved = await this.#settle(judge, subjectOf(action, pageUrl), signal);
    if (onlyLooks) return { asked: approved !== undefined };

    this.#entered.forget(approved?.submitting ?? []);
    this.#entered.record(action, approved?.crossing ?? []);
    this.#intent = new Intent(action, approved?.classes ?? covered, signIn);
    return { asked: approved !== undefined };
  }

  async checkNavigation(navigation: Navigation): Promise<void> {
    const { url, method, topLevel } = navigation;
    const intent = this.#intent;
    const carried = topLevel ? intent.carried : [];
    const posts = method.toUpperCase() === 'POST';
    const subject = {
      deed: posts ? 'Send a form to' : topLevel ? 'Open' : 'Load a frame from',
      url,
      hidesAddress: carried.some((value) => !value.belongsAt(url)),
    };
    // What a page tells its own embedded frames, its scripts could send them anyway.
    const matters = (value: KnownValue): boolean => topLevel || posts || this.#entered.has(value);
    const judge = (): Verdict => {
      // The person approved the button. What its form's address is called adds nothing to that.
      const situation = this.#situation(intent.approved.length > 0 ? ['buy', 'delete'] : []);
      const isSigningIn = intent.approved.includes('sign-in');
      if (isSigningIn && webAddress(url)) situation.rules.allowed.push(siteOf(url));
      const unsubmitted = posts ? this.#entered.unsubmittedIn(navigation.body ?? '') : [];
      return judgeNavigation(navigation, unsubmitted, {
        ...situation,
        valuesIn: (text) => [...situation.valuesIn(text).filter(matters), ...carried],
      });
    };
    const approved = await this.#settle(judge, subject);
    if (approved) this.#entered.forget(approved.submitting);
  }

  async checkDownload(url: string, fileName: string): Promise<void> {
    const covered = this.#intent.approved;
    this.#intent.spend('download');
    const judge = (): Verdict => judgeDownload(url, fileName, this.#situation(covered));
    const subject = { deed: 'Download “{}” from', quoted: fileName, url };
    await this.#settle(judge, subject);
  }

  blockedBecause(url: string): string | undefined {
    return forbiddenContent(url, this.#options.rules());
  }

  blockedHosts(): string[] {
    return blockedHostPatterns(this.#options.rules());
  }

  #situation(covered: ProtectedClass[]): Situation {
    const { masker, task } = this.#options;
    const rules = this.#options.rules();
    return {
      rules: { ...rules, allowed: [...rules.allowed, ...this.#grantedSites] },
      ordered: rules.mode === 'hands-off' ? orderedBy(task?.() ?? '') : [],
      covered,
      valuesIn: (text) => [...masker.knownIn(text), ...this.#entered.tracedIn(text)],
      enteredAround: (element) => this.#entered.around(element),
    };
  }

  /** Resolves with what the person approved, or with nothing if there was no need to ask. */
  async #settle(
    judge: () => Verdict,
    subject: Subject,
    signal?: AbortSignal,
  ): Promise<Concerns | undefined> {
    const concernsNow = (): Concerns | undefined => {
      const verdict = judge();
      if (verdict.kind === 'refuse') throw new ChaperoneError('refused', verdict.rule);
      return verdict.kind === 'ask' ? verdict.concerns : undefined;
    };
    if (!concernsNow()) return undefined;
    // One card at a time, judged afresh in its turn: the last answer may have settled this one too.
    const turn = this.#inTurn(async () => {
      signal?.throwIfAborted();
      const concerns = concernsNow();
      if (!concerns) return undefined;
      await this.#ask(subject, concerns, signal);
      // The site may have been blocked while the card was up.
      concernsNow();
      return concerns;
    });
    return unlessAborted(turn, signal);
  }

  async #ask(subject: Subject, concerns: Concerns, signal: AbortSignal | undefined): Promise<void> {
    const { masker, person, onAlwaysAllow, onSecretsOnly } = this.#options;
    const card = await writeCard(masker, subject, concerns, signal);
    const { refusals } = this.#intent;
    const key = [card.title, ...card.reasons].join('\n');
    const earlier = refusals.get(key);
    if (earlier) throw earlier;

    const answer = await unlessAborted(person.approve(card, signal), signal);
    if (answer.decision !== 'approve') {
      const explained = await this.#explain(answer, signal);
      const message = `Not done: ${card.title}. ${card.reasons.join(' ')} ${explained}`;
      const error = new ChaperoneError('needs-person', message);
      refusals.set(key, error);
      throw error;
    }
    for (const { value, to } of concerns.crossing) masker.permit(value.placeholder, to);
    if (!concerns.newSite) return;
    this.#grantedSites.push(concerns.newSite);
    if (answer.scope === 'always') await onAlwaysAllow?.(concerns.newSite);
    if (answer.secretsOnly) await onSecretsOnly?.(concerns.newSite.replace(/:\d+$/, ''));
  }

  async #explain(answer: Refusal, signal: AbortSignal | undefined): Promise<string> {
    if (answer.decision === 'nobody') return "This needs the person's yes, and nobody answered.";
    if (answer.decision === 'take-over') {
      return 'The person took over to do it themselves. Look at the page again before going on.';
    }
    const note = answer.note?.trim();
    if (!note) return 'The person denied it. Do not try it another way.';
    const masked = await this.#options.masker.maskTask(note, undefined, signal);
    return `The person denied it, and said: ${masked}`;
  }
}

export function createPermissions(options: PermissionsOptions): Permissions {
  return new RunPermissions(options);
}
