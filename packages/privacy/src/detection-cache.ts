import {
  ChaperoneError,
  type Finding,
  type Kind,
  type Passage,
  type Perceiver,
} from '@chaperone/core';
import { LRUCache } from 'lru-cache';

// Several long documents' worth.
const REMEMBERED_CHARACTERS = 4_000_000;

/** Detects on each distinct passage once, since most of a page is the same from look to look. */
export class DetectionCache {
  readonly #perceiver: Pick<Perceiver, 'findInText'>;
  readonly #findings = new LRUCache<string, Finding[]>({ maxSize: REMEMBERED_CHARACTERS });

  constructor(perceiver: Pick<Perceiver, 'findInText'>) {
    this.#perceiver = perceiver;
  }

  /** Its keys are raw text. */
  clear(): void {
    this.#findings.clear();
  }

  async find(passages: Passage[], skip: Kind[], signal?: AbortSignal): Promise<Finding[][]> {
    const answers = new Map<string, Finding[]>();
    const missing = new Map<string, Passage>();
    const keys = passages.map(({ text, context }) => {
      const key = `${skip.join()}\n${JSON.stringify(context)}\n${text}`;
      const known = text.trim() === '' ? [] : this.#findings.get(key);
      if (known) answers.set(key, known);
      else missing.set(key, context ? { text, context } : { text });
      return key;
    });
    if (missing.size > 0) {
      const found = await this.#perceiver.findInText([...missing.values()], skip, signal);
      for (const [index, key] of [...missing.keys()].entries()) {
        const findings = found[index];
        if (!findings) {
          throw new ChaperoneError('failed', 'Some text was not scanned, so none is shown. Retry.');
        }
        answers.set(key, findings);
        this.#findings.set(key, findings, { size: key.length });
      }
    }
    return keys.map((key) => answers.get(key) ?? []);
  }
}
