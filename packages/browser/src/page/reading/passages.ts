import type { CapturedPassage, Excerpt, Part, Rect, TextContext } from '@chaperone/core';
import { nearbyLabels } from './nearby-labels.ts';
import { looksLikeCodes, wordsAbove } from './surroundings.ts';

// Text out of view is kept this far either side of what is in view, so that a value cut by the edge
// of the screen, even a private key, is still recognised.
const CONTEXT_CHARACTERS = 3500;
const MAY_HOLD_PHONE = /\d(?:[ ()-]{0,2}\d){7}/;

/** Joins inline text into passages, so that a number split over three spans is one number. */
export class PassageWriter {
  private readonly passages: CapturedPassage[];
  private open:
    | { index: number; passage: CapturedPassage; owner: Element; first: Text | undefined }
    | undefined;
  private outOfView = '';
  private afterSpace = true;

  constructor(passages: CapturedPassage[]) {
    this.passages = passages;
  }

  /** Adds text that is not in view. */
  skip(text: string, keepLines: boolean): void {
    this.outOfView += this.collapse(text, keepLines);
  }

  /** Adds text that is in view. `about` is asked only when this starts a passage. */
  write(
    piece: { text: string; keepLines: boolean; rects: Rect[]; element: Element; node?: Text },
    about: () => Pick<CapturedPassage, 'context' | 'fieldRef'>,
  ): Excerpt & { follows: boolean } {
    const follows = this.open !== undefined && this.outOfView.trim() === '';
    let before = this.outOfView;
    if (before.length > 2 * CONTEXT_CHARACTERS) {
      const tail = this.open ? before.slice(0, CONTEXT_CHARACTERS) : '';
      before = `${tail}\n${before.slice(-CONTEXT_CHARACTERS)}`;
    }
    this.outOfView = '';
    if (!this.open) {
      const passage = { text: '', words: [], ...about() };
      this.open = {
        index: this.passages.push(passage) - 1,
        passage,
        owner: piece.element,
        first: piece.node,
      };
    }
    const { index, passage } = this.open;
    const start = passage.text.length + before.length;
    passage.text += before + this.collapse(piece.text, piece.keepLines);
    const end = passage.text.length;
    for (const bounds of piece.rects) passage.words.push({ start, end, bounds });
    return { passage: index, start, end, follows };
  }

  end(): void {
    if (this.open) {
      const { passage, owner, first } = this.open;
      passage.text += this.outOfView.slice(0, CONTEXT_CHARACTERS).trimEnd();
      // The same text, whether it was read word by word or at once, is detected on only once.
      if (!passage.fieldRef) passage.text = passage.text.replace(/(?<=\S) $/, '');
      const language = document.documentElement.lang.slice(0, 12);
      if (language && MAY_HOLD_PHONE.test(passage.text)) {
        passage.context = { ...passage.context, language };
      }
      const above = !passage.fieldRef && looksLikeCodes(passage.text) && wordsAbove(owner);
      if (above) passage.context = { ...passage.context, above };
      const nearby = first && !passage.fieldRef && nearbyLabels(first, passage.text);
      if (nearby) passage.context = { ...passage.context, nearby };
    }
    this.open = undefined;
    this.outOfView = '';
    this.afterSpace = true;
  }

  /** A passage of its own, such as an attribute or a field's content, drawn somewhere in `bounds`. */
  aside(
    text: string,
    more: { bounds?: Rect | undefined; context?: TextContext; fieldRef?: string } = {},
  ): Excerpt {
    const { bounds, ...about } = more;
    const span = { start: 0, end: text.length };
    const words = bounds ? [{ ...span, bounds }] : [];
    return { passage: this.passages.push({ text, words, ...about }) - 1, ...span };
  }

  /** Gives a context to those of the excerpts' passages that `wants` picks. */
  explain(
    excerpts: Excerpt[],
    wants: (passage: CapturedPassage) => boolean,
    context: (passage: CapturedPassage) => TextContext | undefined,
  ): void {
    for (const excerpt of excerpts) {
      const passage = this.passages[excerpt.passage];
      const added = passage && wants(passage) && context(passage);
      if (added && Object.keys(added).length > 0)
        passage.context = { ...passage.context, ...added };
    }
  }

  textOf(excerpts: Excerpt[]): string {
    return excerpts
      .map(({ passage, start, end }) => this.passages[passage]?.text.slice(start, end))
      .join(' ')
      .trim();
  }

  private collapse(text: string, keepLines: boolean): string {
    let collapsed = keepLines ? text : text.replace(/\s+/g, ' ');
    if (!keepLines && this.afterSpace) collapsed = collapsed.trimStart();
    if (collapsed) this.afterSpace = /\s/.test(collapsed.slice(-1));
    return collapsed;
  }
}

/** Adds newly written text to a list, as part of the last excerpt where it carries straight on. */
export function appendExcerpt(
  parts: Part[],
  { follows, ...excerpt }: Excerpt & { follows: boolean },
): void {
  const last = parts.at(-1);
  const isAlike = last && 'passage' in last && last.struck === excerpt.struck;
  if (follows && isAlike && last.passage === excerpt.passage) last.end = excerpt.end;
  else parts.push(excerpt);
}
