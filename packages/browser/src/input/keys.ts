import { ChaperoneError } from '@chaperone/core';

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
}

export const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 } as const;
export type Modifier = keyof typeof MODIFIER_BITS;

export interface Chord {
  /** One spelling for each chord, as in `Control+Shift+A`. */
  name: string;
  modifiers: Modifier[];
  key: Key;
}

const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Escape: 27,
  Space: 32,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

const ALIASES: Record<string, string> = {
  ctrl: 'Control',
  cmd: 'Meta',
  command: 'Meta',
  option: 'Alt',
  esc: 'Escape',
  return: 'Enter',
  del: 'Delete',
  up: 'ArrowUp',
  down: 'ArrowDown',
  left: 'ArrowLeft',
  right: 'ArrowRight',
  ' ': 'Space',
};

// The keys of a US keyboard that carry signs: plain, then shifted.
const SIGN_KEYS: [signs: string, code: string, keyCode: number][] = [
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
];
const SHIFTED_DIGITS = ')!@#$%^&*(';

export function namedKey(name: string): Key {
  const keyCode = KEY_CODES[name] ?? 0;
  if (name === 'Space') return { key: ' ', code: name, keyCode, text: ' ' };
  const code = name in MODIFIER_BITS ? `${name}Left` : name;
  return { key: name, code, keyCode, ...(name === 'Enter' && { text: '\r' }) };
}

/** The key that types a character, if a US keyboard has one. */
export function keyFor(character: string): Key | undefined {
  const typed = { key: character, text: character };
  if (character === ' ') return namedKey('Space');
  if (/^[a-z]$/i.test(character)) {
    const letter = character.toUpperCase();
    return { ...typed, code: `Key${letter}`, keyCode: letter.charCodeAt(0) };
  }
  const digit = /^\d$/.test(character) ? Number(character) : SHIFTED_DIGITS.indexOf(character);
  if (digit >= 0) return { ...typed, code: `Digit${digit}`, keyCode: 48 + digit };
  const sign = SIGN_KEYS.find(([signs]) => signs.includes(character));
  return sign && { ...typed, code: sign[1], keyCode: sign[2] };
}

/** The key of some other keyboard. A control character has none. */
export function otherKeyFor(character: string): Key | undefined {
  if (/\p{Cc}/u.test(character)) return undefined;
  return { key: character, code: '', keyCode: 0, text: character };
}

function canonical(part: string): string {
  const lower = part.toLowerCase();
  const known = Object.keys(KEY_CODES).find((name) => name.toLowerCase() === lower);
  return (Object.hasOwn(ALIASES, lower) ? ALIASES[lower] : known) ?? part;
}

function isModifier(name: string): name is Modifier {
  return Object.hasOwn(MODIFIER_BITS, name);
}

export function parseChord(text: string): Chord {
  const parts = text.split(/\+(?!$)/).map((part) => canonical(part.trim() || part));
  const last = parts.pop() ?? '';
  const modifiers = (['Control', 'Alt', 'Meta', 'Shift'] as const).filter((each) =>
    parts.includes(each),
  );
  const cased = modifiers.includes('Shift') ? last.toUpperCase() : last.toLowerCase();
  const character = last.length === 1 ? keyFor(modifiers.length > 0 ? cased : last) : undefined;
  const key = Object.hasOwn(KEY_CODES, last) ? namedKey(last) : character;
  if (!key || !parts.every(isModifier)) {
    const hint = 'Name one like Enter, Tab, ArrowDown or Control+A. To enter text, use type.';
    throw new ChaperoneError('bad-input', `“${text}” is not a key. ${hint}`);
  }
  const shown = character && modifiers.length > 0 ? last.toUpperCase() : last;
  return { name: [...modifiers, shown].join('+'), modifiers, key };
}
