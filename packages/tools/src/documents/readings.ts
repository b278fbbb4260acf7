/** What the model knows of each field's content, so that it does not replace what it has not read. */
export class Readings {
  readonly #byRef = new Map<string, { text: string; unread: Set<number> }>();

  knowsWhole(ref: string, text: string): void {
    this.#byRef.set(ref, { text, unread: new Set() });
  }

  readPage(ref: string, text: string, page: { number: number; of: number }): void {
    if (this.#byRef.get(ref)?.text !== text) {
      const unread = new Set(Array.from({ length: page.of }, (_, index) => index + 1));
      this.#byRef.set(ref, { text, unread });
    }
    this.#byRef.get(ref)?.unread.delete(page.number);
  }

  /** The model's own change leaves it knowing as much as before. */
  edited(ref: string, before: string, after: string): void {
    const reading = this.#byRef.get(ref);
    if (reading?.text === before) reading.text = after;
    else if (before === '') this.knowsWhole(ref, after);
  }

  hasReadWhole(ref: string, text: string): boolean {
    const reading = this.#byRef.get(ref);
    return reading?.text === text && reading.unread.size === 0;
  }
}
