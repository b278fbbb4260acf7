import type { Safe } from '@chaperone/core';
import { replaceInSafe, safe } from '@chaperone/tools';

const LOOKS_LIKE_FENCE = /[<＜](?=\s*\/?\s*untrusted)/gi;

/** Marks text that a page could have written. The text cannot close the fence itself. */
export function fence(text: Safe): Safe {
  return safe`<untrusted>\n${replaceInSafe(text, LOOKS_LIKE_FENCE, () => safe`‹`)}\n</untrusted>`;
}
