import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { grammar } from '../grammar.test-data.ts';
import { outlineOf } from './outline.ts';
import { parseWorkflow } from './parse.ts';

const withSteps = (steps: string) => `version: 1\ninputs: { month: May }\nsteps:\n${steps}`;
const problemsOf = (text: string) =>
  parseWorkflow(text, grammar).problems.map(({ line, message }) => `${line}: ${message}`);

test('reads the sample of every construct', () => {
  const text = readFileSync(new URL('../samples/everything.yaml', import.meta.url), 'utf8');
  const { problems, inputs, steps } = outlineOf(text, grammar);
  expect(problems).toEqual([]);
  expect(inputs[1]).toEqual({ name: 'postcode', default: '00710' });
  expect(steps).toHaveLength(15);
  expect(steps[2]).toEqual({
    line: 12,
    depth: 1,
    summary: 'click button “Accept cookies”',
    sentence: 'Click the button “Accept cookies”',
    fields: [
      { path: ['click', 'target', 'role'], value: 'button' },
      { path: ['click', 'target', 'name'], value: 'Accept cookies' },
    ],
  });
});

test.each(['00710', 'No', '1.10', 'null', '~', '0x1F', '1e3', '2026-01-02', '12:30', 'true'])(
  'an unquoted %s stays as written',
  (text) => {
    const { workflow } = parseWorkflow(
      withSteps(`- type: { target: { label: ${text} }, text: ${text} }`),
      grammar,
    );
    expect(workflow!.steps[0]).toMatchObject({ input: { target: { label: text }, text } });
  },
);

test('a text pasted from a web page is read', () => {
  expect(problemsOf('```yaml\nversion:\u00a01\nsteps:\n\u00a0\u00a0-\u00a0back\n```')).toEqual([]);
});

test('anchors and merges work in moderation', () => {
  const steps = '- click: &save { target: { text: Save } }\n- click: { <<: *save, double: yes }';
  expect(parseWorkflow(withSteps(steps), grammar).workflow!.steps[1]).toMatchObject({
    input: { target: { text: 'Save' } },
  });
});

describe('a mistake gets its line and a way out', () => {
  test.each([
    [
      '- clik: { target: { text: Go } }',
      '4: There is no step called “clik”. Did you mean “click”?',
    ],
    ['- goto: x.example', 'Did you mean “navigate”?'],
    [
      '- back\n- click:\n    target:\n      lable: Go',
      '7: “lable” does not belong here. Did you mean “label”?',
    ],
    ['- click: { target: { role: buton } }', 'Did you mean “button”?'],
    ['- click: { ref: e4 }', 'names an element with a target'],
    ['- click: { target: Save }', '{ role: button, name: Save }'],
    ['- click: { target: {} }', '“target” needs a role and name'],
    ['- click:\n  target: { text: Go }', '5: “target” belongs to “click”. Indent it further.'],
    ['- type: { target: { label: A } }', '“type” needs “text”'],
    ['- type: { target: { label: A }, text: "{{mnth}}" }', 'Did you mean “month”?'],
    ['- type: { target: { label: A }, text: "{{month" }', 'is not closed'],
    ['- type: { target: { label: A }, text: "{{constructor}}" }', 'is not under inputs'],
    ['- type: { target: { label: A }, text: "{{ 7*7 }}" }', 'Templates evaluate no code'],
    [
      '- type:\n    target: { label: A }\n    text: {{month}}',
      '6: Text that starts with {{ needs quotes',
    ],
    ['- type:\n    target: { label: A }\n    text: #12', '6: “text” is empty'],
    ['- pause: { message: Look, then go on }', 'Text with a comma needs quotes'],
    [
      '- note: "{{total}}"\n- extract: { target: { label: Total }, as: total }',
      '4: {{total}} is not under inputs',
    ],
    ['- press: Entre', '“key” is wrong'],
    ['- expect: { text_contain: Hi }', 'Did you mean “text_contains”?'],
    ['- expect: { equals: A }', 'lacks one side'],
    ['- expect: {}', '“expect” needs one of'],
    ['- expect: { text_contains: "" }', '“text_contains” is empty'],
    [
      '- back:\n  on_error: { retry: 2, then: skipp }',
      '5: “then” cannot be “skipp”. Did you mean “skip”?',
    ],
    ['- back:\n  on_error: { retry: twice }', 'takes a whole number'],
    ['- back:\n  reload:', '5: A step does one thing'],
    ['- back:\n  back:', '5: “back” is given twice'],
    ['- repeat: 5000\n  steps: [back]', 'from 0 to 1000'],
    ['- if: { text_contains: A }', '“then” needs a list of steps'],
    ['- pause:\n\tmessage: Hi', '5: Tabs are not allowed as indentation. Indent with spaces.'],
    ['- note: !!js/function "() => 1"', 'Unresolved tag'],
    ['- note: *important', 'There is no anchor'],
    ['- back\n---\nversion: 1', '5: A file holds one workflow'],
  ])('%j', (steps, expected) => {
    expect(problemsOf(withSteps(steps))).toEqual([expect.stringContaining(expected)]);
  });

  test.each([
    ['', 'This is not a workflow'],
    ['steps: [back]', 'starts with “version: 1”'],
    ['version: 2\nsteps: [back]', 'Update Chaperone'],
    ['version: 1\nsteps: []', 'needs a list of steps'],
    ['version: 1\nsites: ["a b"]\nsteps: [back]', '2: Invalid URL'],
    ['version: 1\nsite: a.example\nsteps: [back]', 'Did you mean “sites”?'],
  ])('%j', (text, expected) => {
    expect(problemsOf(text)).toEqual([expect.stringContaining(expected)]);
  });
});

describe('a file made to exhaust the reader is refused', () => {
  const laughs = Array.from(
    { length: 9 },
    (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`,
  );
  test.each([
    ['by its size', `version: 1\nname: ${'x'.repeat(300_000)}`, 'too large'],
    ['by aliases of aliases', `a0: &a0 lol\n${laughs.join('\n')}`, 'aliases'],
    ['by many aliases', `a: &a lol\nb: [${'*a,'.repeat(5000)}]`, 'aliases'],
    ['by an alias of itself', 'version: 1\nsteps: &loop [{ repeat: 1, steps: *loop }]', 'aliases'],
    [
      'by merges',
      `a0: &a0 {x: y}\n${laughs.join('\n').replace(/\[(.*)\]/g, '{<<: [$1]}')}`,
      'aliases',
    ],
    ['by nesting', `version: 1\nsteps: ${'['.repeat(100_000)}`, 'too deeply'],
    ['by nested lists', `version: 1\nsteps:\n${'- '.repeat(100_000)}a`, 'too deeply'],
  ])('%s', (_, text, expected) => {
    expect(problemsOf(text)).toEqual([expect.stringContaining(expected)]);
  });
});
