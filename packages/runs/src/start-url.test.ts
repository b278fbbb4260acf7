import { expect, test } from 'vitest';
import { startUrlOf } from './start-url.ts';

test.each([
  [' shop.example/pay ', 'https://shop.example/pay'],
  ['shop.example:8443', 'https://shop.example:8443'],
  ['shop.localhost:3000/a', 'http://shop.localhost:3000/a'],
  ['HTTP://shop.example', 'HTTP://shop.example'],
])('%j opens %s', (written, url) => {
  expect(startUrlOf(written)).toBe(url);
});

test.each([
  '',
  'not a url',
  '/etc/hostname',
  'file:///etc/hostname',
  'javascript:1+1',
  'chrome://settings',
])('%j is refused', (written) => {
  expect(() => startUrlOf(written)).toThrow('http://');
});
