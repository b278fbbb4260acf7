import { plainExcerpt, type Safe, type SafeParts } from '@chaperone/core';
import { joinSafe, jsonOfSafe, safe } from '@chaperone/tools';
import { z } from 'zod';

export const GoalCheck = z
  .object({
    type: z.enum([
      'url_matches',
      'title_contains',
      'text_contains',
      'text_absent',
      'element_exists',
      'count',
    ]),
    value: z
      .string()
      .trim()
      .optional()
      .describe("The text, or a URL part or element's name (* is a wildcard)"),
    role: z.string().optional().describe('For elements. A count with no role counts the text'),
    state: z
      .string()
      .optional()
      .describe('For elements: checked, unchecked, selected…, or its value'),
    min: z.int().nonnegative().optional(),
    max: z.int().nonnegative().optional(),
  })
  .refine(
    ({ type, value, role }) => value || (role && ['element_exists', 'count'].includes(type)),
    'needs a value',
  )
  .refine(
    ({ type, min, max }) =>
      type !== 'count' || ((min ?? max) !== undefined && (min ?? 0) <= (max ?? Infinity)),
    'a count needs a min, a max, or both in order',
  );
export type GoalCheck = z.infer<typeof GoalCheck>;

/** The masked view of a page, which is all that a check may see. */
export interface PageState {
  url: string;
  title: string;
  text: string;
  elements: { role: string; name: string; value?: string; states?: string[] }[];
  /** Only some of the page is known: what was in view, or what could be read. */
  inPart?: boolean;
}

/** Not a regular expression: a model's pattern must not be able to hang the engine. */
function matchesInOrder(text: string, pattern: string): boolean {
  let from = 0;
  return pattern.split(/\.?\*/).every((piece) => {
    const at = text.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}

/** A model that guesses a page's words writes them as it does a target's. A bar between spaces is a table's. */
function hasText(text: string, value: string): boolean {
  if (plainExcerpt(text).includes(value)) return true;
  const patterns = value.split(/(?<! )\|(?! )/).filter((each) => /[\p{L}\p{N}]/u.test(each));
  if (!/[*|]/.test(value)) return false;
  const lines = text.split('\n').map(plainExcerpt);
  return patterns.some((pattern) => lines.some((line) => matchesInOrder(line, pattern)));
}

// A model that has not seen a toggle cannot know which of these the page made it.
const TOGGLES = ['checkbox', 'switch'];

export function checkPasses(check: GoalCheck, page: PageState): boolean {
  const value = plainExcerpt(check.value ?? '');
  const elements = (): number =>
    page.elements.filter(
      ({ role, name, value: content = '', states = [] }) =>
        (!check.role ||
          (TOGGLES.includes(role) && TOGGLES.includes(check.role)) ||
          role === plainExcerpt(check.role)) &&
        value.split('|').some((each) => matchesInOrder(plainExcerpt(name), each.trim())) &&
        (!check.state ||
          [content, ...states].map(plainExcerpt).includes(plainExcerpt(check.state))),
    ).length;
  switch (check.type) {
    case 'url_matches':
      return matchesInOrder(plainExcerpt(page.url), value);
    case 'title_contains':
      return hasText(page.title, value);
    case 'text_contains':
      return hasText(page.text, value);
    case 'text_absent':
      return !hasText(page.text, value);
    case 'element_exists':
      return elements() > 0;
    case 'count': {
      const count =
        (check.role ?? check.state) ? elements() : plainExcerpt(page.text).split(value).length - 1;
      return count >= (check.min ?? 0) && count <= (check.max ?? Infinity);
    }
  }
}

/** Part of a page cannot show that something is missing from all of it. */
export function isKnownToFail(check: GoalCheck, page: PageState): boolean {
  const needsWhole = ['text_contains', 'element_exists', 'count'].includes(check.type);
  return !(page.inPart && needsWhole) && !checkPasses(check, page);
}

/** Nor can it show that all of the page has no more than so much of something. */
export function isKnownToHold(check: GoalCheck, page: PageState): boolean {
  const needsWhole =
    check.type === 'text_absent' || (check.type === 'count' && check.max !== undefined);
  return !(page.inPart && needsWhole) && checkPasses(check, page);
}

export function describeCheck({ type, role, value, state, min, max }: SafeParts<GoalCheck>): Safe {
  const range = type === 'count' && safe`${min ?? 0} to ${max ?? 'any'}`;
  return joinSafe([safe`${type}`, role, value && jsonOfSafe(value), state, range], ' ');
}
