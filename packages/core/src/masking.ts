import type { Safe, SafeParts } from './brands.ts';
import {
  TEXT_KINDS,
  type Evidence,
  type Finding,
  type Kind,
  type Passage,
  type PrivacyLevel,
  type TextKind,
} from './findings.ts';
import type { Point, Rect, Size } from './geometry.ts';
import type { SavedPlaceholder } from './saved-placeholder.ts';

/** `[EMAIL_1]` or `[NAME_1.first]`. */
export const PLACEHOLDER = new RegExp(`\\[(?:${TEXT_KINDS.join('|')})_\\d+(?:\\.\\w+)?\\]`, 'g');

/** Where text came from. */
export interface Source {
  /** The page or frame that showed it. Values found are remembered as seen on its host. */
  url?: string;
  /** The model wrote it or could have, so showing it gives no host a claim on the values in it. */
  echoed?: boolean;
  /** The page that an echoed text stood in. A value that is met there for the first time came from no other host. */
  heldBy?: string | undefined;
  /** It runs several of a page's texts together, so a guess in it may span two, and is not looked for elsewhere. */
  joined?: boolean;
}

export interface SourcedPassage extends Passage, Source {}

export interface MaskedSpan extends Finding {
  /** With its brackets: `[NAME_1.first]`. */
  placeholder: string;
}

export interface MaskedPassage {
  spans: MaskedSpan[];
  /**
   * A stretch of the passage as a model may read it: spans that touch it replaced whole, false
   * placeholders escaped, invisible and direction-changing characters removed.
   */
  excerpt(start?: number, end?: number): Safe;
}

export interface KnownValue {
  placeholder: string;
  kind: TextKind;
  value: string;
  /** Whether it was seen on this URL's host, or the person let it go there. */
  belongsAt(url: string): boolean;
}

/** One of the person's own values, from the vault. */
export interface OwnValue {
  value: string;
  kind: TextKind;
  /** The person listed it under "About you", so it is masked even if it is short or an everyday word. */
  listed: boolean;
}

export interface OwnValues {
  values: OwnValue[];
  /** Set when the vault could not be opened. Nothing may be masked for a reader without its values. */
  gap?: string;
}

export interface Resolved {
  text: string;
  values: KnownValue[];
}

/** One conversation's placeholders. */
export interface Masker {
  /** All passages are detected on first, so a value learned in one is masked in the others. */
  maskPassages(passages: SourcedPassage[], signal?: AbortSignal): Promise<MaskedPassage[]>;
  /** Detects now, so that masking the same passages later is quick. It learns no value. */
  detectAhead(passages: SourcedPassage[], signal?: AbortSignal): Promise<void>;
  mask(text: string, source?: Source, signal?: AbortSignal): Promise<Safe>;
  /** The person's own words. Their values belong to `startUrl` and to the sites that they name. */
  maskTask(text: string, startUrl: string | undefined, signal?: AbortSignal): Promise<Safe>;
  /**
   * Masks known values afresh in something made of `Safe` parts. It detects nothing, so it takes no plain
   * string: use `mask` for text from outside, and the `safe` tag for the product's own words.
   */
  remask<T>(value: T & SafeParts<T>): Safe<T>;
  /** For the keystroke. Throws on a placeholder that is unknown or that only the vault may fill. */
  resolve(text: string): Resolved;
  /** A model typed this in clear. Where a page shows it again it stays so, but for known values in it. */
  noteWritten(text: string): void;
  /** For the person's eyes. Leaves placeholders in link addresses, and unknown ones, as they are. */
  restore(text: string): string;
  /** Makes a value known before any page shows it. Returns its placeholder. */
  register(value: string, kind: TextKind, url?: string): string;
  /** The distinctive known values in a text, in any encoding that masking recognises. */
  knownIn(text: string): KnownValue[];
  /** Whether a placeholder stands for a value, and is not merely written like one. */
  knows(placeholder: string): boolean;
  /** The placeholders of a value's parts. Undefined for a placeholder that is not known. */
  partsOf(placeholder: string): Safe[] | undefined;
  /** The names that have all the words of `text`, which may itself be a name's placeholder. */
  namesMatching(text: string): Safe[];
  /** The person says that this value is not personal. Returns it as it reads from now on. */
  unmask(placeholder: string): Safe;
  /** Text beside this value is about to be edited. It stays masked, whatever then stands round it. */
  pin(placeholder: string): void;
  /** The person let this value go to the URL's host. */
  permit(placeholder: string, url: string): void;
  /** The table, for `createMasker` to start from. Raw, but with no password or code in it. */
  save(): SavedPlaceholder[];
  /** Their placeholders stay taken, and stand for nothing. */
  forgetPasswords(): void;
  /** Whether the text is a password or code, or has a distinctive one in it. */
  holdsPassword(text: string): boolean;
  /**
   * One placeholder covers all spellings of a value. From now on they are noted, and the result gives a
   * row's cells the placeholders that restore to what the page had in that row.
   */
  watchSpellings(): (cells: Safe[]) => Safe[];
  levelAt(url: string | undefined): PrivacyLevel;
  masksKind(kind: Kind, url: string | undefined): boolean;
}

export interface Region extends Evidence {
  id: string;
  kind: Kind;
  /** What the box is labelled with: a placeholder, or the kind. */
  label: string;
  /** In CSS pixels of the viewport, which are also the masked screenshot's pixels. */
  bounds: Rect;
}

/** What a look hides. Never holds a value. */
export interface Manifest {
  version: 1;
  viewport: Size;
  scroll: Point;
  level: PrivacyLevel;
  regions: Region[];
}

export interface Screenshot extends Size {
  mediaType: 'image/jpeg';
  base64: string;
}

export interface Look {
  url: Safe;
  title: Safe;
  pageMap: Safe;
  /** Text regions always; picture regions only with a screenshot. */
  manifest: Safe<Manifest>;
  screenshot?: Safe<Screenshot>;
  /** Goes with the screenshot: the short manifest, or why there is no image. */
  caption?: Safe;
}

/** A page that could not be read has a look with no size, which only says why. */
export const wasRead = ({ manifest }: Look): boolean => manifest.viewport.width > 0;
