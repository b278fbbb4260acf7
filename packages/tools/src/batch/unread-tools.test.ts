import { expect, test } from 'vitest';
import { unreadTools } from './unread-tools.ts';

test.each([
  ['await click(a); press("Enter")', ['click', 'press']],
  ['for (const ref of refs) { await click(ref) }', ['click']],
  ['await click(a); return await click(b)', []],
  ['const said =\n await click(a)', []],
  ['await click(a).then(console.log)', []],
  ['await each(refs, (ref) => click(ref))', ['each']],
  ['const go = click; await click(a); return go(b)', []],
  ['await click(a); return { click }', []],
  ['await click(a) }', []],
  ['['.repeat(50_000), []],
])('the tools whose results are dropped, case %#', (code, names) => {
  expect([...unreadTools(code)]).toEqual(names);
});
