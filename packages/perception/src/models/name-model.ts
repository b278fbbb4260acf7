import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { Span } from '@chaperone/core';
import { type DeviceChoice, placeModel, sameOdds } from './device-choice.ts';
import type { ReadModelFile } from './shipped-files.ts';
import { type NameSession, ODDS, openScreen, openTagger } from './name-session.ts';
import { Vocabulary } from './vocabulary.ts';
import { type Batch, batchOf, groupsOf, type Window, windowsOf } from './windows.ts';
import { type PiecedWord, wordPiecer } from './word-pieces.ts';
import { WordTable } from './word-table.ts';

/** What the model can tell of a word. */
export type Topic = 'name' | 'address' | 'health';

/** The odds that a word is part of a person's name, of an address, or of a condition or medicine. */
export type TaggedWord = Span & Record<Topic, number>;

export interface NameModel {
  /** The odds of other topics than those asked for are rough. So are those of a text's first `lead` characters. */
  tag(
    texts: { text: string; lead?: number | undefined }[],
    topics: Topic[],
    signal?: AbortSignal,
  ): Promise<TaggedWord[][]>;
  devices: DeviceChoice;
  close(): Promise<void>;
}

const TRIAL_TEXT = 'Send it to Ann Lee at 12 Elm Street, Leeds, by the weekend. ';
/** The tagger reads only where the screen, which is far quicker, gives at least these odds. */
const WORTH_READING = 0.004;

export async function loadPiecer(read: ReadModelFile): Promise<(text: string) => PiecedWord[]> {
  return wordPiecer(
    new Vocabulary(
      await promisify(gunzip)(await read('vocabulary.tsv.gz'), { chunkSize: 1 << 23 }),
    ),
  );
}

export async function loadNameModel(read: ReadModelFile): Promise<NameModel> {
  const [piece, rows] = await Promise.all([loadPiecer(read), read('words.table')]);
  const table = new WordTable(rows);
  const screen = await openScreen(read);
  const tagger = await placeModel(
    (device) => openTagger(read, device),
    () => {
      const batchFrom = (sentences: number, rows: number): Batch => {
        const window = windowsOf(piece(TRIAL_TEXT.repeat(sentences))).slice(0, 1);
        return batchOf(Array.from({ length: rows }, () => window).flat(), table);
      };
      // One of each of the fixed shapes, and none that fills its shape.
      const inputs = [batchFrom(1, 1), batchFrom(3, 12), batchFrom(5, 7), batchFrom(1, 28)];
      return { inputs, agree: sameOdds };
    },
  );

  async function answer(
    session: Pick<NameSession, 'run'>,
    windows: Window<TaggedWord>[],
    signal?: AbortSignal,
  ): Promise<void> {
    for (const group of groupsOf(windows)) {
      await nextTurn(undefined, { signal });
      const batch = batchOf(group, table);
      const odds = await session.run(batch);
      for (const [row, { answers }] of group.entries()) {
        for (const { piece: at, word } of answers) {
          const offset = (row * batch.length + at) * ODDS.perPiece;
          word.name = odds[offset + ODDS.name] ?? 0;
          word.address = odds[offset + ODDS.address] ?? 0;
          word.health = odds[offset + ODDS.health] ?? 0;
        }
      }
    }
  }

  return {
    async tag(texts, topics, signal) {
      const tagged = texts.map(({ text }) =>
        piece(text).map((word) => Object.assign(word, { name: 0, address: 0, health: 0 })),
      );
      const everything = tagged.flatMap((words) => windowsOf(words));
      await answer(screen, everything, signal);
      const isSuspect = (word: TaggedWord): boolean =>
        topics.some((topic) => word[topic] >= WORTH_READING);
      // On a page, many a plain text follows a name, which is then its label.
      const suspects = tagged
        .filter((words, at) =>
          words.some((word) => word.end > (texts[at]?.lead ?? 0) && isSuspect(word)),
        )
        .flatMap((words) => windowsOf(words, isSuspect));
      await answer(tagger, suspects, signal);
      return tagged;
    },
    devices: tagger,
    async close() {
      await Promise.all([screen.release(), tagger.release()]);
    },
  };
}
