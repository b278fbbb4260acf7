import {
  ChaperoneError,
  MaskedError,
  messageOf,
  type Clearance,
  type ProtectedClass,
} from '@chaperone/core';
import { requestSignature, siteOf, targetOf, type RequestKind } from '@chaperone/policy';
import {
  digestOf,
  isSentChange,
  wasTurnedDown,
  YES_LASTS_MS,
  type WriteRecord,
} from './action-record.ts';
import type { ApprovalQuestion } from './asking.ts';
import { isInsistedOn, isKnownChatter, MAY_BE_NEEDED } from './chatter.ts';
import type { JudgedRequest } from './judged-request.ts';
import { typedIn } from './page-memory.ts';

const SENT_TWICE =
  'The page sent the same request again while the first had no answer, so the second was held back. Do not repeat the step: look at what the site has.';
const SENT_ON_LEAVING = 'The page sent it as it was being left, when nobody could be asked.';

/** Resolves when a write has left, or is known not to. */
const outcomes = new WeakMap<WriteRecord, Promise<void>>();

/** Lets one request go, drops it or holds it for its card, and keeps its place in the record. */
export class RequestCheck {
  readonly #judged: JudgedRequest;

  constructor(judged: JudgedRequest) {
    this.#judged = judged;
  }

  async clear(): Promise<Clearance> {
    const { run, request, context, is } = this.#judged;
    const { isBeacon, isParting, loads, url } = request;
    const { isCrossSite, carriesTypedText } = context;
    if (isBeacon && isCrossSite) return this.#drop();
    if (is.kind === 'harmless') return this.#clearHarmless(is.why);
    const write = this.#addWrite('waiting');
    const question = this.#judged.questionAbout(write);
    const { writes } = run.records;
    const press = context.isPrompt ? context.cause : undefined;
    const isChatter =
      is.kind === 'unknown' && is.isChatter && !(press && isInsistedOn(write, press, writes));
    if (isChatter || (isParting && !carriesTypedText && !loads)) {
      write.takenFor = isChatter ? 'telemetry or window state' : 'the page’s own';
      if (!run.asking.wouldHold(question) && !run.blockedBecause(url.replace(/^ws/, 'http')))
        return this.#asRead(write);
      const isNews = context.awaitsWrite && !isKnownChatter(write, writes);
      return this.#drop(write, isNews ? (isChatter ? MAY_BE_NEEDED : SENT_ON_LEAVING) : undefined);
    }
    return this.#clearChange(write, question);
  }

  async #clearHarmless(why: Extract<RequestKind, { kind: 'harmless' }>['why']): Promise<Clearance> {
    const { run, session, request, facts, memory, signal } = this.#judged;
    const { url, loads } = request;
    const deed = loads === 'page' ? 'Open' : 'Load a frame from';
    await session.settle({
      judge: () => this.#judged.judge({ classes: [], unknownChange: false }),
      subject: { deed, url, hidesAddress: this.#judged.hidesAddress() },
      refusals: session.refusals,
      signal,
    });
    if (loads === 'page') run.noteSiteInUse(siteOf(url));
    if (why === 'plain GET' && !loads) memory.noteRead(url);
    if (why === 'plain GET') return { kind: 'read' };
    const write = this.#addWrite('waiting');
    write.takenFor = why;
    // What a page stores by itself is let through with no card, but not where nothing may be stored.
    const stores = why === 'the page’s own' && /^(?:PUT|PATCH|DELETE)$/.test(facts.method);
    if (stores && run.options.rules().mode === 'read-only') return this.#drop(write);
    if (why === 'the page’s own') memory.expectAgain(facts);
    return this.#asRead(write);
  }

  async #clearChange(write: WriteRecord, question: ApprovalQuestion): Promise<Clearance> {
    const { run, session, facts } = this.#judged;
    const { promise, resolve } = withResolver();
    outcomes.set(write, promise);
    const earlier = this.#earlierTries(write);
    const unanswered = earlier.filter(
      (it) => typeof it.answer !== 'number' && it.state !== 'held-back',
    );
    try {
      if (unanswered.length > 0) await Promise.all(unanswered.map(async (it) => outcomes.get(it)));
      if (
        unanswered.some((it) => it.cause === write.cause && isSentChange(it) && !wasTurnedDown(it))
      )
        throw new SecondTry();
      const unspent = earlier.find(
        (it) =>
          it.state === 'abandoned' &&
          it.content === write.content &&
          Date.now() - it.at < YES_LASTS_MS,
      );
      if (unspent) this.#takeOver(unspent, write);
      else await session.settle(question);
      await run.options.writeJournal?.();
    } catch (error) {
      const isSecondTry = error instanceof SecondTry;
      if (isSecondTry) write.takenFor = 'a second try';
      if (error instanceof MaskedError) write.refusal = error.masked;
      const because = isSecondTry ? SENT_TWICE : messageOf(error);
      this.#tell(write, 'held-back', write.refusal ? undefined : because);
      resolve();
      if (isSecondTry) return { kind: 'drop' };
      throw error;
    }
    return {
      kind: 'change',
      left: (hasLeft) => {
        if (hasLeft) this.#noteSaved(write);
        this.#tell(write, hasLeft ? 'sent' : 'abandoned');
        resolve();
      },
      answered: (answer) => {
        write.answer = answer;
        if (answer === 'no-answer' || answer >= 400) run.states.noteFailed(facts);
        this.#tell(write, 'sent');
        // If this fails, so does the next step, which says why.
        void Promise.allSettled([run.options.writeJournal?.()]);
      },
    };
  }

  /** The same request from this tab, or one to the same target that the page has given up on. */
  #earlierTries(write: WriteRecord): WriteRecord[] {
    const { run, request } = this.#judged;
    const { method, from } = request;
    if (method === 'MESSAGE') return [];
    return run.records.writes.filter(
      (other) =>
        other.number < write.number &&
        !other.takenFor &&
        other.request.from?.tabId === from?.tabId &&
        (other.content === write.content ||
          (other.target === write.target && other.answer === 'no-answer' && method === 'POST')),
    );
  }

  /** The page gave up on a request while its card was up. This try is the one that the yes was for. */
  #takeOver(unspent: WriteRecord, write: WriteRecord): void {
    const verdict = this.#judged.judge({ classes: write.classes, unknownChange: true });
    if (verdict.kind === 'refuse') throw new ChaperoneError('refused', verdict.rule);
    [unspent.state, write.state, write.number] = ['replaced', 'cleared', unspent.number];
  }

  #noteSaved({ changed, site }: WriteRecord): void {
    const { run, request, facts, memory } = this.#judged;
    const typed = run.typedAt.get(site) ?? new Set<string>();
    for (const text of typedIn(typed, facts)) typed.delete(text);
    memory.noteSaved(changed, facts);
    run.states.noteSent(request, facts, true);
  }

  #addWrite(state: WriteRecord['state']): WriteRecord {
    const { run, request, facts, context, is, cause } = this.#judged;
    const classes: ProtectedClass[] = is.kind === 'protected' ? is.classes : [];
    return run.records.addWrite({
      request,
      site: siteOf(request.url),
      content: digestOf(requestSignature(facts)),
      target: targetOf(facts),
      classes,
      cause,
      changed: is.kind === 'harmless' ? [] : context.changed,
      state,
    });
  }

  #asRead(write: WriteRecord): Clearance {
    const { run, request, facts } = this.#judged;
    const left = (hasLeft: boolean): void => {
      if (hasLeft) run.states.noteSent(request, facts, false);
      this.#tell(write, hasLeft ? 'sent' : 'held-back');
    };
    return { kind: 'read', left };
  }

  #drop(write = this.#addWrite('waiting'), because?: string): Clearance {
    write.takenFor ??= 'telemetry or window state';
    this.#tell(write, 'held-back', because);
    return { kind: 'drop' };
  }

  #tell(write: WriteRecord, state: WriteRecord['state'], because?: string): void {
    const { run, session } = this.#judged;
    Object.assign(write, { state, because, at: Date.now() });
    const mayFold = write.takenFor !== undefined || state === 'held-back';
    session.onWrite(mayFold ? run.records.foldIntoEarlier(write) : write);
  }
}

class SecondTry extends Error {}

/** `Promise.withResolvers`, which Node 20 lacks. */
function withResolver(): { promise: Promise<void>; resolve: () => void } {
  let resolve = (): void => undefined;
  const promise = new Promise<void>((done) => (resolve = done));
  return { promise, resolve };
}
