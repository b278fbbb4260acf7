// Markdown that a model writes into rich text.
import { ChaperoneError, PLACEHOLDER, type Masker } from '@chaperone/core';
import { micromark } from 'micromark';

const BLOCK = /^ *(?:#{1,6}|[-*>]|\d+\.) +\S/m;
const INLINE = /\*\*\S[^\n]*\*\*|(?<![\w*])\*[^\s*][^*\n]*(?<!\s)\*(?![\w*])|\[.+\]\(\S+\)/;
const PLACEHOLDER_AS_LINK = new RegExp(`${PLACEHOLDER.source}\\(`, 'g');
// Private-use characters, which markdown passes through as they are.
const STAND_IN = /\ue000(\d+)\ue001|%EE%80%80(\d+)%EE%80%81/g;

export function hasMarkdown(text: string): boolean {
  return BLOCK.test(text) || INLINE.test(text.replace(PLACEHOLDER_AS_LINK, ''));
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** One paragraph for each line, as typing them would give. */
export function plainHtml(text: string): string {
  return text
    .split('\n')
    .map((line) => `<p>${escaped(line) || '<br>'}</p>`)
    .join('');
}

/** Real values go in after parsing, so that none is read as markup. */
export function htmlOf(markdown: string, masker: Pick<Masker, 'resolve'>): string {
  const values: string[] = [];
  const source = markdown
    .replace(PLACEHOLDER, (each) => `\ue000${values.push(masker.resolve(each).text) - 1}\ue001`)
    // A picture would be fetched from its address at once, with nobody asked.
    .replaceAll('![', '\\![');
  const html = micromark(source.trim(), { extensions: [{ disable: { null: ['codeIndented'] } }] });
  if (/href="(?!mailto:|tel:)[^"]*%EE%80%80/.test(html)) {
    throw new ChaperoneError(
      'refused',
      'A masked value cannot go into the address of a link, other than mailto: or tel:.',
    );
  }
  const compact = html
    .replace(/\n(?=<\/?(?:[uo]l|li|p|h\d|blockquote|pre|hr)\b)/g, '')
    .replace(/<pre>[^]*?<\/pre>|(?:<br \/>)?\n/g, (found) =>
      found.startsWith('<pre') ? found : '<br>',
    )
    .replace(STAND_IN, (_, inText?: string, inLink?: string) =>
      escaped(values[Number(inText ?? inLink)] ?? '').replaceAll('\n', '<br>'),
    );
  // Words within a line stay in that line, with the spaces that markdown would trim.
  const inline = /^<p>((?:(?!<p>)[^])*)<\/p>$/.exec(compact)?.[1];
  if (inline === undefined || /^\n|\n$/.test(markdown)) return compact;
  const space = '<span style="white-space:pre-wrap"> </span>';
  return (markdown.startsWith(' ') ? space : '') + inline + (markdown.endsWith(' ') ? space : '');
}

/** The words of HTML made here, for reading back. */
export function textOfHtml(html: string): string {
  return html
    .replace(/<\/(?:p|li|h\d)>|<br>/g, '\n')
    .replace(/<[^>]*>/g, '')
    .replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)))
    .replace(/&(lt|gt|quot|amp);/g, (_, name: string) => ENTITIES[name] ?? '')
    .replace(/\n$/, '');
}

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', quot: '"', amp: '&' };
