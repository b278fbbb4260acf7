const [TAB, LINE_BREAK] = [9, 10];
/** A power of two, and twice the number of pieces. */
const SLOTS = 1 << 19;

function slotOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x01000193);
  return (hash ^ (hash >>> 19)) & (SLOTS - 1);
}

/**
 * Each line of the file is a piece, a tab and the piece's score. Its bytes are indexed where they lie,
 * because building a Map of a quarter of a million strings would delay the first look.
 */
export class Vocabulary {
  readonly #file: Buffer;
  /** Where each line starts, and where the last ends. */
  readonly #starts = new Uint32Array(SLOTS);
  /** A piece's id plus one, in its slot or the next free one. */
  readonly #slots = new Uint32Array(SLOTS);
  readonly #wanted = Buffer.alloc(256);

  constructor(file: Buffer) {
    this.#file = file;
    const [starts, slots] = [this.#starts, this.#slots];
    for (let at = 0, count = 1; at < file.length; count++) {
      if (count >= SLOTS) throw new Error('The vocabulary is too large.');
      const start = at;
      while (at < file.length && file[at] !== TAB) at++;
      // No piece is listed twice, so none has to be compared.
      let slot = slotOf(file, start, at);
      while (slots[slot]) slot = (slot + 1) % SLOTS;
      slots[slot] = count;
      while (at < file.length && file[at] !== LINE_BREAK) at++;
      starts[count] = ++at;
    }
  }

  idOf(piece: string): number | undefined {
    // Half of a surrogate pair would be written as the replacement character, which is another piece.
    if (/\p{Cs}/u.test(piece)) return undefined;
    const entry = this.#slots[this.#find(this.#wanted, 0, this.#wanted.write(piece))];
    return entry ? entry - 1 : undefined;
  }

  scoreOf(id: number): number {
    const tab = this.#file.indexOf(TAB, this.#starts[id]);
    return Number(this.#file.toString('latin1', tab + 1, this.#starts[id + 1]));
  }

  /** The slot that holds the piece, or a free one. */
  #find(bytes: Uint8Array, start: number, end: number): number {
    for (let slot = slotOf(bytes, start, end); ; slot = (slot + 1) % SLOTS) {
      const entry = this.#slots[slot];
      if (!entry) return slot;
      let [at, listed] = [start, this.#starts[entry - 1] ?? 0];
      for (; at < end && bytes[at] === this.#file[listed]; at++) listed++;
      if (at === end && this.#file[listed] === TAB) return slot;
    }
  }
}
