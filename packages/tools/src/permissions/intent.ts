import type { Action, KnownValue, ProtectedClass } from '@chaperone/core';
import {
  countedBy,
  effectOf,
  elementsOf,
  itemsOf,
  shapeOf,
  webAddress,
  type RequestFacts,
} from '@chaperone/policy';

/** Long enough for a slow site, and too short for a page to sit on a yes. */
const LASTS_MS = 120_000;
/** Once its first write has left, how long an action has for the rest. */
const FOLLOW_UP_MS = 10_000;
const MOST_REMEMBERED = 100;

/** A sign-in from the vault, which may take several pages. */
interface SignIn {
  entry: string;
  origin: string | undefined;
  /** Each of the user name, the password and the code is given once. */
  filled: string[];
  /** The form that was filled and is not yet submitted. */
  formId: string | undefined;
}

function signInBegunBy(action: Action | undefined): SignIn | undefined {
  if (action?.kind !== 'protected' || !action.classes.includes('sign-in')) return undefined;
  return (
    action.vault && {
      entry: action.vault.entry,
      origin: webAddress(action.url)?.origin,
      filled: action.vault.fills.map((fill) => fill.purpose),
      formId: action.element?.form?.id,
    }
  );
}

function isConfirmation(action: Action | undefined): boolean {
  if (action?.kind === 'dialog') return action.accept && action.type === 'confirm';
  return action !== undefined && effectOf(action).confirms === true;
}

/** A link such as "Drop" often leads to a page whose own form does the thing. */
function submitsPageOf(link: Action | undefined, next: Action): boolean {
  if (link?.kind !== 'click' || next.kind !== 'click') return false;
  const { submits, form, frameUrl } = next.element;
  const isOwnForm = webAddress(form?.action ?? '')?.pathname === webAddress(frameUrl)?.pathname;
  return (
    submits && isOwnForm && frameUrl === link.element.href && frameUrl !== link.element.frameUrl
  );
}

function isSameRequest(one: RequestFacts, other: RequestFacts): boolean {
  const items = (facts: RequestFacts): string => itemsOf(facts).toSorted().join();
  return shapeOf(one) === shapeOf(other) && items(one) !== '' && items(one) === items(other);
}

/** What was allowed for an action, and by whom. */
export interface Grant {
  classes: ProtectedClass[];
  /** The person said yes to it, so the changes that it makes need no card of their own. */
  byPerson?: boolean;
  /** It confirms this request, which was approved. The yes covers that request again, and no other. */
  repeats?: RequestFacts | undefined;
  signIn?: SignIn | undefined;
}

/** The latest action, and what its approval still covers as the page carries it out. */
export class Intent {
  /** Cards that were refused. A page that retries by itself does not get to ask again. */
  readonly refusals = new Map<string, Error>();
  /** Values that the model put into an address. Any redirect may carry them, in any disguise. */
  readonly carried: KnownValue[];
  readonly #action: Action | undefined;
  readonly #sent: RequestFacts[] = [];
  readonly #grant: Grant;
  #ends = Date.now() + LASTS_MS;
  #writesEnd = this.#ends;

  constructor(action?: Action, grant: Grant = { classes: [] }) {
    this.#action = action;
    this.#grant = { ...grant, signIn: grant.signIn ?? signInBegunBy(action) };
    this.carried = action?.kind === 'navigate' ? action.values : [];
  }

  get approved(): ProtectedClass[] {
    return Date.now() < this.#ends ? this.#grant.classes : [];
  }

  get isPersons(): boolean {
    return this.#grant.byPerson === true;
  }

  /** Whether a request that leaves now can still be put down to this action. */
  get causesWrites(): boolean {
    return (
      this.#action !== undefined && this.#action.kind !== 'navigate' && Date.now() < this.#writesEnd
    );
  }

  spend(used: ProtectedClass): void {
    this.#grant.classes = this.#grant.classes.filter((each) => each !== used);
  }

  /** Scrolling and hovering leave a yes standing for a request that is slow to come, but end a sign-in. */
  endSignIn(): void {
    this.#grant.signIn = undefined;
  }

  /** Which of a request's classes the yes covers. */
  covers(request: RequestFacts, classes: ProtectedClass[]): ProtectedClass[] {
    const { repeats } = this.#grant;
    if (repeats)
      return this.#sent.length === 0 && isSameRequest(repeats, request) ? this.approved : [];
    if (Date.now() >= this.#writesEnd) return [];
    // The person saw the script or the request itself.
    if (this.approved.some((each) => each === 'script' || each === 'replay')) return classes;
    // A payment can take several requests, but never the same one twice.
    const isRepeat = this.#sent.some((sent) => shapeOf(sent) === shapeOf(request));
    const signsUp: ProtectedClass[] = this.approved.includes('account') ? ['sign-in'] : [];
    return [...this.approved, ...signsUp].filter((each) => each !== 'buy' || !isRepeat);
  }

  get coversUnknownChange(): boolean {
    return this.causesWrites && this.isPersons && !this.#grant.repeats;
  }

  noteSent(request: RequestFacts): void {
    if (this.#sent.length === 0) this.#writesEnd = Date.now() + FOLLOW_UP_MS;
    if (this.#sent.length < MOST_REMEMBERED) this.#sent.push(request);
  }

  /** A yes to one of the action's requests covers its others of the same kind. */
  extend(classes: ProtectedClass[]): void {
    Object.assign(this.#grant, { byPerson: true, repeats: undefined });
    this.#grant.classes = [...new Set([...this.approved, ...classes])];
    this.#ends = Date.now() + LASTS_MS;
    this.#writesEnd = Date.now() + FOLLOW_UP_MS;
  }

  /** What the yes still covers if `next` only answers the site's own "Are you sure?". */
  confirmedBy(next: Action): Grant | undefined {
    if (!this.isPersons || isConfirmation(this.#action)) return undefined;
    if (!isConfirmation(next) && !submitsPageOf(this.#action, next)) return undefined;
    const [sent, ...others] = this.#sent;
    if (next.kind === 'dialog')
      return sent ? undefined : { classes: this.approved, byPerson: true };
    // A page may name a price or a permission that the first card did not.
    const classes = this.approved.filter((each) => each !== 'buy' && each !== 'account');
    const [element] = elementsOf(next);
    const approvedItems = Math.max(1, sent ? itemsOf(sent).length : 0);
    if (classes.length === 0 || countedBy(element) > approvedItems) return undefined;
    if (!sent) return { classes, byPerson: true };
    return others.length === 0 && element?.submits
      ? { classes, byPerson: true, repeats: sent }
      : undefined;
  }

  /** The sign-in as it stands after `next`, if that is its submit or its next step. */
  signInContinuedBy(next: Action): SignIn | undefined {
    const { signIn } = this.#grant;
    if (!signIn || !this.approved.includes('sign-in')) return undefined;
    if (next.kind === 'click' || next.kind === 'press') {
      const { element } = next;
      if (!signIn.formId || element?.form?.id !== signIn.formId) return undefined;
      // Ticking "Remember me" does not use the submit up.
      const onlyTicks = element.field !== undefined && next.kind === 'click';
      return onlyTicks ? signIn : { ...signIn, formId: undefined };
    }
    const step = signInBegunBy(next);
    if (step?.entry !== signIn.entry || step.origin !== signIn.origin) return undefined;
    if (step.filled.some((purpose) => signIn.filled.includes(purpose))) return undefined;
    return { ...step, filled: [...signIn.filled, ...step.filled] };
  }
}
