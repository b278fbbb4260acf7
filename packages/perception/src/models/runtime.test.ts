import { expect, test } from 'vitest';
import { whyRuntimeFails } from './runtime.ts';

const notLoaded = Object.assign(new Error('The specified module could not be found.'), {
  code: 'ERR_DLOPEN_FAILED',
});

test.each([
  ['win32', 'x64', 'Visual C++'],
  ['darwin', 'x64', 'Intel Macs'],
  ['linux', 'x64', 'could not be found'],
] as const)(
  'on %s %s, a runtime that does not load is put down to “%s”',
  (platform, arch, cause) => {
    expect(whyRuntimeFails(notLoaded, { platform, arch })).toContain(cause);
  },
);
