import { expect, test } from 'vitest';
import { withScheme } from './addresses.ts';

test.each([
  'localhost',
  'LOCALHOST:3000/a',
  'shop.localhost?q=1',
  '127.0.0.1:8080#top',
  '[::1]:3000',
])('%s is on this computer, and gets http', (written) => {
  expect(withScheme(written)).toBe(`http://${written}`);
});

test.each([
  'bank.example',
  'bank.example:8443/pay',
  'localhost.bank.example',
  'localhost-bank.example',
  '127.0.0.1.bank.example',
  'bank.example?from=.localhost',
])('%s is elsewhere, and gets https', (written) => {
  expect(withScheme(written)).toBe(`https://${written}`);
});

test.each(['http://bank.example', 'about:blank', 'file:///etc'])(
  '%s keeps its scheme',
  (written) => {
    expect(withScheme(written)).toBe(written);
  },
);
