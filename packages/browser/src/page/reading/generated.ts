import { hasBackground } from './colours.ts';
import { isLargeEnough, paintsImage } from './pictures.ts';

export type Pseudo = 'before' | 'after' | 'marker';

export interface Generated {
  style: CSSStyleDeclaration;
  text: string;
  isPicture: boolean;
  /** An image in its content can stand taller than the box that is reported for it. */
  holdsImage: boolean;
  /** It paints a layer that the element's text may lie on. */
  paintsBackground: boolean;
}

function unescape(literal: string): string {
  return literal.replace(/\\([\da-f]{1,6}) ?|\\(.)/gi, (_, hex?: string, sign?: string) =>
    hex ? String.fromCodePoint(parseInt(hex, 16)) : (sign ?? ''),
  );
}

function markerContent({ listStyleImage, listStyleType }: CSSStyleDeclaration): string {
  if (listStyleImage !== 'none') return listStyleImage;
  return listStyleType.startsWith('"') ? listStyleType : 'none';
}

/** What CSS `content` adds to an element. */
export function generatedContent(element: Element, pseudo: Pseudo): Generated | undefined {
  const style = getComputedStyle(element, `::${pseudo}`);
  const { content: stated } = style;
  const content = pseudo === 'marker' && stated === 'normal' ? markerContent(style) : stated;
  if (content === 'none' || content === 'normal' || style.display === 'none') return undefined;
  let text = '';
  for (const [token, literal] of content.matchAll(
    /\w+\((?:"(?:\\.|[^"])*"|[^)])*\)|"((?:\\.|[^"])*)"|\//g,
  )) {
    // What follows a slash is for screen readers, and is not drawn.
    if (token === '/') break;
    text += unescape(literal ?? '');
  }
  const size = { width: parseFloat(style.width), height: parseFloat(style.height) };
  const tooSmall = !Number.isNaN(size.width + size.height) && !isLargeEnough(size);
  return {
    style,
    // Separators and icon-font glyphs say nothing.
    text: /[\p{L}\p{N}@]/u.test(text) ? text : '',
    isPicture: paintsImage(style) && !tooSmall,
    holdsImage: content.includes('url('),
    paintsBackground: hasBackground(style),
  };
}
