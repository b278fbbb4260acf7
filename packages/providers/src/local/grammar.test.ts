import { expect, test } from 'vitest';
import { replyGrammar } from './grammar.ts';

test("a page's words in a template cannot end their literal", () => {
  const template = [{ oneOf: ['a" | [^x]', 'é\\\n'] }, { upTo: 9, without: '"]' }];
  expect(replyGrammar({ system: '', messages: [], tools: [], template })).toBe(
    String.raw`root ::= ("a\x22 | \x5b\x5ex\x5d" | "é\x5c\x0a") [^\x00\x22\x5d]{0,9}` + '\n',
  );
});
