import { existsSync } from 'node:fs';
import path from 'node:path';
import type { EngineClient } from '@chaperone/core';

const SIGNS_OF_USE = ['settings.json', 'runs', 'workflows'];

/** A new user starts by being asked before changes. Anyone else may have scripts that rely on the default. */
export async function startNewUserCarefully(engine: EngineClient, home: string): Promise<void> {
  if (SIGNS_OF_USE.some((name) => existsSync(path.join(home, name)))) return;
  await engine.send('settings.update', { changes: { mode: 'ask-before-changes' } });
}
