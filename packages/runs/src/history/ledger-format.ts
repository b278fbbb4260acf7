// Each request to a model repeats the one before it, and holds a screenshot that is stored anyway. So a long
// body is cut into pieces, each piece is written once, and later bodies refer to it by its number.
import { createHash } from 'node:crypto';
import { ChaperoneError, type LedgerEntry } from '@chaperone/core';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';

const LONGEST_PLAIN_BODY = 32_000;
const REMEMBERED_PIECES = 50_000;
// Sub-agents take screenshots side by side.
const REMEMBERED_SCREENSHOTS = 16;
/** Before each item of a JSON list of objects, such as a message or a tool. */
const BETWEEN_PIECES = /(?<=\}\]?,)(?=\{"|"(?:tools|messages|contents|input)":)/;
const JPEG = /(\/9j\/[A-Za-z0-9+/]{100,}=*)/;

const Part = z.union([
  /** A new piece, which takes the next number. */
  z.string(),
  /** Earlier pieces: the number of the first, and how many. */
  z.tuple([z.int(), z.int()]),
  /** The base64 of a file in the run's folder. */
  z.object({ image: z.string().regex(/^step-[\d.]+\.jpg$/) }),
]);
type Part = z.infer<typeof Part>;

const Heading = z.looseObject({ time: z.string() });
export const LedgerLine = z.discriminatedUnion('version', [
  Heading.extend({ version: z.literal(1), body: z.string() }),
  Heading.extend({
    version: z.literal(2),
    bytes: z.int(),
    sha256: z.string(),
    /** The number of this line's first new piece. */
    first: z.int(),
    parts: z.array(Part),
  }),
]);
export type LedgerLine = z.infer<typeof LedgerLine>;

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Turns a run's ledger entries into lines, in order. */
export class LedgerPacker {
  readonly #numbers = new LRUCache<string, number>({ max: REMEMBERED_PIECES });
  readonly #images = new LRUCache<string, string>({ max: REMEMBERED_SCREENSHOTS });
  #count = 0;

  /** The screenshot is on disk under this name, and will not change. */
  noteImage(base64: string, name: string): void {
    this.#images.set(digestOf(base64), name);
  }

  /** For when a line could not be written, so that none refers to its pieces. */
  forgetPieces(): void {
    this.#numbers.clear();
  }

  pack({ body, ...heading }: LedgerEntry): LedgerLine {
    if (body.length <= LONGEST_PLAIN_BODY) return { ...heading, version: 1, body };
    const first = this.#count;
    const parts: Part[] = [];
    const pieces = body.split(BETWEEN_PIECES).flatMap((piece) => piece.split(JPEG));
    for (const piece of pieces.filter(Boolean)) this.#add(piece, parts);
    const bytes = Buffer.byteLength(body);
    return { ...heading, version: 2, bytes, sha256: digestOf(body), first, parts };
  }

  #add(piece: string, parts: Part[]): void {
    const digest = digestOf(piece);
    const image = this.#images.get(digest);
    const number = this.#numbers.get(digest);
    const last = parts.at(-1);
    if (image) parts.push({ image });
    else if (number === undefined) {
      this.#numbers.set(digest, this.#count++);
      parts.push(piece);
    } else if (Array.isArray(last) && last[0] + last[1] === number) last[1]++;
    else parts.push([number, 1]);
  }
}

/** Gives back the bodies of a ledger's lines. It has to be shown every line, in order. */
export class LedgerUnpacker {
  readonly #pieces: string[] = [];
  readonly #readImage: (name: string) => Promise<Buffer>;

  constructor(readImage: (name: string) => Promise<Buffer>) {
    this.#readImage = readImage;
  }

  learn(line: LedgerLine): void {
    if (line.version === 1) return;
    const fresh = line.parts.filter((part) => typeof part === 'string');
    for (const [offset, piece] of fresh.entries()) this.#pieces[line.first + offset] = piece;
  }

  /** Of the line that was learned last. Rejects unless it is exactly what was sent. */
  async bodyOf(line: LedgerLine): Promise<string> {
    if (line.version === 1) return line.body;
    const texts = line.parts.map(async (part) => {
      if (typeof part === 'string') return part;
      if (Array.isArray(part)) return this.#pieces.slice(part[0], part[0] + part[1]).join('');
      return (await this.#readImage(part.image)).toString('base64');
    });
    const body = (await Promise.all(texts).catch(() => [])).join('');
    if (digestOf(body) === line.sha256) return body;
    throw new ChaperoneError(
      'failed',
      'This request cannot be shown exactly: an earlier line of the ledger, or a screenshot, is damaged or missing.',
    );
  }
}
