import { isReadable } from './picture-text.ts';
import { startLineReader, type LineReader, type ReadWord } from './tesseract.ts';

/** A Cyrillic а in an email address or a number would hide it from the text detectors. */
function mixesScripts({ text }: ReadWord): boolean {
  return /[@\p{sc=Latin}\d]/u.test(text) && /[\p{sc=Cyrillic}\p{sc=Greek}]/u.test(text);
}

/**
 * The first reader is the network, or English where none is installed. So adding a language changes
 * nothing for a line that could be read before.
 */
export async function startReaderOf(
  languages: string[],
  folder: string,
  network?: LineReader,
): Promise<LineReader> {
  const first = network ?? (await startLineReader());
  if (languages.length === 0) return first;
  const others = await startLineReader({ languages, folder }).catch(async (error: unknown) => {
    await first.close();
    throw error;
  });
  return {
    async read(line) {
      const words = await first.read(line);
      if (isReadable(words)) return words;
      const again = await others.read(line);
      return isReadable(again) && !again.some(mixesScripts) ? again : words;
    },
    async close() {
      await Promise.all([first.close(), others.close()]);
    },
  };
}
