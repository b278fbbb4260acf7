import type { Finding, OwnValue } from '@chaperone/core';
import { partsOf } from './known/parts.ts';
import { reachOf } from './known/reach.ts';
import { lettersOf } from './known/skeleton.ts';
import { type Indexed, ValueIndex } from './known/value-index.ts';

interface OwnFinding {
  finding: Finding;
  /** The value that this is, or is a part of. */
  whole: OwnValue;
}

/** The pieces that give a value away by themselves: each of a person's names, a street, a local number. */
function piecesOf({ value, kind }: OwnValue): string[] {
  if (kind === 'NAME') return value.split(/[\s,]+/).filter((word) => !/^\p{Ll}{1,3}$/u.test(word));
  if (kind === 'ADDRESS') return value.split(/\s*[,\n]\s*/).filter((line) => /\d/.test(line));
  const { national } = partsOf(value, kind);
  return national ? [national, `0${national}`] : [];
}

/**
 * Finds the person's own values without any detector. They get placeholders only once they are seen, so
 * a model cannot have one typed that it was never shown.
 */
export class OwnValueFinder {
  readonly #index = new ValueIndex<Indexed & { whole: OwnValue }>();
  readonly #added = new Set<string>();

  /** A value stays for as long as the finder does, also when the vault is locked later. */
  add(values: OwnValue[]): void {
    for (const whole of values) {
      const { kind, listed } = whole;
      const key = JSON.stringify(whole);
      if (this.#added.has(key)) continue;
      this.#added.add(key);
      for (const value of new Set([whole.value, ...piecesOf(whole)])) {
        if (lettersOf(value).length < 2) continue;
        const usual = reachOf(value, kind);
        const isEveryday = usual === 'context';
        // An everyday word is a name only with its capital. Any other is one in lower case too.
        const reach = isEveryday && listed ? 'pages' : usual;
        this.#index.add({ value, kind, reach, typed: !isEveryday, whole });
      }
    }
  }

  findIn(text: string): OwnFinding[] {
    const evidence = {
      detector: 'about you',
      confidence: 1,
      reason: 'It is one of your own values',
    };
    return this.#index
      .find(text, () => true)
      .map(({ start, end, known: { kind, whole } }) => ({
        finding: { kind, start, end, ...evidence },
        whole,
      }));
  }
}
