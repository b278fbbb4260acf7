/** A cache that forgets what was used least recently once its entries outweigh its capacity. */
export class Recent<T> {
  readonly #entries = new Map<string, { value: T; weight: number }>();
  #room: number;

  constructor(capacity: number) {
    this.#room = capacity;
  }

  get(key: string): T | undefined {
    const entry = this.#entries.get(key);
    if (entry) this.set(key, entry.value, entry.weight);
    return entry?.value;
  }

  set(key: string, value: T, weight = 1): void {
    this.delete(key);
    this.#entries.set(key, { value, weight });
    this.#room -= weight;
    if (this.#room >= 0) return;
    for (const oldest of this.#entries.keys()) {
      this.delete(oldest);
      if (this.#room >= 0) break;
    }
  }

  delete(key: string): void {
    this.#room += this.#entries.get(key)?.weight ?? 0;
    this.#entries.delete(key);
  }
}
