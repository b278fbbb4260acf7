import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { cli, root, run, say } from './setup/commands.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { setUpProject } from './setup/project.mjs';
import { ensureSystemPackages, FOR_BROWSING, FOR_THE_WINDOW } from './setup/system-packages.mjs';

const hasDisplay =
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** The stand-in is not ours to vouch for, so it gets no way to the person's data or keychain. */
function demoOnlyEnvironment() {
  const scratch = mkdtempSync(path.join(tmpdir(), 'chaperone-demo-'));
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const passphraseFile = path.join(scratch, 'passphrase');
  writeFileSync(passphraseFile, randomUUID());
  return {
    CHAPERONE_DEMO_ONLY: '1',
    CHAPERONE_HOME: path.join(scratch, 'home'),
    CHAPERONE_PASSPHRASE_FILE: passphraseFile,
    CHAPERONE_API_KEY: undefined,
  };
}

async function openApp() {
  ensureSystemPackages(FOR_THE_WINDOW);
  const { executable, official } = await ensureElectron();
  say(official ? 'Opening Chaperone' : 'Opening the demo only, in a throwaway data folder');
  // Editors built on Electron set ELECTRON_RUN_AS_NODE in their terminals.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return run(executable, [root, ...flags], {
    env: official ? env : { ...env, ...demoOnlyEnvironment() },
  });
}

ensureSystemPackages(FOR_BROWSING);
setUpProject({ forDevelopment: false });
if (hasDisplay) {
  process.exitCode = await openApp();
} else {
  say('There is no display, so the demo runs here in the terminal');
  process.exitCode = run(process.execPath, [cli, 'demo']);
}
