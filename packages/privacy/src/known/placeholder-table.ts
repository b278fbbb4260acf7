import type { TextKind } from '@chaperone/core';
import { partsOf, TELLING_PARTS } from './parts.ts';
import { reachOf } from './reach.ts';
import { lettersOf } from './skeleton.ts';
import { ValueIndex, type Indexed, type Sighting } from './value-index.ts';

/** A value, or a part of one, with its placeholder. */
export interface Entry extends Indexed {
  placeholder: string;
  /** Where it was seen, or the person let it go. */
  hosts: Set<string>;
  /** Set on a part. A host's claim on the whole covers its parts; one on a part, only that. */
  whole?: Entry;
  parts: Entry[];
  /** Set on a word that the model glued together. It belongs wherever all of these do. */
  madeOf?: Entry[];
  /** A password or the like, which the model may never have typed. */
  vaultOnly: boolean;
  /** Came from the vault, and so is not put back even into an answer. */
  withheld: boolean;
  /** Text beside it was edited, so it is masked in a field even with no label near it. */
  pinned?: boolean;
}

export function isVaultOnly(kind: TextKind): boolean {
  return kind === 'PASSWORD' || kind === 'CVV' || kind === 'PIN' || kind === 'OTP';
}

/** What two spellings share when typing either would do. */
function identityOf(value: string, kind: TextKind): string {
  if (kind === 'PASSWORD' || kind === 'SECRET') return value;
  if (kind === 'EMAIL' || kind === 'IP' || kind === 'USERNAME') return value.toLowerCase();
  if (kind === 'NAME' || kind === 'ADDRESS' || kind === 'TERM') {
    return value
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s,]+/g, ' ');
  }
  if (kind === 'DOB' || kind === 'EXPIRY') return value.toLowerCase().replace(/[\s,./-]+/g, ' ');
  return lettersOf(value) || value;
}

/** One conversation's values and their placeholders. */
export class PlaceholderTable {
  readonly #byPlaceholder = new Map<string, Entry>();
  readonly #byIdentity = new Map<string, Entry>();
  /** Detectors can disagree on a value's kind from one page to the next. Its placeholder stays. */
  readonly #byExactValue = new Map<string, Entry>();
  readonly #lastNumber = new Map<TextKind, number>();
  readonly #reserved = new Set<string>();
  readonly #index = new ValueIndex<Entry>();

  get size(): number {
    return this.#byPlaceholder.size;
  }

  get(placeholder: string): Entry | undefined {
    return this.#byPlaceholder.get(placeholder);
  }

  /** Keeps a placeholder that stood in the input from being given to some other value. */
  reserve(placeholder: string): void {
    this.#reserved.add(placeholder.replace(/\.\w+/, ''));
  }

  learn(value: string, kind: TextKind): Entry {
    const known =
      this.#byIdentity.get(`${kind} ${identityOf(value, kind)}`) ?? this.#byExactValue.get(value);
    if (known && !(known.whole && isVaultOnly(kind))) return known;
    const whole = this.#add({ placeholder: this.#nextPlaceholder(kind), value, kind }, true);
    for (const [name, part] of Object.entries(partsOf(value, kind))) {
      if (!part) continue;
      const placeholder = whole.placeholder.replace(']', `.${name}]`);
      whole.parts.push(
        this.#add({ placeholder, value: part, kind, whole }, TELLING_PARTS.has(name)),
      );
    }
    return whole;
  }

  learnGlued(word: string, pieces: Entry[]): void {
    const known = this.size;
    const entry = this.learn(word, 'TERM');
    // A value that was known before keeps its own hosts, however the model spells it out.
    if (this.size > known) entry.madeOf = pieces;
  }

  markTyped(entry: Entry): void {
    entry.typed = true;
    if (entry.reach !== 'context') return;
    entry.reach = 'echoes';
    this.#index.add(entry);
  }

  pin(entry: Entry): void {
    entry.pinned = true;
    this.markTyped(entry);
  }

  find(text: string, wanted: (entry: Entry) => boolean): Sighting<Entry>[] {
    return this.#index.find(text, wanted);
  }

  #nextPlaceholder(kind: TextKind): string {
    let number = (this.#lastNumber.get(kind) ?? 0) + 1;
    while (this.#reserved.has(`[${kind}_${number}]`)) number++;
    this.#lastNumber.set(kind, number);
    return `[${kind}_${number}]`;
  }

  #add(given: Pick<Entry, 'placeholder' | 'value' | 'kind' | 'whole'>, telling: boolean): Entry {
    const { placeholder, value, kind } = given;
    const entry: Entry = {
      ...given,
      reach: telling ? reachOf(value, kind) : 'context',
      hosts: new Set(),
      parts: [],
      vaultOnly: isVaultOnly(kind),
      withheld: false,
      typed: false,
    };
    this.#byPlaceholder.set(placeholder, entry);
    const identity = `${kind} ${identityOf(value, kind)}`;
    if (!telling || this.#byIdentity.has(identity)) return entry;
    this.#byIdentity.set(identity, entry);
    if (entry.reach !== 'context') this.#byExactValue.set(value, entry);
    this.#index.add(entry);
    return entry;
  }
}
