import { z } from 'zod';
import type { ProtectedClass } from './actions.ts';
import type { Safe } from './brands.ts';
import type { Rect } from './geometry.ts';

export interface ApprovalRequest {
  kind: 'site' | 'action' | 'plan';
  /** What will happen, with placeholders: `Click “Pay $84.10” on power.example`. */
  title: Safe;
  /** Why it asks, in plain words. */
  reasons: Safe[];
  site: string;
  classes: ProtectedClass[];
  /** The real values involved. For the person's own screen: never stored, never sent to a client. */
  values: { placeholder: string; value: string; field?: string; was?: string }[];
  /** It cannot be answered without seeing `values`. With no app, they are shown in a tab. */
  needsValues?: boolean;
  /** The facts among those values, masked, for a card that a client shows. */
  details?: Safe[];
  /** The request itself, with passwords hidden. Like `values`, only for the person's own screen. */
  request?: string;
  /** How long a yes can be made to last for changes like this one. */
  scopes?: ('task' | 'always')[];
  /** It asks whether to repeat something, so “It is already there” is an answer. */
  mayBeDone?: boolean;
  target?: Rect;
}

/** A card as anyone but the person may see it. */
export function withoutRealValues<Card extends ApprovalRequest>(card: Card): Card {
  return { ...card, values: [], request: undefined, shown: undefined };
}

export const ApprovalAnswer = z.discriminatedUnion('decision', [
  z.object({
    decision: z.literal('approve'),
    /** For a site, whose default is this task, or for changes like this one, whose default is once. */
    scope: z.enum(['task', 'always']).optional(),
    /** For a site that is public reading: leave names, addresses and faces as they are. */
    secretsOnly: z.boolean().optional(),
  }),
  z.object({
    decision: z.literal('deny'),
    note: z.string().optional(),
    alreadyDone: z.boolean().optional(),
  }),
  z.object({ decision: z.literal('take-over') }),
  /** The person wrote a note while the card was up. */
  z.object({ decision: z.literal('withdrawn') }),
  /** Nobody could be asked, or nobody answered in time. */
  z.object({ decision: z.literal('nobody') }),
]);
export type ApprovalAnswer = z.infer<typeof ApprovalAnswer>;

export interface Approver {
  approve(request: ApprovalRequest, signal?: AbortSignal): Promise<ApprovalAnswer>;
}

/** The person behind a run. With nobody there, each method rejects as `needs-person`. */
export interface Person extends Approver {
  /** Resolves with their own, raw words. */
  ask(question: Safe, signal?: AbortSignal): Promise<string>;
  /** Gives them the tab, and resolves when they give it back. */
  handOver(message: Safe, signal?: AbortSignal): Promise<void>;
  /** Shows text in the app, with the real values put back. */
  show(text: Safe): Promise<void>;
  /** The paths that they chose for an upload. */
  chooseFiles(
    request: { purpose: Safe; multiple: boolean },
    signal?: AbortSignal,
  ): Promise<string[]>;
}
