import { markSafe, type Safe, type SafeParts } from '@chaperone/core';

/** Joins the product's own words with text that is already masked. */
export function safe<const Values extends (string | number)[]>(
  words: TemplateStringsArray,
  ...values: { [Index in keyof Values]: Values[Index] & SafeParts<Values[Index]> }
): Safe {
  return markSafe(String.raw({ raw: words }, ...values));
}

export function joinSafe(
  parts: (Safe | false | undefined)[],
  separator: '\n' | '\n\n' | '; ' | ' ' | ', ' = '\n',
): Safe {
  return markSafe(parts.filter(Boolean).join(separator));
}

export function linesOf(text: Safe): Safe[] {
  return text.split('\n').map((line) => markSafe(line));
}

/** Cuts masked text, never through a placeholder. Raw text is never cut: half a value is not detected. */
export function shorten(text: Safe, most: number): Safe {
  if (text.length <= most) return text;
  return markSafe(`${text.slice(0, most).replace(/\[[\w.]*$|[\ud800-\udbff]$/, '')}…`);
}

/** Lines in pages of at most `budget` characters. A longer line is broken at spaces. */
export function paginate(lines: Safe[], budget: number, keepsIndents = false): Safe[] {
  const pieces = new RegExp(`[^]{1,${budget}}(?:\\s|$)|[^]{1,${budget}}`, 'g');
  const pages: string[][] = [[]];
  let size = 0;
  for (const line of lines.flatMap((each) =>
    each.length > budget ? (each.match(pieces) ?? []) : [each],
  )) {
    if (size > 0 && size + line.length > budget) {
      pages.push([]);
      size = 0;
    }
    pages.at(-1)?.push(line);
    size += line.length + 1;
  }
  return pages.map((page) => markSafe(keepsIndents ? page.join('\n') : page.join('\n').trim()));
}
