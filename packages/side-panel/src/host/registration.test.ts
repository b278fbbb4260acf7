import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { EXTENSION_ORIGIN } from './identity.ts';
import { HostRegistry } from './registration.ts';

let root: string;
beforeEach(() => {
  root = mkdtempSync(path.join(tmpdir(), "chaperone it's $here "));
  return () => rmSync(root, { recursive: true, force: true });
});

const installation = () => ({
  program: process.execPath,
  script: path.join(root, 'app.asar/dist/cli/chaperone.js'),
  home: path.join(root, 'data'),
});
const manifests = () =>
  readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('app.chaperone.host.json'),
  );

const BRAVE = 'BraveSoftware/Brave-Browser';
test.each([
  ['linux', '.config/*', ['google-chrome', 'chromium', 'microsoft-edge', BRAVE]],
  [
    'darwin',
    'Library/Application Support/*',
    ['Google/Chrome', 'Chromium', 'Microsoft Edge', BRAVE],
  ],
  ['win32', 'AppData/Local/*/User Data', ['Google/Chrome', 'Chromium', 'Microsoft/Edge', BRAVE]],
] as const)(
  'on %s it registers with four browsers, and uninstalls',
  async (platform, pattern, names) => {
    const folders = names.map((name) => pattern.replace('*', name));
    for (const folder of folders) mkdirSync(path.join(root, folder), { recursive: true });
    const reg = vi.fn<(args: string[]) => Promise<void>>(async () => {});
    const registry = new HostRegistry(installation(), undefined, {
      platform,
      home: root,
      env: {},
      reg,
    });
    const keysOf = (verb: string) =>
      new Set(reg.mock.calls.filter(([args]) => args[0] === verb).map(([args]) => args[1]));

    expect(await registry.install()).toEqual({
      browsers: ['Google Chrome', 'Chromium', 'Microsoft Edge', 'Brave'],
      folder: path.join(root, 'app.asar.unpacked/dist/extension'),
    });
    expect(
      manifests()
        .map((file) => path.join(file, '../..'))
        .sort(),
    ).toEqual(folders.sort());
    expect(keysOf('add').size).toBe(platform === 'win32' ? 4 : 0);

    await registry.uninstall();
    expect(manifests()).toEqual([]);
    expect(keysOf('delete')).toEqual(keysOf('add'));
  },
);

test('with no browser it says so', async () => {
  const machine = { platform: 'linux' as const, home: root, env: {}, reg: vi.fn() };
  await expect(new HostRegistry(installation(), undefined, machine).install()).rejects.toThrow(
    '--user-data-dir',
  );
});

test.skipIf(process.platform === 'win32')(
  'the launcher starts the host from any path, and removes itself once Chaperone is gone',
  async () => {
    const { script, home } = installation();
    mkdirSync(path.dirname(script), { recursive: true });
    writeFileSync(script, 'console.log(process.env.CHAPERONE_HOME, ...process.argv.slice(2))');
    await new HostRegistry(installation(), path.join(root, 'profile')).install();
    const manifest = JSON.parse(readFileSync(path.join(root, manifests()[0]!), 'utf8'));
    expect(manifest.allowed_origins).toEqual([EXTENSION_ORIGIN]);
    const start = () => spawnSync(manifest.path, [EXTENSION_ORIGIN]).stdout.toString().trim();
    expect(start()).toBe(`${home} extension host ${EXTENSION_ORIGIN}`);

    rmSync(path.join(root, 'app.asar'), { recursive: true });
    start();
    expect(readdirSync(path.dirname(manifest.path))).toEqual([]);
  },
);
