import {
  ChaperoneError,
  oneAtATime,
  unlessAborted,
  type AllowedChange,
  type ApprovalAnswer,
  type Approver,
  type Masker,
} from '@chaperone/core';
import type { Concerns, Rules, Verdict } from '@chaperone/policy';
import { AllowedChanges, type Likeness } from './allowed-changes.ts';
import { writeCard, type Subject } from './cards.ts';

export interface AskingOptions {
  masker: Masker;
  person: Approver;
  /** Read at each decision, so a grant or a revocation takes effect mid-run. */
  rules: () => Rules;
  onAlwaysAllow?: (site: string) => void | Promise<void>;
  onAlwaysAllowChange?: (change: AllowedChange) => void | Promise<void>;
  onSecretsOnly?: (site: string) => void | Promise<void>;
}

/** What the person let through, on a card or by allowing its like earlier. */
export interface Yes {
  concerns: Concerns;
  asked: boolean;
}

export interface Question {
  /** Called again when the question's turn comes, since an earlier answer may have settled it. */
  judge(): Verdict;
  subject: Subject;
  likeness?: Likeness | undefined;
  /** Refusals that still stand, and the key under which this one would be among them. */
  refusals: Map<string, Error>;
  refusedAs?: string;
  /** Called at the moment of the decision, before any other question is judged. */
  onAllowed?(yes: Yes | undefined): void;
  signal?: AbortSignal | undefined;
}

type Refusal = Exclude<ApprovalAnswer, { decision: 'approve' }>;

/** Turns verdicts into cards, one at a time, and remembers what the answers allow. */
export class Asking {
  /** The sites that were allowed on a card in this run. */
  readonly grantedSites: string[] = [];
  readonly #options: AskingOptions;
  readonly #allowedChanges: AllowedChanges;
  readonly #inTurn = oneAtATime();

  constructor(options: AskingOptions) {
    this.#options = options;
    this.#allowedChanges = new AllowedChanges(options.rules);
  }

  /** Rejects unless the thing may be done. Resolves with nothing if it needed nobody's yes. */
  async settle(question: Question): Promise<Yes | undefined> {
    const { likeness, signal } = question;
    const concernsNow = (): Concerns | undefined => {
      const verdict = question.judge();
      if (verdict.kind === 'refuse') throw new ChaperoneError('refused', verdict.rule);
      return verdict.kind === 'ask' ? verdict.concerns : undefined;
    };
    const needsCard = (concerns: Concerns | undefined): concerns is Concerns =>
      concerns !== undefined && !(likeness && this.#allowedChanges.cover(likeness, concerns));
    const allow = (concerns: Concerns | undefined, asked: boolean): Yes | undefined => {
      const yes = concerns && { concerns, asked };
      question.onAllowed?.(yes);
      return yes;
    };
    const first = concernsNow();
    if (!needsCard(first)) return allow(first, false);
    const turn = this.#inTurn(async () => {
      signal?.throwIfAborted();
      const concerns = concernsNow();
      if (!needsCard(concerns)) return allow(concerns, false);
      await this.#ask(question, concerns);
      // The site may have been blocked while the card was up.
      concernsNow();
      return allow(concerns, true);
    });
    return unlessAborted(turn, signal);
  }

  async #ask(question: Question, concerns: Concerns): Promise<void> {
    const { masker, person, onAlwaysAllow, onAlwaysAllowChange, onSecretsOnly } = this.#options;
    const { subject, likeness, refusals, refusedAs, signal } = question;
    const standing = refusedAs && refusals.get(refusedAs);
    if (standing) throw standing;
    const scopes = likeness ? this.#allowedChanges.scopesFor(concerns) : [];
    const card = { ...(await writeCard(masker, subject, concerns, signal)), scopes };
    const key = refusedAs ?? [card.title, ...card.reasons].join('\n');
    const earlier = refusals.get(key);
    if (earlier) throw earlier;

    const answer = await unlessAborted(person.approve(card, signal), signal);
    if (answer.decision !== 'approve') {
      const explained = await this.#explain(answer, signal);
      const message = `Not done: ${card.title}. ${card.reasons.join(' ')} ${explained}`;
      const detail = answer.decision === 'deny' ? 'denied' : undefined;
      const error = new ChaperoneError('needs-person', message, { detail });
      refusals.set(key, error);
      throw error;
    }
    for (const { value, to } of concerns.crossing) masker.permit(value.placeholder, to);
    if (likeness && answer.scope && scopes.includes(answer.scope)) {
      const entry = this.#allowedChanges.entryFor(likeness, concerns, card);
      if (answer.scope === 'always') await onAlwaysAllowChange?.(entry);
      else this.#allowedChanges.allowForThisRun(entry);
    }
    if (!concerns.newSite) return;
    this.grantedSites.push(concerns.newSite);
    if (answer.scope === 'always') await onAlwaysAllow?.(concerns.newSite);
    if (answer.secretsOnly) await onSecretsOnly?.(concerns.newSite.replace(/:\d+$/, ''));
  }

  async #explain(answer: Refusal, signal: AbortSignal | undefined): Promise<string> {
    if (answer.decision === 'nobody') return "This needs the person's yes, and nobody answered.";
    if (answer.decision === 'take-over') {
      return 'The person took over to do it themselves. Look at the page again before going on.';
    }
    if (answer.decision === 'withdrawn') {
      return 'The person wrote a note while the card was up. Read it before going on.';
    }
    const note = answer.note?.trim();
    if (!note) return 'The person denied it. Do not try it another way.';
    const masked = await this.#options.masker.maskTask(note, undefined, signal);
    return `The person denied it, and said: ${masked}`;
  }
}
