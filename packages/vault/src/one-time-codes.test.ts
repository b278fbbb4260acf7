import { expect, test } from 'vitest';
import { oneTimeCode } from './one-time-codes.ts';

// RFC 4226's secret. At 59 s its number is 1094287082, of which a code is the last digits.
const SECRET = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';
const SPACED = SECRET.toLowerCase().replace(/.{4}/g, '$& ');

test.each([
  [SPACED, '287082'],
  [`otpauth://totp/Shop:ana?secret=${SPACED}&issuer=Shop`, '287082'],
  [`otpauth://totp/Shop?secret=${encodeURIComponent(SPACED)}&digits=8`, '94287082'],
  [`otpauth://totp/?secret=${SECRET}`, '287082'],
  [`OTPAUTH://TOTP?Secret=${SECRET}&algorithm=sha1`, '287082'],
  [`otpauth://totp/Steam:ana?secret=${SECRET}&digits=5&encoder=steam`, 'PV9M4'],
  [`steam://${SECRET}`, 'PV9M4'],
])('%s', (written, code) => {
  expect(oneTimeCode(written, 59_000)).toBe(code);
});

test.each([
  `otpauth://hotp/Shop?secret=${SECRET}&counter=1`,
  `otpauth://totp/Shop?secret=${SECRET}&encoder=yandex`,
  `otpauth://totp/Shop?secret=${SECRET}&period=soon`,
  `otpauth://totp/Shop?secret=${SECRET}&algorithm=none`,
  'otpauth://totp/Shop?issuer=Shop',
])('%s gives no code, and is not quoted', (written) => {
  expect(() => oneTimeCode(written)).toThrow(/^The one-time code secret is not valid\. [^?]*$/);
});
