import type { Finding, TextKind } from '@chaperone/core';
import type { LabelMatch } from './labels.ts';
import { SPACED_LETTER } from './words.ts';

/** A kind of value that is known by its shape alone. */
export interface Rule {
  kind: TextKind;
  /** Completes "It has the shape of …". */
  name: string;
  /**
   * Matched as a whole token. Every repeat is bounded, which keeps detection linear. A group named
   * `value` narrows the finding.
   */
  pattern: RegExp;
  valid?: (value: string) => boolean;
  /** Order and version numbers can look like this, so such a label before it clears it. */
  weak?: boolean;
  /** The pattern may run on into the next number: drop groups from its end until it is valid. */
  shrinks?: boolean;
}

const JUST_AFTER_LABEL =
  /^(?:[ _.-]?(?:(?:number|no|nr|id|code)\b|[编編番]?[号號]|번호|numarası))?(?: is)?[\s:#=."'*|-]{0,6}$/i;

/** Tells whether what starts at a place follows a harmless label, such as "Order no." */
export function clearedBy(text: string, labels: LabelMatch[]): (start: number) => boolean {
  const harmless = new Set(labels.flatMap(({ label, end }) => (label.kind ? [] : end)));
  return (start) => {
    for (let end = start; end >= start - 16; end--) {
      if (harmless.has(end)) return JUST_AFTER_LABEL.test(text.slice(end, start));
    }
    return false;
  };
}

function validPart({ valid, shrinks }: Rule, match: string): string | undefined {
  for (let value = match; value.length > 0; value = value.replace(/[\s-]*[^\s-]*$/, '')) {
    if (valid?.(value) ?? true) return value;
    if (!shrinks) break;
  }
  return undefined;
}

/** Compiles a table of rules into a detector. */
export function patternDetector(rules: Rule[]): (text: string, labels: LabelMatch[]) => Finding[] {
  const compiled = rules.map((rule) => {
    // Scripts without spaces put letters right against a number.
    const edge = rule.pattern.unicode ? String.raw`${SPACED_LETTER}|\d` : '[A-Za-z0-9]';
    const source = `(?<!${edge})(?:${rule.pattern.source})(?!${edge})`;
    return { rule, search: new RegExp(source, `${rule.pattern.flags}gd`) };
  });

  return (text, labels) => {
    const isCleared = clearedBy(text, labels);
    const findings: Finding[] = [];
    for (const { rule, search } of compiled) {
      search.lastIndex = 0;
      for (let match = search.exec(text); match; match = search.exec(text)) {
        const start = match.indices?.groups?.value?.[0] ?? match.index;
        const value = validPart(rule, match.groups?.value ?? match[0]);
        // A real value may begin inside what was turned down.
        if (rule.shrinks) search.lastIndex = start + (value?.length ?? 1);
        if (!value || (rule.weak && isCleared(start))) continue;
        findings.push({
          kind: rule.kind,
          start,
          end: start + value.length,
          detector: 'pattern',
          confidence: rule.weak ? 0.7 : 0.95,
          reason: `It has the shape of ${rule.name}`,
        });
      }
    }
    return findings;
  };
}
