// Text that is no control. A page may act on a click there all the same, as on a double click to rename.
import { locate, wordsTest, type Tab } from '@chaperone/browser';
import {
  excerptsOf,
  isControl,
  plainText,
  rawText,
  type Block,
  type Excerpt,
} from '@chaperone/core';
import type { MaskedPage } from '@chaperone/privacy';

/** Each piece, with all the text of its row or paragraph. */
function textIn(blocks: Block[]): { piece: Excerpt; line: Excerpt[] }[] {
  return blocks.flatMap((block) => {
    if ('blocks' in block) return textIn(block.blocks);
    const parts = block.type === 'row' ? block.cells.flat() : 'parts' in block ? block.parts : [];
    const line = parts.flatMap(excerptsOf);
    return parts.flatMap((piece) => (isControl(piece) ? [] : { piece, line }));
  });
}

/**
 * Refs for the pieces of text that read, masked, exactly as `text` does. The page is asked only for
 * text that it has itself, so nothing that the model guessed is compared with a real value.
 */
export async function refsOfText(
  tab: Tab,
  page: MaskedPage,
  { text, near, isBlocked }: { text: string; near: string | undefined; isBlocked: boolean },
): Promise<string[]> {
  const blocks = page.capture.blocks.filter(({ type }) => !isBlocked || type === 'dialog');
  const pieces = textIn(blocks).filter(
    ({ piece }) => plainText(page.text([piece])) === plainText(text),
  );
  const [first] = pieces;
  if (!first) return [];
  const { elements, fit } = await locate(tab, { text: rawText(page.capture, [first.piece]) });
  const facts = await Promise.all(fit === 'exact' ? elements.map((each) => each.facts()) : []);
  const refs = facts.filter(({ isInPopUp }) => !isBlocked || isInPopUp).map(({ ref }) => ref);
  // Otherwise the same words also stand somewhere that the map shows them differently.
  if (refs.length !== pieces.length) return [];
  const isNear = wordsTest(near ?? '');
  return refs.filter((_, at) => near === undefined || isNear(page.text(pieces[at]?.line ?? [])));
}
