// A card as an MCP client shows it, and the answer that its form gives.
import {
  itemsNumbered,
  NEXT_FEW,
  PLACEHOLDER,
  type ApprovalAnswer,
  type ApprovalRequest,
  type Safe,
} from '@chaperone/core';
import { joinSafe, safe } from '@chaperone/tools';

const CHOICES = {
  next: safe`yes, and the next ${NEXT_FEW} like it`,
  site: safe`yes, and allow ordinary changes on this site for this task`,
  task: safe`yes, and allow changes like this for this task`,
};
const ALREADY_THERE = safe`no, it is already there`;
export const SHOW_VALUES = safe`show me the masked values in Chrome first`;

type FormField = { type: 'string'; title: Safe; enum?: Safe[] };

export interface ApprovalForm {
  message: Safe;
  requestedSchema: { type: 'object'; properties: Record<string, FormField> };
}

/** A client is not the person's own screen, so it cannot change a setting for good. */
function scopesOf({ scopes = [] }: ApprovalRequest): (keyof typeof CHOICES)[] {
  return scopes.filter((scope) => scope !== 'always');
}

/** A client may pass its forms to its model, so they stay masked. `mayShow`: a tab can show the rest. */
export function formFor(card: ApprovalRequest, mayShow = false): ApprovalForm {
  const { title, reasons, details = [], items = [], mayBeDone } = card;
  const listed = items.map((item, at) => safe`${at + 1}. ${item}`);
  const message = joinSafe([
    safe`Chaperone asks: ${title}`,
    ...reasons,
    ...details,
    joinSafe(listed, '; '),
  ]);
  const hides = mayShow && message.search(PLACEHOLDER) >= 0;
  const choices = [
    safe`yes`,
    ...scopesOf(card).map((scope) => CHOICES[scope]),
    safe`no`,
    ...(hides ? [SHOW_VALUES] : []),
  ];
  // Some clients accept a form with no fields by themselves, and show one that has a field to the person.
  const properties: Record<string, FormField> = {
    approve: {
      type: 'string',
      title: safe`Approve?`,
      enum: mayBeDone ? [...choices, ALREADY_THERE] : choices,
    },
  };
  if (items.length > 0)
    properties.leave_out = {
      type: 'string',
      title: safe`Numbers of the items to leave out, such as 2, 5-7`,
    };
  return { message, requestedSchema: { type: 'object', properties } };
}

export function answerIn(
  content: Record<string, unknown> | undefined,
  card: ApprovalRequest,
): ApprovalAnswer {
  const { approve = 'yes', leave_out: numbers } = content ?? {};
  if (approve === ALREADY_THERE) return { decision: 'deny', alreadyDone: true };
  const scope = scopesOf(card).find((each) => CHOICES[each] === approve);
  if (approve !== 'yes' && !scope) return { decision: 'deny' };
  const leftOut = itemsNumbered(
    typeof numbers === 'string' ? numbers : '',
    card.items?.length ?? 0,
  );
  // To guess which items were meant could change one that the person wanted left alone.
  if (!leftOut) return { decision: 'deny', note: `Leave out: ${String(numbers)}` };
  return { decision: 'approve', ...(scope && { scope }), ...(leftOut.length > 0 && { leftOut }) };
}
