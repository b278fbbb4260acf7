import { ChaperoneError, type Safe } from '@chaperone/core';
import { joinSafe, PAGE_BUDGET, paginate, safe } from '@chaperone/privacy';

/** One page of a long result, with how to get the next. */
export function pageOf(lines: Safe[], page = 1, { keepsIndents = false } = {}): Safe {
  const pages = paginate(lines, PAGE_BUDGET, keepsIndents);
  const text = pages[page - 1];
  if (text === undefined) {
    throw new ChaperoneError(
      'bad-input',
      `There is no page ${page}. The last is page ${pages.length}.`,
    );
  }
  if (pages.length === 1) return text;
  const next = page < pages.length ? safe` Call again with page ${page + 1} for more.` : safe``;
  return joinSafe([text, safe`(Page ${page} of ${pages.length}.${next})`]);
}
