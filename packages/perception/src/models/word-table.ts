import { closeSync, openSync, readSync } from 'node:fs';

export const WIDTH = 384;
const ROW_BYTES = WIDTH * Float32Array.BYTES_PER_ELEMENT;
const TENSOR = 'embeddings.word_embeddings.weight';

/**
 * The encoder's word table, in the publisher's safetensors file. It takes 384 MB, and a page uses a few
 * hundred of its rows, so they are read as they are needed.
 */
export class WordTable {
  readonly #file: number;
  readonly #start: number;

  constructor(file: string) {
    this.#file = openSync(file, 'r');
    const headerBytes = this.#read(Buffer.alloc(8), 0).readUInt32LE();
    const header = JSON.parse(this.#read(Buffer.alloc(headerBytes), 8).toString()) as {
      [TENSOR]: { data_offsets: [number, number] };
    };
    this.#start = 8 + headerBytes + header[TENSOR].data_offsets[0];
  }

  rowsOf(ids: number[]): Float32Array {
    const rows = new Float32Array(ids.length * WIDTH);
    const firstAt = new Map<number, number>();
    for (const [place, id] of ids.entries()) {
      const [at, first] = [place * WIDTH, firstAt.get(id)];
      if (first !== undefined) rows.copyWithin(at, first, first + WIDTH);
      else this.#read(rows.subarray(at, at + WIDTH), this.#start + id * ROW_BYTES);
      firstAt.set(id, at);
    }
    return rows;
  }

  close(): void {
    closeSync(this.#file);
  }

  #read<T extends NodeJS.ArrayBufferView>(into: T, position: number): T {
    if (readSync(this.#file, into, 0, into.byteLength, position) === into.byteLength) return into;
    throw new Error('The word table was cut short while it was in use.');
  }
}
