import type { Span } from '@chaperone/core';
import { fold, lookUp } from '@chaperone/lexicon';
import { SPACED_LETTER, UNSPACED } from './words.ts';

/** Shapes that a pattern describes. Names and addresses have readers of their own. */
type PatternShape = keyof typeof SHAPES;
export type Shape = PatternShape | 'name' | 'likely-name' | 'person' | 'address';

export interface ValueShape {
  pattern: RegExp;
  /** How many words may stand between the label and the value: "card *that I lost is* 4111…". */
  reach: number;
  /** `stated` is true after "Label:", "Label is" or in quotes, false in running text. */
  accepts?: (value: string, stated: boolean) => boolean;
}

const MONTH = String.raw`(?:jan|jän|ene|gen|f[eé][bv]|m[aä][ra]|a[pbv]r|ma[yig]|mei|ju[nil]|giu|lug|a[ou][gû]|ago|se[pt]|o[cktu]t|nov|d[eéi][czs]|[\u0900-\u097f]|[\p{sc=Cyrillic}\p{sc=Arabic}]{3})[\p{L}\p{M}]{0,8}\.?`;
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th|er|\.)?`;
const DATE = [
  String.raw`(?:(?:昭和|平成|令和|民國|民国) ?\d{1,3}|\d{4}) ?[年년] ?\d{1,2} ?[月월](?: ?\d{1,2} ?[日일号])?`,
  String.raw`\d{4}\. \d{1,2}\. \d{1,2}`,
  String.raw`\d{1,2}\.? \p{L}{3,12} (?:19|20)\d\d`,
  String.raw`\d{4}[-/.]\d{1,2}[-/.]\d{1,2}(?:[T ]\d\d:\d\d(?::\d\d)?Z?)?`,
  String.raw`\d{1,2} ?[-/. ] ?\d{1,2} ?[-/. ] ?(?:\d{4}|\d\d)`,
  String.raw`${DAY}[ /-]?(?:of |de )?${MONTH}(?:,?[ /-]?(?:de )?\d{4}|[/-]\d\d| \d\d(?![:.]\d| \p{Ll}))?`,
  String.raw`${MONTH} ${DAY}(?:,? \d{4})?`,
  String.raw`(?:19|20)\d{6}`,
].join('|');

/** Whole values only: never the tail of a longer token, nor part of a price or a percentage. */
export const whole = (source: string, flags = ''): RegExp =>
  new RegExp(
    String.raw`(?<!${SPACED_LETTER}|[\d$€£₹¥])(?:${source})(?!${SPACED_LETTER}|[\d%]|[.,]\d{1,3}(?!\d))`,
    `u${flags}`,
  );

export const digitCount = (text: string): number => text.replace(/\D/g, '').length;

export const startsLikeDate = (text: string): boolean =>
  /^(?:(?:19|20)\d\d([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:19|20)\d\d)(?!\d)/.test(text) ||
  /^(?:19|20)\d\d ?- ?(?:19|20)\d\d$/.test(text);

export const isAmount = (text: string): boolean =>
  /^\d+[.,]\d\d$|^\d{1,3}\.\d\d?-\d{1,3}\.\d\d?$|^\d{1,3}(?:[ .]000)+$/.test(text);

/** `process.env.KEY`, `getToken()`, `${token}`, `<your key>`, `••••`: about a secret, but not one. */
const isStandIn = (text: string): boolean =>
  /^[a-z_$][\w$]*(?:(?:\.[a-z_]+)+[;,]?$|[\w.]*\((?:\)|['"]|[a-z_.]*[,)]))|^\$\{|^\{\{|^<|^[*•●x._-]+$|^https?:/i.test(
    text,
  ) ||
  /^\$[A-Z_]+$|^(?:YOUR|MY)_[A-Z_]+$|^(?:null|undefined|none|true|false|string|await|new)\W*$|^[,\s]|^[[({]['"]|^\w+\.[a-z]+(?:\(|[A-Z][a-z]+\d*$)/.test(
    text,
  );

export function isOrdinaryWord(text: string): boolean {
  if (!/^\(?\p{L}[\p{Ll}'/-]*[.,:;)?!]?$|^\p{Lu}+$/u.test(text)) return false;
  const words = text.match(/\p{L}{2,}/gu)?.map((word) => lookUp(fold(word))) ?? [];
  return words.every(
    (word) => word.english || word.foreign || word.foreignGrammar || word.ofInterfaces,
  );
}

/** `jdoe` or `anna.berg`, but not `admin`, nor `current_user` in code. */
function isLogin(value: string): boolean {
  return value.split(/[._-]/).some((part) => {
    const { english, foreign, foreignGrammar, frequentGiven, frequentSurname } = lookUp(part);
    return frequentGiven || (!english && !foreignGrammar && (frequentSurname || !foreign));
  });
}

/** What a page says after "Password:" or "Username:" when it is not showing one. */
const REMARK =
  /^(?:required|optional|incorrect|invalid|wrong|weak|strong|medium|hidden|show|hide|change[ds]?|reset|forgot\w*|enter|not|never|too|set|last|updated?|expired|must|should|at|an?|the|your|now|being|still|also|only|case\S*|stored|used|sent|saved|correct|valid|secure|missing|empty|edit|confirm|new|password|sign|log|remember|please|use|min|minimum|type|choose|create|in|on|to|no|yes)\W?$/i;

const PHONE = String.raw`(?:\+ ?)?\(?\d(?:[ ()./-]{0,3}\d){5,16}(?: ?(?:x|ext\.?) ?\d{1,6})?`;
const isPhone = (value: string): boolean =>
  digitCount(value) >= 7 && !startsLikeDate(value) && !isAmount(value);
export const CODE = String.raw`(?:[A-Z]{1,5}[ -]){0,2}(?:[a-z]{1,4}-)?[A-Za-zÑ&\d]{0,12}\d[A-Za-z\d]{0,34}(?:[-/.+][A-Za-z\d]{1,20}| (?:[-/] |No ?)?[A-Z]{0,6}\d[A-Z\d]{0,12}| [A-Z]{1,4}(?= \d)){0,8}(?: ?\([\dA]\)| [A-Z](?! [a-z]|[.:/-]\S))?`;
const RECOVERY_CODE = String.raw`(?=[A-Za-z -]{0,10}\d)(?:\d{4} \d{4}|[A-Za-z\d]{4,6}(?:-[A-Za-z\d]{4,6}){1,3}|[A-Za-z\d]{8,12})`;
const isCode = (value: string): boolean =>
  value.length >= 6 && digitCount(value) >= 3 && !startsLikeDate(value) && !isAmount(value);

const IN_PASSWORD = String.raw`[^\s\uFFFC。、「」،${UNSPACED}]`;
const PASSWORD = new RegExp(`(?!["'\`<])${IN_PASSWORD}{3,200}`, 'u');
const SECRET = /[\w+/~$!@#%^*-][\w+/~$!@#%^*.:=-]{6,2000}[\w+/=!]/;

const HOST = /^(?:[a-z\d-]+\.)+(?:[a-z]{2,12}|\d{1,3})(?::\d{1,5})?$/;

export const SHAPES = {
  phone: { pattern: whole(PHONE), reach: 5, accepts: isPhone },
  'spoken-phone': {
    pattern: whole(PHONE),
    reach: 4,
    accepts: (value) => isPhone(value) && (/\D/.test(value) || /^[^1]\d{8,10}$/.test(value)),
  },
  postcode: {
    pattern: whole(
      String.raw`\d{4} ?[A-Z]{2}|\d{2,5}[ -]\d{2,4}|\d{4,6}|[A-Z]{1,2}\d[A-Z\d]? ?[A-Z\d]{3,4}`,
    ),
    reach: 2,
  },
  date: { pattern: whole(DATE, 'i'), reach: 5 },
  card: { pattern: whole(String.raw`\d(?:[ .-]{0,2}\d){11,18}`), reach: 8 },
  expiry: {
    pattern: whole(String.raw`(?<![/.-])(?:0?[1-9]|1[0-2]) ?/ ?(?:20)?[2-4]\d(?!/)`),
    reach: 2,
  },
  'month-or-year': {
    pattern: whole(String.raw`(?:20)?\d\d?`),
    reach: 0,
    accepts: (_, stated) => stated,
  },
  cvv: {
    pattern: whole(String.raw`\d{3}[ -]?\d{3}|\d{3,4}(?![/-]\d| digits)`),
    reach: 4,
  },
  pin: {
    pattern: whole(String.raw`\d{4,8}[AB]?(?![/-]\d)|\d{1,4}[AB]\d{2,4}|\d(?: \d){3,5}`),
    reach: 4,
  },
  'one-time-code': {
    pattern: whole(
      String.raw`\d{3,4}[ -]\d{3,4}|\d(?:[\s|-]{1,3}\d){3,7}|(?![A-Z]{3,}\d{1,3}\b)[A-Z\d]{4,10}`,
    ),
    reach: 6,
    accepts: (value, stated) => /\d\D*\d/.test(value) && (stated || !/^(?:19|20)\d\d$/.test(value)),
  },
  codes: {
    pattern: whole(String.raw`${RECOVERY_CODE}(?:[\s,]{1,4}${RECOVERY_CODE}){0,19}`),
    reach: 8,
  },
  code: { pattern: whole(CODE), reach: 5, accepts: isCode },
  'short-code': {
    pattern: whole(CODE),
    reach: 0,
    accepts: (value, stated) => stated && digitCount(value) >= 4 && !startsLikeDate(value),
  },
  account: { pattern: whole(CODE), reach: 4, accepts: isCode },
  'long-number': {
    pattern: whole(String.raw`\d(?:[ -]?\d){6,19}`),
    reach: 1,
    accepts: isCode,
  },
  handle: {
    pattern: new RegExp(
      String.raw`(?:${SPACED_LETTER}|[\d@])(?:${SPACED_LETTER}|[\d._@-]){1,62}(?:${SPACED_LETTER}|\d)`,
      'u',
    ),
    reach: 0,
    accepts: (value, stated) =>
      !isStandIn(value.replaceAll('.', '')) &&
      (stated
        ? !REMARK.test(value) && (/^[a-z]/.test(value) || !isOrdinaryWord(value))
        : /[\d_]/.test(value)),
  },
  // "User" also heads a turn of a chat, so the login has to be all that follows.
  'likely-handle': {
    pattern: /(?<![\w.-]|^ ["'])[a-z][a-z\d._-]{1,30}[a-z\d](?=$|[\n\t"'<&]| ?\|| \(| \w+=)/,
    reach: 0,
    accepts: (value, stated) =>
      (stated || /\d/.test(value)) && !isStandIn(value.replaceAll('.', '')) && isLogin(value),
  },
  password: {
    pattern: PASSWORD,
    reach: 6,
    accepts: (value, stated) =>
      !isStandIn(value) &&
      (stated
        ? !REMARK.test(value)
        : value.length >= 6 &&
          /\p{L}/u.test(value) &&
          /\d|\p{L}[@#$%^&*!]/u.test(value) &&
          // "Password confirmation*": the star marks a required field.
          !isOrdinaryWord(value.replace(/\*:?$/, '')) &&
          !/^\d+-[a-z]+$|@.+\.|^\/|:\/\/|^[a-z\d.-]+\.[a-z]{2,12}$/.test(value)),
  },
  // "The wifi is down", "Wi-Fi: 802.11ax" and "Pass: 12" give none.
  'likely-password': {
    pattern: PASSWORD,
    reach: 0,
    accepts: (value, stated) =>
      stated &&
      value.length >= 6 &&
      !isStandIn(value) &&
      !isOrdinaryWord(value.replace(/\W+$/, '')) &&
      !/^802\.|^[\d./]+(?:[GM](?:Hz|bps)|%)|^WPA/i.test(value),
  },
  // Most keys name a row or a setting. One with many digits among its letters opens something.
  'likely-secret': {
    pattern: SECRET,
    reach: 0,
    accepts: (value, stated) =>
      stated && !isStandIn(value) && (value.match(/\d[a-z]|[a-z]\d/gi) ?? []).length >= 4,
  },
  secret: {
    pattern: SECRET,
    reach: 4,
    accepts: (value, stated) =>
      !isStandIn(value) &&
      !startsLikeDate(value) &&
      (stated || (value.length >= 16 && !HOST.test(value))) &&
      (/\d/.test(value) || (value.match(/[a-z][A-Z]/g) ?? []).length > 3),
  },
  phrase: {
    pattern: /[a-z]{3,8}(?: [a-z]{3,8}){11,23}\b/,
    reach: 0,
    accepts: (_, stated) => stated,
  },
} satisfies Record<string, ValueShape>;

/** Without the punctuation that the sentence or the markup put after it. */
export function withoutClosing(text: string, { start, end }: Span): Span {
  const kept = text
    .slice(start, end)
    .replace(/(?:<\/\w*>.*|\*\*\W{0,3}|["'`][,;)}\]]{0,4}\.?|[.,;])$/, '');
  return { start, end: start + kept.length };
}
