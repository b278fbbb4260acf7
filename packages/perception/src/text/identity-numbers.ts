import * as belgianNumber from 'stdnum/lib/cjs/be/nn.js';
import * as cpf from 'stdnum/lib/cjs/br/cpf.js';
import * as sin from 'stdnum/lib/cjs/ca/sin.js';
import * as swissNumber from 'stdnum/lib/cjs/ch/ssn.js';
import * as chineseId from 'stdnum/lib/cjs/cn/ric.js';
import * as germanTaxId from 'stdnum/lib/cjs/de/idnr.js';
import * as germanPension from 'stdnum/lib/cjs/de/svnr.js';
import * as dni from 'stdnum/lib/cjs/es/dni.js';
import * as nie from 'stdnum/lib/cjs/es/nie.js';
import * as hetu from 'stdnum/lib/cjs/fi/hetu.js';
import * as nir from 'stdnum/lib/cjs/fr/nir.js';
import * as pps from 'stdnum/lib/cjs/ie/pps.js';
import * as aadhaar from 'stdnum/lib/cjs/in/aadhaar.js';
import * as vid from 'stdnum/lib/cjs/in/vid.js';
import * as personnummer from 'stdnum/lib/cjs/se/personnummer.js';
import type { Rule } from './patterns.ts';

const checked =
  (scheme: { validate(value: string): { isValid: boolean } }) =>
  (value: string): boolean =>
    scheme.validate(value).isValid;

function isNhsNumber(value: string): boolean {
  const digits = Array.from(value.replace(/\D/g, ''), Number);
  return digits.reduce((sum, digit, at) => sum + digit * (10 - at), 0) % 11 === 0;
}

/**
 * Numbers whose shape, with a checksum where there is one, is rare enough to need no label. A bare
 * run of digits is not: those are found by their labels, in label-words.ts.
 */
// prettier-ignore
export const IDENTITY_NUMBERS: Rule[] = [
  // India
  { kind: 'ID', name: 'an Aadhaar number', weak: true, valid: checked(aadhaar),
    pattern: /(?<!\d[ -])[2-9]\d{3}([ -]?)\d{4}\1\d{4}(?![ -]\d{4})/ },
  { kind: 'ID', name: 'an Aadhaar virtual ID', weak: true, valid: checked(vid),
    pattern: /(?<!\d )[2-9]\d{3}(?: \d{4}){3}(?! \d)/ },
  { kind: 'ID', name: 'a PAN', pattern: /[A-Z]{3}[ABCFGHJLPT][A-Z]\d{4}[A-Z]/ },
  { kind: 'ID', name: 'a GSTIN', pattern: /[0-3]\d[A-Z]{5}\d{4}[A-Z][A-Z\d]Z[A-Z\d]/ },
  { kind: 'ID', name: 'an Indian driving licence', weak: true,
    pattern: /[A-Z]{2}[ -]?\d\d[ -]?(?:19|20)\d\d[ -]?\d{7}/ },
  { kind: 'ACCOUNT', name: 'an IFSC', weak: true, pattern: /[A-Z]{4}0[A-Z\d]{2}\d{4}/ },
  { kind: 'ACCOUNT', name: 'a UPI address',
    pattern: /[\w.-]{2,64}@(?:ok[a-z]{3,8}|upi|ybl|ibl|axl|apl|paytm|pt[a-z]{3,4}|sbi|icici|kotak|[a-z]{3,8}bank)(?!\.\w)/ },

  // United States and Canada
  { kind: 'SSN', name: 'a Social Security number', weak: true,
    pattern: /(?<!\d[ -])(?!000|666|9)\d{3}([ -])(?!00)\d\d\1(?!0000)\d{4}(?!-\d)/ },
  { kind: 'ID', name: 'an ITIN', weak: true, pattern: /(?<!-)9\d\d-[5-9]\d-\d{4}(?!-\d)/ },
  { kind: 'ID', name: 'a Medicare number', weak: true,
    pattern: /[1-9][AC-HJ-RT-Y][AC-HJ-RT-Y\d]\d-[AC-HJ-RT-Y][AC-HJ-RT-Y\d]\d-[AC-HJ-RT-Y]{2}\d\d/ },
  { kind: 'ID', name: 'a Social Insurance Number', weak: true, valid: checked(sin),
    pattern: /(?<!\d[ -])\d{3}([ -])\d{3}\1(?!000)\d{3}(?![ -]\d)/ },

  // United Kingdom and Ireland
  { kind: 'ID', name: 'a National Insurance number', weak: true,
    pattern: /[A-CEGHJ-PR-TW-Z]{2}( ?)\d\d\1\d\d\1\d\d\1[A-D]/ },
  { kind: 'ID', name: 'an NHS number', weak: true, valid: isNhsNumber,
    pattern: /(?<!\d )[4-79]\d\d \d{3} \d{4}(?! \d)/ },
  { kind: 'ID', name: 'a British driving licence',
    pattern: /[A-Z][A-Z9]{4}\d[0156]\d[0-3]\d\d[A-Z][A-Z9]\d[A-Z]{2}(?: ?\d\d)?/ },
  { kind: 'ID', name: 'a PPS number', weak: true, valid: checked(pps), pattern: /\d{7}[A-W][AHW]?/ },

  // Continental Europe
  { kind: 'ID', name: 'a German tax ID', weak: true, valid: checked(germanTaxId),
    pattern: /[1-9]\d \d{3} \d{3} \d{3}/ },
  { kind: 'ID', name: 'a German pension number', valid: checked(germanPension),
    pattern: /\d\d ?\d{6} ?[A-Z] ?\d\d ?\d/ },
  { kind: 'ID', name: 'a French social security number', weak: true, valid: checked(nir),
    pattern: /[12] ?\d\d ?[01]\d ?(?:\d\d|2[AB]) ?\d{3} ?\d{3} ?\d\d/ },
  { kind: 'ID', name: 'a DNI', weak: true, valid: checked(dni), pattern: /\d{8}-?[A-Z]/ },
  { kind: 'ID', name: 'an NIE', weak: true, valid: checked(nie), pattern: /[XYZ]-?\d{7}-?[A-Z]/ },
  { kind: 'ID', name: 'a codice fiscale', pattern: /[A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]/ },
  { kind: 'ID', name: 'a Belgian national number', valid: checked(belgianNumber),
    pattern: /\d\d\.\d\d\.\d\d-\d{3}\.\d\d/ },
  { kind: 'ID', name: 'a Swedish personal number', weak: true, valid: checked(personnummer),
    pattern: /(?<!-)(?:19|20)?\d\d[01]\d[0-3]\d-\d{4}(?!-\d)/ },
  { kind: 'ID', name: 'a Swiss social security number', valid: checked(swissNumber),
    pattern: /756\.\d{4}\.\d{4}\.\d\d/ },

  { kind: 'ID', name: 'a Finnish personal code', valid: checked(hetu), pattern: /\d{6}[-+A-F]\d{3}[\dA-Y]/ },

  // Elsewhere
  { kind: 'ID', name: 'a Chinese resident number', weak: true, valid: checked(chineseId),
    pattern: /[1-8]\d{5}(?:19|20)\d{9}[\dXx]/ },
  { kind: 'ID', name: 'a Korean resident number', weak: true, pattern: /(?<!-)\d\d[01]\d[0-3]\d-[1-8]\d{6}(?!-\d)/ },
  { kind: 'DOB', name: 'a date of birth',
    pattern: /(?<value>\d\d\.\d\d\.\d{4}|\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]) ?(?:г\. ?р\.|года рождения|出?生|생|doğumlu)/ },
  { kind: 'DOB', name: 'a date of birth', pattern: /b\. (?<value>\d\d?[./]\d\d?[./](?:19\d\d|20[01]\d))/ },
  { kind: 'ID', name: 'a CURP', pattern: /[A-Z]{4}\d\d[01]\d[0-3]\d[HM][A-Z]{5}[A-Z\d]\d/ },
  { kind: 'ID', name: 'a CPF', valid: checked(cpf), pattern: /\d{3}\.\d{3}\.\d{3}-\d\d/ },
  { kind: 'ID', name: "a passport's machine-readable line",
    pattern: /[A-Z\d<]{30,44}/, valid: (value) => /[A-Z\d]<<|[A-Z]{3}\d{7}[MF<]\d{7}/.test(value) },
];
