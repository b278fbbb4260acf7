import { createHash } from 'node:crypto';
import type { AllowedChange, ApprovalRequest, ProtectedClass } from '@chaperone/core';
import { siteOf, type Concerns, type Rules } from '@chaperone/policy';

/** Buying, permissions and whatever touches the vault or a masked value are asked about every time. */
const MAY_BE_ALLOWED: ProtectedClass[] = ['delete', 'send', 'run-code', 'deploy'];

/** What makes two changes alike: their site, their classes, and one button's words or one request's shape. */
export interface Likeness {
  url: string;
  sameAs: string;
}

function keyOf(
  { url, sameAs }: Likeness,
  { classes }: Concerns,
): Omit<AllowedChange, 'description'> {
  const kind = createHash('sha256').update(`${classes.toSorted().join()} ${sameAs}`).digest('hex');
  return { site: siteOf(url.replace(/^ws/, 'http')), kind };
}

/** The kinds of change that the person has allowed on a card, for this run or for good. */
export class AllowedChanges {
  readonly #forThisRun: AllowedChange[] = [];
  readonly #rules: () => Rules;

  constructor(rules: () => Rules) {
    this.#rules = rules;
  }

  /** For how long these concerns can be allowed ahead. */
  scopesFor({ classes, newSite }: Concerns): NonNullable<ApprovalRequest['scopes']> {
    const { mode, allowedChanges } = this.#rules();
    const mayLast = !newSite && classes.every((each) => MAY_BE_ALLOWED.includes(each));
    return mayLast && allowedChanges && mode !== 'ask-every-step' ? ['task', 'always'] : [];
  }

  cover(likeness: Likeness, concerns: Concerns): boolean {
    if (this.scopesFor(concerns).length === 0) return false;
    const { site, kind } = keyOf(likeness, concerns);
    const allowed = [...this.#forThisRun, ...(this.#rules().allowedChanges ?? [])];
    return allowed.some((each) => each.site === site && each.kind === kind);
  }

  entryFor(likeness: Likeness, concerns: Concerns, card: ApprovalRequest): AllowedChange {
    const request = card.details?.findLast((line) => line.startsWith('Request: '));
    return {
      ...keyOf(likeness, concerns),
      description: [card.title, request].filter(Boolean).join('. '),
    };
  }

  allowForThisRun(entry: AllowedChange): void {
    this.#forThisRun.push(entry);
  }
}
