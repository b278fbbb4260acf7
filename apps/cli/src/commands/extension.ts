import { fileURLToPath } from 'node:url';
import path from 'node:path';
import { ChaperoneError } from '@chaperone/core';
import { defaultHome } from '@chaperone/engine/home';
import { HostRegistry } from '@chaperone/side-panel/host';
import { runNativeHost } from '../native-host.ts';

interface Flags {
  userDataDir?: string;
}

function registryFor({ userDataDir }: Flags): HostRegistry {
  if (userDataDir?.trim() === '')
    throw new ChaperoneError('bad-input', '--user-data-dir needs a folder.');
  // This code runs from dist/cli.
  const script = path.join(path.dirname(fileURLToPath(import.meta.url)), 'chaperone.js');
  return new HostRegistry({ program: process.execPath, script, home: defaultHome() }, userDataDir);
}

export async function install(flags: Flags): Promise<void> {
  const { browsers, folder } = await registryFor(flags).install();
  console.log(`The host is registered with ${browsers.join(', ')}. Now load the extension:

1. Open chrome://extensions and turn on Developer mode.
2. Press "Load unpacked" and choose ${folder}
3. Pin Chaperone to the toolbar and press it. Press Pair, and confirm in the app.`);
}

export async function uninstall(flags: Flags): Promise<void> {
  await registryFor(flags).uninstall();
  console.log('The host is removed. Remove the extension itself at chrome://extensions.');
}

export function host(origin: string): Promise<void> {
  const { stdin: input, stdout: output } = process;
  return runNativeHost({ home: defaultHome(), origin, input, output });
}
