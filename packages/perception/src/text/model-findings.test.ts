import { expect, test } from 'vitest';
import type { Topic } from '../models/name-model.ts';
import { refineWith } from './model-findings.ts';

/** What is masked if the model gives every word of `guess` these odds. */
async function kept(text: string, guess: string, topic: Topic, odds: number): Promise<string[]> {
  const from = text.indexOf(guess);
  const words = Array.from(text.matchAll(/[\p{L}\d]+|\S/gu), ({ 0: word, index: start }) => ({
    start,
    end: start + word.length,
    name: 0,
    address: 0,
    health: 0,
    [topic]: start >= from && start < from + guess.length ? odds : 0,
  }));
  const refine = refineWith({ tag: () => Promise.resolve([words]) });
  const [findings = []] = await refine([{ text, findings: [] }], []);
  return findings.map(({ start, end }) => text.slice(start, end));
}

test.each([
  ['Sender: Star', 'Star', 'name', 0.6],
  ['Re: Winter', 'Winter', 'name', 0.7],
  ['call parseEnvelope(text)', 'parseEnvelope', 'name', 0.99],
  ['let label: string;\n', 'string', 'name', 0.9],
  ['Ln 12, Col 48', 'Ln 12, Col 48', 'address', 0.99],
  ['Campo adicionado com sucesso.', 'Campo', 'name', 0.5],
  ['Zarządzaj wolumenikiem', 'wolumenikiem', 'name', 0.6],
  ['van de maand', 'van de', 'name', 0.9],
  ['501 Jeans', '501 Jeans', 'address', 0.99],
] as const)('%j is left, whatever the model guesses', async (text, guess, topic, odds) => {
  expect(await kept(text, guess, topic, odds)).toEqual([]);
});

test.each([
  ['Lunch with Winter today', 'Winter', 'name', 0.6],
  ['Name: Winter', 'Winter', 'name', 0.95],
  ['jen, ginny, gosh', 'gosh', 'name', 0.6],
  ['Bill is typing.', 'Bill', 'name', 0.5],
  ['Assigned to boris', 'boris', 'name', 0.9],
  ['van de berg', 'van de berg', 'name', 0.9],
  ['follow AnnLee now', 'AnnLee', 'name', 0.9],
  ['at Pagari 18', 'Pagari 18', 'address', 0.9],
  ['Suite 200', 'Suite 200', 'address', 0.9],
  ['مع أيمن الشريف', 'أيمن الشريف', 'name', 0.4],
] as const)('%j is masked', async (text, guess, topic, odds) => {
  expect(await kept(text, guess, topic, odds)).toEqual([guess]);
});
