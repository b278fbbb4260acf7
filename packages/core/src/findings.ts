import { z } from 'zod';

export const TEXT_KINDS = [
  'NAME',
  'EMAIL',
  'PHONE',
  'ADDRESS',
  'DOB',
  'CARD',
  'EXPIRY',
  'CVV',
  'IBAN',
  'ACCOUNT',
  'SSN',
  'ID',
  'IP',
  'USERNAME',
  'SECRET',
  'PASSWORD',
  'PIN',
  'OTP',
  'HEALTH',
  'MONEY',
  // One of the person's own "always mask" terms.
  'TERM',
] as const;

/** Tasks often need these, so they are masked only in `strict` or when they are switched on. */
export const OPTIONAL_KINDS = ['HEALTH', 'MONEY'] as const;

/** `UNREAD` is whatever was not scanned, or was found and could not be read. */
export const PIXEL_KINDS = ['FACE', 'BARCODE', 'UNREAD'] as const;

export const Kind = z.enum([...TEXT_KINDS, ...PIXEL_KINDS]);
export type Kind = z.infer<typeof Kind>;
export type TextKind = (typeof TEXT_KINDS)[number];

export const PrivacyLevel = z.enum(['strict', 'standard', 'secrets-only']);
export type PrivacyLevel = z.infer<typeof PrivacyLevel>;

/** What the page says about a piece of text. */
export interface TextContext {
  /** A field's label, a cell's column or row header, the `<dt>` before it, or a short neighbour. */
  label?: string;
  /** What a field is a part of: the label of its group or its column. */
  group?: string;
  /** Other short texts that may be its label, the likeliest first. Given only with a bare number, date, code or login. */
  nearby?: string[];
  /** It is what a button or a link says. */
  isCaption?: boolean;
  /** The lines before it, back to a heading. Given only with text that looks like a code. */
  above?: string;
  /** Set when the text is the content of a form field. */
  field?: {
    /** The `type` attribute. A field that was ever a password field stays `password`. A line under a label in a picture is `pictured`. */
    type: string;
    autocomplete?: string;
    /** Its `name`, `id` and placeholder text. */
    hints?: string;
  };
  isUrl?: boolean;
  /** The page's own, such as `pt-BR`. Given only with text that could hold a phone number. */
  language?: string;
}

/** A piece of text that is detected on as a whole. */
export interface Passage {
  text: string;
  context?: TextContext;
}

/** UTF-16 offsets; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface Evidence {
  detector: string;
  confidence: number;
  /** For a person to read. Never holds the value. */
  reason: string;
}

export interface Finding extends Span, Evidence {
  kind: TextKind;
  /** Only its label speaks for it, so the same words elsewhere are not masked on its account. */
  onlyHere?: boolean;
}
