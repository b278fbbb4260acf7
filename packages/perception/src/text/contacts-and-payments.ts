import { isIPv4, isIPv6 } from 'node:net';
import { type CountryCode, isPossiblePhoneNumber, isValidPhoneNumber } from 'libphonenumber-js/max';
import type { Rule } from './patterns.ts';
import { digitCount, startsLikeDate } from './value-shapes.ts';
import { SPACED_LETTER as LETTER, UNSPACED } from './words.ts';

/** Where a number written without its country code starts with 0. */
const TRUNK_ZERO: CountryCode[] = [
  'GB',
  'DE',
  'FR',
  'IN',
  'AU',
  'NL',
  'IT',
  'BE',
  'CH',
  'SE',
  'IE',
];
const EXTENSION = String.raw`(?: ?(?:x|ext\.?) ?\d{1,6})?`;
const phone = (pattern: RegExp): RegExp => new RegExp(`(?:${pattern.source})${EXTENSION}`);

/** Beside Chinese or Japanese words it ends where the Latin letters do, unless it has none. */
const EMAIL = new RegExp(
  String.raw`(?:(?:${LETTER}|[\d_])(?:${LETTER}|[\p{M}\d._%+'-]){0,63}|[${UNSPACED}]{1,12})@(?:[\p{L}\p{M}\d-]{1,63}\.){1,6}(?:${LETTER}{2,24}|\p{L}{2,4})`,
  'u',
);

function passesLuhn(value: string): boolean {
  const digits = Array.from(value.replace(/\D/g, ''), Number).reverse();
  const doubled = digits.map((digit, at) => (at % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : digit));
  return doubled.reduce((sum, digit) => sum + digit, 0) % 10 === 0;
}

function isIban(value: string): boolean {
  const compact = value.replace(/[ -]/g, '');
  let remainder = 0;
  for (const character of compact.slice(4) + compact.slice(0, 4)) {
    const number = parseInt(character, 36);
    remainder = (remainder * (number > 9 ? 100 : 10) + number) % 97;
  }
  return compact.length >= 15 && remainder === 1;
}

const isNationalNumber = (value: string): boolean =>
  digitCount(value) >= 9 &&
  !startsLikeDate(value) &&
  TRUNK_ZERO.some((country) => isValidPhoneNumber(value, country));

// prettier-ignore
export const CONTACTS_AND_PAYMENTS: Rule[] = [
  { kind: 'EMAIL', name: 'an email address',
    pattern: EMAIL,
    valid: (value) => !/@\dx\.(?:png|jpe?g|webp|gif|svg)$|^git@/.test(value) },
  { kind: 'EMAIL', name: 'a disguised email address',
    pattern: /[\w.+-]{1,64} ?[[({](?:at|AT)[\])}] ?[\w-]{1,63}(?:(?: ?[[({](?:dot|DOT)[\])}] ?|\.)[\w-]{2,63}){1,4}/ },

  { kind: 'CARD', name: 'a card number', weak: true, valid: passesLuhn,
    pattern: /(?<!\d[.-])(?:[3-6]\d{12,18}|(?:2[2-7]|8[12])\d{14}|(?:2131|1800)\d{11})(?![.-]\d)/ },
  { kind: 'CARD', name: 'a card number', valid: passesLuhn, shrinks: true,
    pattern: /(?:[3-68]\d|2[2-7])\d\d(\s{1,2}|[.-]| - )(?:\d{6}\1\d{4,5}|\d{4}\s?\1\d{4}\s?\1\d{1,4}(?:\1\d{3})?)/ },
  { kind: 'CARD', name: 'a card number', weak: true, valid: passesLuhn,
    pattern: /(?<!\d[ .-])[3-6]\d{3}(?: ?\d){11,12}(?![ .-]\d)/ },
  // One mistyped or misread digit fails the checksum and gives away the other fifteen.
  { kind: 'CARD', name: 'a card number', weak: true,
    pattern: /(?<!\d[ -])(?:4\d|5[1-5])\d\d([ -])(?!\d\d00\1\d\d00)\d{4}\1\d{4}\1\d{4}(?![ -]\d{4})/ },
  { kind: 'IBAN', name: 'an IBAN', valid: isIban, shrinks: true,
    pattern: /[A-Za-z]{2}\d\d(?:[ -]?[A-Za-z\d]{4}){2,7}(?:[ -]?[A-Za-z\d]{1,3})?/ },
  { kind: 'IBAN', name: 'an IBAN', weak: true,
    pattern: /(?:AT|BE|CH|CZ|DE|DK|ES|FI|FR|GB|IE|IT|LU|NL|NO|PL|PT|SE)\d\d ?[A-Z\d]{4}(?: ?\d{4}){2,6}(?: ?\d{1,3})?/ },
  { kind: 'ACCOUNT', name: 'a British sort code', weak: true,
    pattern: /(?<!-)\d\d-\d\d-\d\d(?=[ |/·•,]{1,4}\d{8}(?!\w))|(?<=(?<!\w)\d{8}[ |/·•,]{1,4})\d\d-\d\d-\d\d(?!-)/ },
  { kind: 'ACCOUNT', name: 'a British account number', weak: true,
    pattern: /(?<=(?<![\w-])\d\d-\d\d-\d\d[ |/·•,]{1,4})\d{8}|\d{8}(?=[ |/·•,]{1,4}\d\d-\d\d-\d\d(?![\w-]))/ },

  { kind: 'PHONE', name: 'an international phone number', shrinks: true,
    pattern: phone(/\(?\+ ?[1-9](?:[ ().-]{0,3}\d){6,16}/),
    valid: (value) => !/^\+\d+\.\d+$/.test(value) && isPossiblePhoneNumber(value.replace(/^\(/, '')) },
  { kind: 'PHONE', name: 'an international phone number', weak: true,
    pattern: phone(/(?<![\d.,-])00[1-9]\d{0,2}[ .-](?:[ ().-]{0,2}\d){7,12}/),
    valid: (value) => isPossiblePhoneNumber(`+${value.slice(2)}`) },
  { kind: 'PHONE', name: 'a North American phone number', weak: true,
    pattern: phone(/(?<!\d[.-])(?:1[ .-])?(?:\(\d{3}\) ?\d{3}[ .-]?|\d{3}([.-])\d{3}\1|[2-9]\d\d \d{3}[ -])\d{4}(?![.-]\d)/) },
  { kind: 'PHONE', name: 'a phone number', weak: true, valid: isNationalNumber, shrinks: true,
    pattern: phone(/(?<!\d[ .,/:-])\(?0[1-9]\d{0,3}[ ()./-]{1,3}\d(?:[ .-]?\d){4,9}/) },
  { kind: 'PHONE', name: 'a mobile number', weak: true,
    pattern: /(?<!\d[ .,-])(?:0?[6-9]\d{4}[ -]\d{5}|07\d{3} ?\d{6}|0[67]\d{8})(?![ .,-]\d)/ },
  { kind: 'PHONE', name: 'a phone number', weak: true,
    pattern: /\(\d{2,4}\) ?\d{3,5}[ -]\d{3,4}(?:[ -]\d{2,4})?/,
    valid: (value) => !/^\((?:19|20)\d\d\)/.test(value) },

  { kind: 'IP', name: 'an IP address', weak: true,
    pattern: /(?<![.]|[A-Za-z]\/)\d{1,3}(?:\.\d{1,3}){3}(?!\.\d)/,
    valid: (value) => isIPv4(value) && !/^(?:0|127|255)\.|^\d\.\d\.\d\.\d\d?$/.test(value) },
  { kind: 'IP', name: 'an IP address',
    pattern: /[\da-fA-F]{1,4}(?::[\da-fA-F]{0,4}){2,7}/,
    valid: (value) => isIPv6(value) && /\d/.test(value) && value.length >= 7 },
  { kind: 'ID', name: "a device's hardware address",
    pattern: /(?<![:-])[\da-fA-F]{2}([:-])(?:[\da-fA-F]{2}\1){4}[\da-fA-F]{2}(?![:-]\w)/,
    valid: (value) => /[a-f:]/i.test(value) },
];
