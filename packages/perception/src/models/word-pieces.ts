import type { Span } from '@chaperone/core';
import { fold, lookUp } from '@chaperone/lexicon';
import { UNSPACED } from '../text/words.ts';
import type { Vocabulary } from './vocabulary.ts';

export interface PiecedWord extends Span {
  ids: number[];
  /** Bits for what the vocabulary does not keep: the lexicon's marks, capitals and line breaks. */
  marks: number;
}

// The same split and marks as models/names/pieces.py.
// In unspaced scripts a name does not end where the run of letters does, so each piece counts as a word.
const WORD = new RegExp(`([${UNSPACED}]{1,200})|[[\\p{L}\\p{M}\\p{N}]--[${UNSPACED}]]+|\\S`, 'gv');
export const MARK = { capitals: 1 << 12, startsLine: 1 << 13, continues: 1 << 14, count: 15 };
const LEXICON_MARKS = 12;
const AFTER_SPACE = '▁';
const UNKNOWN = { id: 3, score: -30 };
const LONGEST = { word: 40, piece: 16, piecesOfWord: 8 };
const MOST_RECENT_WORDS = 20_000;

/** SentencePiece's unigram model, with the offsets that a tokenizer library would lose. */
export function wordPiecer(vocabulary: Vocabulary): (text: string) => PiecedWord[] {
  const recent = new Map<string, number[]>();

  /** The likeliest way to spell the text out of pieces. */
  function piecesOf(text: string): (Span & { id: number })[] {
    const best = [{ score: 0, start: 0, end: 0, id: 0 }];
    for (let end = 1; end <= text.length; end++) {
      const unknown = (best[end - 1]?.score ?? 0) + UNKNOWN.score;
      let way = { score: unknown, start: end - 1, end, id: UNKNOWN.id };
      for (let start = Math.max(0, end - LONGEST.piece); start < end; start++) {
        const id = vocabulary.idOf(text.slice(start, end));
        if (id === undefined) continue;
        const score = (best[start]?.score ?? 0) + vocabulary.scoreOf(id);
        if (score > way.score) way = { score, start, end, id };
      }
      best.push(way);
    }
    const pieces = [];
    for (let way = best.at(-1); way && way.end > 0; way = best[way.start]) pieces.push(way);
    return pieces.reverse();
  }

  function spacedWord(written: string, lead: string): Omit<PiecedWord, keyof Span> {
    if (written.length > LONGEST.word) return { ids: [UNKNOWN.id], marks: 0 };
    // The vocabulary has few pieces in capitals, so such a word is read in title case, and marked.
    const isCapitals = written.length > 3 && /^(?!.*\p{Ll}).*\p{Lu}/u.test(written);
    const read = lead + (isCapitals ? written[0] + written.slice(1).toLowerCase() : written);
    let pieces = recent.get(read);
    if (!pieces) {
      if (recent.size >= MOST_RECENT_WORDS) recent.clear();
      pieces = piecesOf(read).map(({ id }) => id);
      // A copy: a slice of a page's text would keep all of that text in memory.
      recent.set(Buffer.from(read).toString(), (pieces = pieces.slice(0, LONGEST.piecesOfWord)));
    }
    const listed = Object.values(lookUp(fold(written))).slice(0, LEXICON_MARKS);
    const marks = listed.reduce((bits, isSet, bit) => bits | (Number(isSet) << bit), 0);
    return { ids: pieces, marks: marks | (isCapitals ? MARK.capitals : 0) };
  }

  return (text) => {
    const words: PiecedWord[] = [];
    let last = 0;
    for (const { 0: written, 1: unspaced, index: start } of text.matchAll(WORD)) {
      const lead = start === 0 || start > last ? AFTER_SPACE : '';
      let line = text.slice(last, start).includes('\n') ? MARK.startsLine : 0;
      last = start + written.length;
      if (!unspaced) {
        const { ids: pieces, marks } = spacedWord(written, lead);
        words.push({ start, end: last, ids: pieces, marks: marks | line });
        continue;
      }
      for (const piece of piecesOf(lead + written)) {
        const [from, end] = [piece.start, piece.end].map((at) => start + at - lead.length);
        if (end === undefined || end === start) continue;
        words.push({ start: Math.max(start, from ?? 0), end, ids: [piece.id], marks: line });
        line = 0;
      }
    }
    return words;
  };
}
