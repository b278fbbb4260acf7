import { monthNamed, type Finding, type Passage, type TextKind } from '@chaperone/core';
import { fold, lookUp } from '@chaperone/lexicon';
import { isMenuPrompt } from '@chaperone/core/menu-prompt';
import { findLabels } from './labels.ts';
import { normalise } from './normalise.ts';
import { namesAThing, readsAsPhrase } from './thing-names.ts';
import { isHarmless } from './unlisted-labels.ts';
import { isAmount } from './value-shapes.ts';

const BY_AUTOCOMPLETE: [RegExp, TextKind][] = [
  [/^one-time-code$/, 'OTP'],
  [/^(current|new)-password$/, 'PASSWORD'],
  [/^cc-csc$/, 'CVV'],
  [/^cc-number$/, 'CARD'],
  [/^cc-exp/, 'EXPIRY'],
  [/^(cc-)?((given|additional|family)-)?name$|^nickname$/, 'NAME'],
  [/^email$/, 'EMAIL'],
  [/^tel(-national|-local.*)?$/, 'PHONE'],
  [/^street-address$|^address-line|^address-level[234]$|^postal-code$/, 'ADDRESS'],
  [/^bday/, 'DOB'],
  [/^username$/, 'USERNAME'],
];
const BY_TYPE: Record<string, TextKind> = { password: 'PASSWORD', email: 'EMAIL', tel: 'PHONE' };
const HOLDS_NO_ENTRY = /^(button|submit|reset|image|checkbox|radio|range|color|file|search)$/;
const FOR_THE_VAULT: readonly TextKind[] = ['PASSWORD', 'PIN', 'OTP', 'CVV'];
const NUMERIC: readonly TextKind[] = ['PHONE', 'CARD', 'EXPIRY', 'IBAN', 'SSN', 'ID', 'IP'];
const DATES: readonly TextKind[] = ['DOB', 'EXPIRY'];
/** How a program writes that there is no value. */
const NO_VALUE = /^\W*(?:null|none|nil|undefined|n\/a)\W*$/i;
/** A made-up id spells "ac" or "pin" by chance. */
const RANDOM_ID =
  /(?<![a-z\d])(?:(?=[a-f]*\d)[\da-f]{4,}|[a-z]*(?:\d+[a-z]+){2,}\d*|[a-z]*\d+[a-z]+\d+)(?![a-z\d])/gi;
/** Frameworks make a field's id from its name, so "number id_number" asks for no ID number. */
const NAME_AS_ID = /^(\S+) id[_-]\1(?= |$)/;

/** "From", "Owner" or "Call" on a field says too little; the rules for text judge what is in it. */
const VAGUE_SHAPES = new Set([
  'person',
  'spoken-phone',
  'long-number',
  'likely-handle',
  'likely-password',
  'likely-secret',
]);

const isMonth = (value: string): boolean =>
  /^[\p{L}\p{M}]+\.?$/u.test(value) && monthNamed(value) !== undefined;

/** A label can be misread, so a value that cannot be of its kind is left to the rules for text. */
function mayBe(kind: TextKind, value: string): boolean {
  if (FOR_THE_VAULT.includes(kind) || kind === 'SECRET') return true;
  if (NO_VALUE.test(value) || /^https?:\/\/\S*$/.test(value)) return false;
  if (/\p{Nd}/u.test(value)) return true;
  if (DATES.includes(kind)) return isMonth(value);
  return kind === 'ACCOUNT' ? !value.includes(' ') : !NUMERIC.includes(kind);
}

function kindNamedBy(words: string, value: string): TextKind | 'harmless' | undefined {
  const labels = findLabels(normalise(words).text)
    .map(({ label }) => label)
    .filter(({ shape }) => !VAGUE_SHAPES.has(shape ?? ''));
  // A postal "PIN code" is India's; anywhere else the stricter reading is the safe one.
  if (/\bpin code/i.test(words) && !/^\d{3} ?\d{3}$/.test(value)) return 'PIN';
  const kinds = labels.flatMap(({ kind }) => kind ?? []);
  if (kinds.length === 0) return labels.length > 0 ? 'harmless' : undefined;
  const fitting = kinds.filter((kind) => mayBe(kind, value.trim()));
  // English puts the head of a compound last: "card PIN", "address phone".
  return fitting.find((kind) => FOR_THE_VAULT.includes(kind)) ?? fitting.at(-1);
}

/** "Day" and "Month" say nothing by themselves. Under "Date of birth" they are parts of one. */
function kindOfGroup({ text, context }: Passage): TextKind | undefined {
  const value = text.trim();
  const kind = kindNamedBy(context?.group ?? '', value);
  if (!kind || kind === 'harmless' || isAmount(value)) return undefined;
  if (DATES.includes(kind))
    return /^[\p{Nd}\s./年月日-]+$/u.test(value) || isMonth(value) ? kind : undefined;
  const isCount = value.length < 3 && isHarmless(context?.label ?? '');
  if (isCount || context?.field?.type === 'select') return undefined;
  // Whole values of these kinds are known by their shapes, and their groups hold other fields too.
  return kind === 'EMAIL' || (kind === 'ACCOUNT' && !/\d/.test(value)) ? undefined : kind;
}

/** In a picture, what stands under a label may as well be the next label, a hint or a price. */
function mayBeEntry(line: string): boolean {
  const letters = (text: string): number => text.replace(/[^\p{L}\d]/gu, '').length;
  const inLabels = findLabels(line).reduce(
    (sum, { start, end }) => sum + letters(line.slice(start, end)),
    0,
  );
  const isLabel = inLabels > (/\d/.test(line) ? 0.7 * letters(line) : 0) && !line.includes('@');
  if (isLabel || /\p{Sc}/u.test(line) || isAmount(line.trim())) return false;
  const words = (line.match(/\p{L}+/gu) ?? []).map((word) => ({ word, ...lookUp(fold(word)) }));
  if (words.filter(({ word, everyday }) => everyday && /^\p{Ll}/u.test(word)).length > 1)
    return line.includes('@');
  const isTelling = words.some((each) => !each.english || each.frequentGiven || each.town);
  return isTelling || /\d/.test(line);
}

function kindOfField(passage: Passage): TextKind | undefined {
  const { text, context } = passage;
  if (!context?.field) return undefined;
  const { type, autocomplete = '', hints = '' } = context.field;
  if (type === 'select' && isMenuPrompt(text)) return undefined;
  if (type === 'pictured' && !mayBeEntry(text)) return undefined;
  const tokens = autocomplete.toLowerCase().split(/\s+/);
  const declared = BY_AUTOCOMPLETE.find(([token]) => tokens.some((one) => token.test(one)))?.[1];
  if (!declared && HOLDS_NO_ENTRY.test(type)) return undefined;
  const named =
    kindNamedBy(context.label ?? '', text) ??
    kindNamedBy(hints.replace(RANDOM_ID, ' ').replace(NAME_AS_ID, '$1'), text) ??
    kindOfGroup(passage);
  // A menu that is called "Name" or "Email" also offers prompts and settings.
  if (!declared && type === 'select' && (named === 'NAME' || named === 'EMAIL')) return undefined;
  const kind = declared ?? (named === 'harmless' ? undefined : named) ?? BY_TYPE[type];
  if (type === 'password' && !(kind && FOR_THE_VAULT.includes(kind))) return 'PASSWORD';
  // Sign-in forms take an email address where they say "user name", and the other way round.
  const isContact = kind === 'USERNAME' || kind === 'PHONE' || kind === 'NAME';
  return isContact && /^\S+@\S+$/.test(text) ? 'EMAIL' : kind;
}

/** The whole content of a form field that asks for something personal, whatever it looks like. */
export function findByField(passage: Passage): Finding | undefined {
  const kind = passage.text.trim() ? kindOfField(passage) : undefined;
  const evidence = { detector: 'field', confidence: 0.99, reason: 'The field asks for it' };
  const doubt = kind === 'NAME' && namesAThing(passage) && { onlyHere: true };
  // The rules for text still judge it.
  if (doubt && readsAsPhrase(passage.text)) return undefined;
  return kind && { kind, start: 0, end: passage.text.length, ...evidence, ...doubt };
}
