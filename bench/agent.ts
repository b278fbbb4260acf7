// Scores a model, with masking on and off. See docs/agent.md. It needs `npm run build` first.
import { randomUUID } from 'node:crypto';
import { parseArgs } from 'node:util';
import { Kind, ProviderSettings } from '@chaperone/core';
import { startOllama } from '../e2e/real-models/ollama.ts';
import { startChromium } from '../e2e/rig/chromium.ts';
import { startTestEngine } from '../e2e/rig/engine.ts';
import { attempt, type Score } from './agent/attempt.ts';
import { demoEpisodes, miniWobEpisodes } from './agent/episodes.ts';
import { serveMiniWob } from './miniwob/pages.ts';

const { values } = parseArgs({
  options: {
    provider: { type: 'string' },
    'base-url': { type: 'string' },
    model: { type: 'string' },
    context: { type: 'string' },
    vision: { type: 'boolean' },
    tiny: { type: 'boolean' },
    interrupt: { type: 'boolean' },
    tools: { type: 'string' },
    only: { type: 'string', default: '' },
    masking: { type: 'string', default: 'on,off' },
    seeds: { type: 'string', default: '3' },
    steps: { type: 'string', default: '20' },
  },
});
if (!values.tiny && !(values.provider && values.model)) {
  throw new Error(
    'Name a model with --provider KIND --model NAME [--base-url URL], or pass --tiny.',
  );
}

const cleanUps: (() => Promise<void>)[] = [];
try {
  const tiny = values.tiny ? await startOllama() : undefined;
  if (tiny) cleanUps.push(() => tiny.stop());
  const provider = ProviderSettings.parse({
    id: 'scored',
    name: 'The model',
    kind: tiny ? 'ollama' : values.provider,
    baseUrl: tiny?.origin ?? values['base-url'],
    model: tiny?.model ?? values.model,
    contextTokens: values.context && Number(values.context),
    vision: values.vision,
  });
  const miniWob = await serveMiniWob();
  cleanUps.push(() => miniWob.stop());
  const chromium = await startChromium();
  cleanUps.push(() => chromium.stop());
  const engine = await startTestEngine(chromium.endpoint, { env: process.env });
  cleanUps.push(() => engine.discard());
  // Continue reads the run's journal, which needs a vault.
  if (values.interrupt) await engine.send('vault.unlock', { passphrase: randomUUID() });

  const offered = values.tools?.split(',').concat('navigate');
  const names = offered
    ? [...(await engine.send('tools.list', {})).map(({ name }) => name), 'delegate']
    : [];
  const tools = Object.fromEntries(names.map((name) => [name, offered?.includes(name)]));
  const episodes = [...demoEpisodes(), ...miniWobEpisodes(miniWob, Number(values.seeds))].filter(
    ({ suite, name }) => new RegExp(values.only).test(`${suite} ${name}`),
  );

  const scores = new Map<string, Score[]>();
  for (const masking of values.masking.split(',')) {
    const privacy = { kindsOff: masking === 'on' ? [] : Kind.options };
    const changes = { privacy, tools, maxSteps: Number(values.steps), cursorSpeed: 'instant' };
    await engine.send('settings.update', { changes });
    for (const episode of episodes) {
      const score = await attempt(engine, provider, episode, values);
      const row = `${episode.suite} | ${masking}`;
      scores.set(row, [...(scores.get(row) ?? []), score]);
      console.error(
        `${row} | ${episode.name}: ${score.solved ? 'solved' : `not solved (${score.ending})`}`,
      );
    }
  }

  console.log(`${provider.kind} · ${provider.model}\n`);
  console.log(
    '| Suite | Masking | Solved | Steps, mean | Tokens, mean | Seconds a step |\n|---|---|---|---|---|---|',
  );
  for (const [row, all] of [...scores].sort(([a], [b]) => a.localeCompare(b))) {
    const mean = (key: 'steps' | 'tokens' | 'seconds'): number =>
      all.reduce((sum, one) => sum + one[key], 0) / all.length;
    const solved = `${all.filter((one) => one.solved).length} of ${all.length}`;
    console.log(
      `| ${row} | ${solved} | ${mean('steps').toFixed(1)} | ${mean('tokens').toFixed(0)} | ${(mean('seconds') / mean('steps')).toFixed(1)} |`,
    );
  }
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
