import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  ChaperoneError,
  OPTIONAL_KINDS,
  type Finding,
  type Kind,
  type Passage,
  type TextKind,
} from '@chaperone/core';
import { LRUCache } from 'lru-cache';
import { findAnnouncedSecrets } from './announced-secrets.ts';
import { withColumns, withinCells } from './columns.ts';
import { findByField } from './fields.ts';
import { labelOf } from './given-label.ts';
import { normalise } from './normalise.ts';
import { settleOverlaps } from './overlaps.ts';
import type { Rewritten } from './rewriting.ts';
import { findByRules } from './rule-findings.ts';
import { isRuledOut } from './ruled-out.ts';
import { findUrlSecrets } from './secrets.ts';
import { shifted, type ScannedText } from './sections.ts';
import { findSpokenNumbers } from './spoken-numbers.ts';

/** Per text, its names and addresses, given what the rules found there. Replaces those findings. */
export type Refine = (
  texts: ScannedText[],
  optional: readonly TextKind[],
  signal?: AbortSignal,
) => Promise<Finding[][]>;

const MOST_CHARACTERS = 16_000_000;
/** Long text is read in pieces, so that memory stays flat and a stop is heard. */
const PIECE = 100_000;
/** More than the longest value that a rule can match. */
const OVERLAP = 17_000;
const CACHED_CHARACTERS = 2_000_000;

interface PassageDraft extends ScannedText {
  passage: Passage;
  normalised: Rewritten;
  lead: number;
  /** Where the separators of a CSV stand. */
  borders: Set<number>;
}

async function read(
  passage: Passage,
  optional: readonly TextKind[],
  signal?: AbortSignal,
): Promise<PassageDraft> {
  const normalised = normalise(passage.text, passage.context?.isUrl);
  // A label that the page gives is read as if it were written before the text.
  const label = labelOf(passage, normalised.text);
  const text = label ? `${label}: ${normalised.text}` : normalised.text;
  const pieces: Finding[][] = [];
  for (let start = 0; start === 0 || start + OVERLAP < text.length; start += PIECE) {
    if (start > 0) await nextTurn(undefined, { signal });
    const found = findByRules(text.slice(start, start + PIECE + OVERLAP), {
      language: passage.context?.language,
      optional,
    });
    pieces.push(found.map((finding) => shifted(finding, start)));
  }
  return {
    passage,
    normalised,
    text,
    lead: text.length - normalised.text.length,
    ...(await withColumns(text, pieces.flat(), optional, signal)),
  };
}

function inPassage(reading: PassageDraft, findings: Finding[]): Finding[] {
  const { passage, normalised, text, lead, borders } = reading;
  const mapped = findings
    .flatMap((finding) => withinCells(text, finding, borders))
    // The model may take the label for the start of a name or an address.
    .flatMap((finding) => {
      if (finding.start >= lead) return finding;
      return finding.end > lead && finding.detector === 'name model'
        ? { ...finding, start: lead }
        : [];
    })
    .filter((finding) => !isRuledOut(finding, reading, passage.context))
    .map((finding) => ({ ...finding, ...normalised.original(shifted(finding, -lead)) }));
  const announced = findAnnouncedSecrets(normalised.text, passage.context?.above).map(
    (finding) => ({ ...finding, ...normalised.original(finding) }),
  );
  return [
    ...mapped,
    ...announced,
    ...findUrlSecrets(passage.text),
    ...findSpokenNumbers(passage.text),
  ];
}

export class TextFinder {
  readonly #cache = new LRUCache<string, Finding[]>({ maxSize: CACHED_CHARACTERS });

  async find(
    passages: Passage[],
    skip: readonly Kind[],
    refine: Refine | undefined,
    signal?: AbortSignal,
  ): Promise<Finding[][]> {
    refuseTooMuch(passages);
    const optional = OPTIONAL_KINDS.filter((kind) => !skip.includes(kind));
    const keyOf = ({ text, context }: Passage): string =>
      JSON.stringify([
        refine !== undefined,
        optional,
        context?.language,
        context?.label,
        context?.nearby,
        context?.isCaption,
        context?.above,
        context?.isUrl,
        text,
      ]);
    const found = new Map<string, Finding[]>();
    const fresh = new Map<string, PassageDraft>();
    const plans = [];
    for (const passage of passages) {
      const field = findByField(passage);
      const key = keyOf(passage);
      const whole = field && !skip.includes(field.kind) ? field : undefined;
      plans.push({ key, whole });
      if (whole || found.has(key) || fresh.has(key)) continue;
      const cached = this.#cache.get(key);
      if (cached) found.set(key, cached);
      else fresh.set(key, await read(passage, optional, signal));
    }

    const refined = await refine?.([...fresh.values()], optional, signal);
    for (const [at, [key, reading]] of [...fresh].entries()) {
      const findings = inPassage(reading, refined?.[at] ?? reading.findings);
      found.set(key, findings);
      this.#cache.set(key, findings, { size: key.length + 100 });
    }
    return plans.map(({ key, whole }) =>
      whole
        ? [whole]
        : settleOverlaps((found.get(key) ?? []).filter(({ kind }) => !skip.includes(kind))),
    );
  }
}

function refuseTooMuch(passages: Passage[]): void {
  const characters = passages.reduce((sum, { text }) => sum + text.length, 0);
  if (characters <= MOST_CHARACTERS) return;
  const [given, most] = [characters, MOST_CHARACTERS].map((count) => count.toLocaleString('en'));
  throw new ChaperoneError(
    'bad-input',
    `That is ${given} characters, and at most ${most} can be masked at once. Split it into parts.`,
  );
}
