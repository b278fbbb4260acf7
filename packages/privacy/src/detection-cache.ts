import {
  ChaperoneError,
  type Finding,
  type Kind,
  type Passage,
  type Perceiver,
  type PrivacySettings,
  type SourcedPassage,
} from '@chaperone/core';
import { LRUCache } from 'lru-cache';
import { withAnnouncedSecrets } from './announced-secrets.ts';
import { kindsSkippedAt } from './levels.ts';
import { SplitTables } from './split-tables.ts';

// Several long documents' worth.
const REMEMBERED_CHARACTERS = 4_000_000;

/** Detects on each distinct passage once, since most of a page is the same from look to look. */
export class DetectionCache {
  readonly #perceiver: Pick<Perceiver, 'findInText'>;
  readonly #findings = new LRUCache<string, Finding[]>({ maxSize: REMEMBERED_CHARACTERS });
  readonly #tables = new SplitTables();

  constructor(perceiver: Pick<Perceiver, 'findInText'>) {
    this.#perceiver = perceiver;
  }

  /** Its keys are raw text. */
  clear(): void {
    this.#findings.clear();
    this.#tables.clear();
  }

  /** For each passage, its findings of the kinds that are masked where it was shown. */
  async find(
    passages: SourcedPassage[],
    settings: PrivacySettings,
    signal?: AbortSignal,
  ): Promise<Finding[][]> {
    const byUrl = new Map<string | undefined, SourcedPassage[]>();
    for (const passage of passages) {
      const group = byUrl.get(passage.url) ?? [];
      byUrl.set(passage.url, group);
      group.push(passage);
    }
    const answers = new Map<SourcedPassage, Finding[]>();
    for (const [url, group] of byUrl) {
      const skip = kindsSkippedAt(settings, url);
      const detect = (some: Passage[]): Promise<Finding[][]> =>
        this.#findAllBut(skip, some, signal);
      const apart = await detect(withAnnouncedSecrets(group));
      const found = await this.#tables.complete(group, apart, url, detect);
      for (const [index, passage] of group.entries())
        answers.set(passage, found[index]?.filter(({ kind }) => !skip.includes(kind)) ?? []);
    }
    return passages.map((passage) => answers.get(passage) ?? []);
  }

  async #findAllBut(skip: Kind[], passages: Passage[], signal?: AbortSignal): Promise<Finding[][]> {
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
