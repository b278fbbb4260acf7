import type { Span } from './findings.ts';

/** A piece of markdown that stands between two characters of rich text. */
export interface Mark {
  at: number;
  /** From a fixed set, such as `**` or `## `, and never the page's own words. */
  markup: string;
  /** Set on the `]` that ends a link. Raw. */
  href?: string;
}

/** All that a field or editor holds. Raw. */
export interface FieldDocument {
  /** `line` is an input. `plain` has lines and no formatting. `code` is a code editor. */
  kind: 'line' | 'plain' | 'code' | 'rich';
  text: string;
  /** In the order of the text. Only rich text has any. */
  marks: Mark[];
  /** Undefined where the browser does not tell, as in an email field, or when it lies elsewhere. */
  selection: Span | undefined;
}
