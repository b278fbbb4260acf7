import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { ChaperoneError } from '@chaperone/core';
import { readTextIfPresent, writeAtomically } from '@chaperone/runs/files';
import { z } from 'zod';

const AppLaunch = z.object({
  version: z.literal(1),
  program: z.string(),
  args: z.array(z.string()),
});
const fileIn = (home: string): string => path.join(home, 'launch.json');

/** The app notes how it was started, because the command may have been installed apart from it. */
export function rememberLaunch(home: string, program: string, args: string[]): Promise<void> {
  return writeAtomically(fileIn(home), JSON.stringify({ version: 1, program, args }));
}

/** Resolves once its process exists. It outlives this one. */
export async function launchApp(home: string): Promise<void> {
  try {
    const text = await readTextIfPresent(fileIn(home));
    const { program, args } = AppLaunch.parse(JSON.parse(text ?? '{}'));
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, CHAPERONE_HOME: home };
    const child = spawn(program, args, { env, detached: true, stdio: 'ignore' });
    await once(child, 'spawn');
    child.unref();
  } catch (error) {
    throw new ChaperoneError(
      'failed',
      'The Chaperone app was not found. Open it yourself once, and the panel can start it from then on.',
      { cause: error },
    );
  }
}
