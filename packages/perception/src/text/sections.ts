// The name model holds each word of what it reads, so long text reaches it a section at a time.
import type { Finding, Span } from '@chaperone/core';

export interface ScannedText {
  text: string;
  findings: Finding[];
  /** How much of `text` is a label that was put before it. */
  lead?: number;
}

export interface TextSection extends ScannedText {
  /** Which draft it is of, and where in that it starts. */
  draft: number;
  start: number;
}

const CHARACTERS_AT_ONCE = 100_000;
/** How far before its limit a section may end. */
const LEEWAY = 5000;

export const shifted = <T extends Span>(span: T, by: number): T => ({
  ...span,
  start: span.start + by,
  end: span.end + by,
});

/** A section ends where a name is least likely to be cut in two. */
function endOfSection(text: string, start: number): number {
  const limit = start + CHARACTERS_AT_ONCE;
  if (limit >= text.length) return text.length;
  const tail = text.slice(limit - LEEWAY, limit);
  const breaks = ['\n\n', '\n', '. ', '。', ',', ' '].map((mark) => tail.lastIndexOf(mark));
  const found = breaks.find((at) => at >= 0);
  return found === undefined ? limit : limit - LEEWAY + found + 1;
}

/** All of the drafts, in groups of a bounded size. A finding goes with the section that it starts in. */
export function* sectionsOf(drafts: ScannedText[]): Generator<TextSection[]> {
  let group: TextSection[] = [];
  let size = 0;
  for (const [draft, { text, findings, lead = 0 }] of drafts.entries()) {
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = endOfSection(text, start);
      const own = findings.filter((finding) => finding.start >= start && finding.start < end);
      const reach = own.reduce((most, finding) => Math.max(most, finding.end), end);
      const within = own.map((finding) => shifted(finding, -start));
      group.push({
        draft,
        start,
        text: text.slice(start, reach),
        findings: within,
        lead: lead - start,
      });
      size += reach - start;
      if (size < CHARACTERS_AT_ONCE) continue;
      yield group;
      [group, size] = [[], 0];
    }
  }
  if (group.length > 0) yield group;
}
