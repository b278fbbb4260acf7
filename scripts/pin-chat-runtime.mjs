// Pins the on-device chat runtime: node scripts/pin-chat-runtime.mjs VERSION
// npm resolves node-llama-cpp and fetches each package. This records their sizes and hashes, so that
// the app can install the same files where there is no npm.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fail, mustRun, root } from './setup/commands.mjs';

const TARGET = path.join(root, 'packages/providers/src/local/runtime-packages.json');
// The CUDA builds are left out for their size. Vulkan drives the same cards.
const BUILDS = {
  '@node-llama-cpp/linux-arm64': 'linux-arm64',
  '@node-llama-cpp/linux-x64': 'linux-x64',
  '@node-llama-cpp/linux-x64-vulkan': 'linux-x64',
  '@node-llama-cpp/mac-arm64-metal': 'darwin-arm64',
  '@node-llama-cpp/mac-x64': 'darwin-x64',
  '@node-llama-cpp/win-arm64': 'win32-arm64',
  '@node-llama-cpp/win-x64': 'win32-x64',
  '@node-llama-cpp/win-x64-vulkan': 'win32-x64',
};

const version = process.argv[2] ?? fail('Give the version of node-llama-cpp to pin.');
const cwd = mkdtempSync(path.join(tmpdir(), 'chaperone-pin-'));
process.on('exit', () => rmSync(cwd, { recursive: true, force: true }));
writeFileSync(path.join(cwd, 'package.json'), '{}');
const resolveOnly = ['--package-lock-only', '--ignore-scripts', '--no-audit', '--no-fund'];
mustRun('npm', ['install', ...resolveOnly, `node-llama-cpp@${version}`], { cwd });

const wanted = Object.entries(JSON.parse(readFileSync(`${cwd}/package-lock.json`, 'utf8')).packages)
  .map(([folder, entry]) => ({ ...entry, folder, name: folder.split('node_modules/').at(-1) }))
  .filter(({ folder, name, optional }) => folder && (!optional || name in BUILDS));
const specs = wanted.map((entry) => `${entry.name}@${entry.version}`);
execFileSync('npm', ['pack', '--silent', ...new Set(specs)], { cwd });

const packages = wanted.map((entry) => {
  const file = `${entry.name.replace('@', '').replace('/', '-')}-${entry.version}.tgz`;
  const bytes = readFileSync(path.join(cwd, file));
  return {
    name: entry.name,
    version: entry.version,
    folder: entry.folder,
    platform: BUILDS[entry.name],
    size: bytes.length,
    sha256: createHash('sha256').update(bytes).digest('hex'),
  };
});
writeFileSync(TARGET, `${JSON.stringify(packages, undefined, 2)}\n`);
