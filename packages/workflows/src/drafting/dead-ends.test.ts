import type { RecordedStep } from '@chaperone/tools';
import { expect, test } from 'vitest';
import { withoutDeadEnds } from './dead-ends.ts';

/** `PAGE tool WHAT`, where a click on a name in lower case follows a link. */
function recordedStepOf(line: string): RecordedStep {
  const [page, tool = '', what = '', text] = line.split(' ');
  const target = { role: what === what.toLowerCase() ? 'link' : 'button', name: what };
  return {
    tool,
    url: `https://${page}`,
    input: tool === 'navigate' ? { url: `https://${what}` } : { target, text },
  };
}

test.each([
  ['a correction', ['a type X 1', 'a type Y 1', 'a type X 2', 'a click Go'], [1, 2, 3]],
  [
    'nothing of a form that is sent twice',
    ['a type X 1', 'a click Go', 'a type X 2', 'a click Go'],
    [0, 1, 2, 3],
  ],
  [
    'an excursion',
    ['- navigate a', 'a click b', 'b click c', 'c back', 'b back', 'a click d'],
    [0, 5],
  ],
  [
    'an excursion that ends at an address',
    ['- navigate a', 'a click b', 'b navigate a', 'a click Go'],
    [0, 3],
  ],
  ['a wrong address', ['- navigate a', 'a navigate b', 'b click Go'], [1, 2]],
  [
    'nothing of an excursion that did something',
    ['a click b', 'b click Buy', 'b back', 'a click c'],
    [0, 1, 2, 3],
  ],
  [
    'nothing of a link that stays on its page',
    ['a click add', 'a navigate a', 'a click Go'],
    [0, 1, 2],
  ],
])('leaves out %s', (_, lines, kept) => {
  const recorded = lines.map(recordedStepOf);
  expect(withoutDeadEnds(recorded).map((step) => recorded.indexOf(step))).toEqual(kept);
});
