import type { Finding } from '@chaperone/core';
import { findNames } from './names.ts';
import { wordsOf } from './words.ts';

const DOCUMENT =
  /(?<![\p{L}\d_-])[\p{L}\d-]{1,40}(?:_[\p{L}\d-]{1,40}){1,10}(?=\.(?:pdf|docx?|odt|rtf|txt|md|csv|xlsx?|pptx?|jpe?g|png|heic|eml|vcf|zip)\b)/giu;

/** Full names in the name of a document, where an underscore stands for a space. */
export function findNamesInFileNames(text: string): Finding[] {
  if (!text.includes('_')) return [];
  return [...text.matchAll(DOCUMENT)].flatMap(({ 0: stem, index }) =>
    findNames(wordsOf(stem.replaceAll('_', ' ')))
      .filter(({ start, end }) => stem.slice(start, end).includes('_'))
      .map((found) => ({
        ...found,
        start: index + found.start,
        end: index + found.end,
        detector: 'file name',
      })),
  );
}
