// A masked value is one atom: keys work round it, and none cuts into it or selects a part of it.
import { readDocument, selectInDocument, settledDocument, type Chord } from '@chaperone/browser';
import { ChaperoneError, type ElementFacts, type Span } from '@chaperone/core';
import type { Call } from '../call.ts';
import { checkAtomsSurvive, cutsInto } from './atoms.ts';
import { holdsText, noteChange, openField, type OpenField } from './open-field.ts';
import { confirmReplacing } from './unread.ts';

const MOVES = /^(Arrow(Left|Right|Up|Down)|Home|End|PageUp|PageDown)$/;
const BACKWARDS = /Left|Up|Home/;
// Save, select all, submit and formatting. Others may search for, move or undo a part of a value.
const SAFE_SHORTCUTS = /^(Control|Meta)\+(S|Shift\+S|A|B|I|U|Enter)$/;
/** Fields whose arrows change the value itself. */
const STEPS = /number|date|time|month|week/;

/** Moving the cursor. With Alt, or Control and Shift, editors move or copy whole lines instead. */
function onlyMoves({ key, modifiers }: Chord): boolean {
  if (!MOVES.test(key.key) || modifiers.includes('Alt')) return false;
  return modifiers.length < 2 || !/Arrow(Up|Down)/.test(key.key);
}

/** What a key does to the text, where that is certain. */
function changeBy(
  { key, modifiers }: Chord,
  { start, end }: Span,
): (Span & { text: string }) | undefined {
  if (modifiers.some((each) => each !== 'Shift')) return undefined;
  const reach = start === end ? 1 : 0;
  if (key.key === 'Backspace') return { start: Math.max(0, start - reach), end, text: '' };
  if (key.key === 'Delete') return { start, end: end + reach, text: '' };
  const text = key.key === 'Tab' ? '\t' : key.text?.replace('\r', '\n');
  return text === undefined ? undefined : { start, end, text };
}

export class KeyGuard {
  readonly #call: Call;
  readonly #chord: Chord;
  #open: OpenField | undefined;

  constructor(call: Call, chord: Chord) {
    this.#call = call;
    this.#chord = chord;
  }

  /** Select all and then any letter replaces a document as surely as `type` does. */
  async confirmIfErasing(focused: ElementFacts | undefined): Promise<void> {
    if (!focused || !holdsText(focused.field) || this.#chord.key.key === 'Tab') return;
    if (!changeBy(this.#chord, { start: 0, end: 0 })) return;
    const field = await this.#call.element(focused.ref);
    const { selection } = await readDocument(field);
    if (selection) await confirmReplacing(this.#call, field, selection);
  }

  /**
   * Rejects a key that would harm a masked value. Resolves with true where the field holds one and
   * its cursor cannot be known, so that policy allows only the keys that change nothing.
   */
  async check(focused: ElementFacts | undefined): Promise<boolean> {
    this.#open = undefined;
    if (!focused || !holdsText(focused.field)) return false;
    const open = await openField(this.#call, await this.#call.element(focused.ref));
    this.#open = open;
    const { kind, selection } = open.document;
    const { atoms } = open.view;
    const { name, key } = this.#chord;
    if (atoms.length === 0 || key.key === 'Escape') return false;
    if (STEPS.test(focused.field.type)) return true;
    if (onlyMoves(this.#chord) && (selection || !name.includes('Shift'))) return false;
    if (/^(Control|Meta)\+(S|A)$/.test(name)) return false;
    if (!selection || (kind === 'line' && /Enter|Tab/.test(key.key))) return true;
    const isInside = atoms.some((atom) => cutsInto(selection, atom));
    if (key.key === 'Tab' && focused.field.type === 'textarea' && !isInside) return false;
    const change = changeBy(this.#chord, selection);
    // In a code editor a letter opens suggestions, which are made of the words of masked values too.
    const suggests = kind === 'code' && /[\p{L}\p{N}_.]/u.test(change?.text ?? '');
    if (change && !suggests) await checkAtomsSurvive(this.#call, open, [change]);
    else if (!SAFE_SHORTCUTS.test(name) || (isInside && selection.start < selection.end)) {
      throw new ChaperoneError(
        'refused',
        `This field holds a masked value, which ${name} could cut into or show a part of. Use edit, or type with no ref.`,
      );
    }
    return false;
  }

  /** Presses the key, and then moves a cursor that has ended up inside a value to that value's edge. */
  async around(press: () => Promise<void>): Promise<void> {
    await press();
    const open = this.#open;
    const after = open && (await settledDocument(open.field));
    if (!open || !after) return;
    if (after.text !== open.document.text) {
      // What a page makes of a held value stays hidden whole, so only a foreseen change is noted.
      const isForeseen =
        open.document.selection &&
        changeBy(this.#chord, open.document.selection) &&
        after.kind !== 'line';
      if (isForeseen || !this.#call.viewer.held.has(open.field.ref))
        await noteChange(this.#call, open, after);
      return;
    }
    const { selection } = after;
    if (!selection || !onlyMoves(this.#chord)) return;
    const around = (at: number): Span | undefined =>
      open.view.atoms.find(({ start, end }) => at > start && at < end);
    const [first, last] = [around(selection.start), around(selection.end)];
    if (!first && !last) return;
    const edge = BACKWARDS.test(this.#chord.key.key) ? 'start' : 'end';
    const span = { start: first?.[edge] ?? selection.start, end: last?.[edge] ?? selection.end };
    await selectInDocument(open.field, after, span);
  }
}
