import { markSafe, type Safe, type SafeParts } from '@chaperone/core';

/** Replaces matches in masked text. The groups that `replacement` gets are pieces of that text. */
export function replaceInSafe(
  text: Safe,
  pattern: RegExp,
  replacement: (match: Safe, ...groups: (Safe | undefined)[]) => Safe,
): Safe {
  return markSafe(text.replace(pattern, replacement as unknown as () => string));
}

export function jsonOfSafe<T>(value: T & SafeParts<T>): Safe {
  return markSafe(JSON.stringify(value));
}
