import {
  isControl,
  markSafe,
  rawText,
  type Block,
  type Control,
  type Excerpt,
  type Part,
  type Safe,
} from '@chaperone/core';
import type { MaskedPage } from './masked-page.ts';
import { wordsOf } from './page-map.ts';

const PREFIXES = { plain: '', item: '- ', quote: '> ', code: '' };
const LONGEST_LINK = 150;

/** A link within the site keeps only its path; one within the page, or a huge one, only its words. */
function linkTarget(page: MaskedPage, { href }: Control): string | undefined {
  const here = page.text([page.capture.address]).split('#')[0] ?? '';
  const target = href ? page.text([href]) : '';
  if (!/^(https?|mailto|tel):/.test(target) || target.split('#')[0] === here) return undefined;
  const origin = /^https?:\/\/[^/]+/.exec(here)?.[0] ?? '';
  const short = target.startsWith(`${origin}/`) ? target.slice(origin.length) : target;
  return short.length <= LONGEST_LINK ? short : undefined;
}

function inline(page: MaskedPage, parts: Part[]): string {
  const each = parts.map((part) => {
    if (!isControl(part)) return page.lines([part]).trim();
    const name = page.text(part.text ?? part.name);
    const target = linkTarget(page, part);
    if (target) return `[${name}](${target})`;
    const state = part.value
      ? page.valueOf(part)
      : part.states.find((word) => word.endsWith('checked'));
    return state ? `${page.text(part.name)}: ${state}` : name;
  });
  return each
    .filter(Boolean)
    .join(' ')
    .replace(/ ([,.;:!?)])(?= |$)/g, '$1');
}

function tableLine(cells: string[]): Safe {
  return markSafe(
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replace(/\s*\n\s*/g, ' ')).join(' | ')} |`,
  );
}

function blockLines(page: MaskedPage, block: Block, before: Block | undefined): string[] {
  switch (block.type) {
    case 'heading':
      return ['', `${'#'.repeat(block.level)} ${inline(page, block.parts)}`];
    case 'text': {
      const text = inline(page, block.parts);
      if (!text) return [];
      if (block.style === 'code') return ['', '```', ...text.split('\n'), '```'];
      const inList = block.style === 'item' && before?.type === 'text' && before.style === 'item';
      return [...(inList ? [] : ['']), PREFIXES[block.style] + text];
    }
    case 'row': {
      const line = tableLine(block.cells.map((cell) => inline(page, cell)));
      const continues = before?.type === 'row' && before.table === block.table;
      return continues ? [line] : ['', line, tableLine(block.cells.map(() => '---'))];
    }
    case 'picture':
      return ['', `(image: ${page.text(block.name)})`];
    case 'dialog':
    case 'frame':
      return markdownLines(page, block.blocks);
    case 'note':
      return ['', `(${block.text})`];
  }
}

export function markdownLines(page: MaskedPage, blocks = page.capture.blocks): Safe[] {
  return blocks
    .flatMap((block, index) => blockLines(page, block, blocks[index - 1]))
    .map((line) => markSafe(line));
}

function cellsOf<Cell>(blocks: Block[], read: (parts: Part[]) => Cell): Cell[][][] {
  const tables = new Map<string, Cell[][]>();
  const inner: Cell[][][] = [];
  for (const block of blocks) {
    if ('blocks' in block) inner.push(...cellsOf(block.blocks, read));
    if (block.type !== 'row') continue;
    const rows = tables.get(block.table) ?? [];
    tables.set(block.table, rows);
    rows.push(block.cells.map(read));
  }
  return [...tables.values(), ...inner];
}

/** Each table's rows, as masked cells. */
export function tablesOf(page: MaskedPage): Safe[][][] {
  return cellsOf(page.capture.blocks, (cell) => wordsOf(page, cell));
}

/** The same cells unmasked. For sorting, never for output. */
export function realTablesOf({ capture }: MaskedPage): string[][][] {
  const excerptsOf = (part: Part): Excerpt[] =>
    isControl(part) ? (part.value ?? part.text ?? part.name) : [part];
  return cellsOf(capture.blocks, (cell) => rawText(capture, cell.flatMap(excerptsOf)));
}

export function tableLines([header = [], ...rows]: Safe[][]): Safe[] {
  return [header, header.map(() => '---'), ...rows].map(tableLine);
}
