import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { mustRun, say } from './commands.mjs';

const FROM_PYPI = ['wagtail==8.1.1', 'django==5.2.20', 'jupyterlab==4.7.0', 'aiosmtpd==1.4.6'];
const FROM_NPM = ['node-red@4.1.18'];

/** Installs the web apps that `npm run test:apps` drives, outside the checkout. Returns where. */
export function ensureTestApps() {
  const folder = path.join(homedir(), '.cache/chaperone/test-apps');
  const stamp = path.join(folder, 'installed');
  const wanted = [...FROM_PYPI, ...FROM_NPM].join('\n');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return folder;
  say('Installing Wagtail, JupyterLab and Node-RED');
  mkdirSync(folder, { recursive: true });
  mustRun('python3', ['-m', 'venv', path.join(folder, 'python')]);
  mustRun(path.join(folder, 'python/bin/pip'), ['install', '-qq', ...FROM_PYPI]);
  const quietly = ['--no-audit', '--no-fund', '--loglevel=error'];
  mustRun('npm', ['install', '--prefix', path.join(folder, 'node-red'), ...quietly, ...FROM_NPM]);
  writeFileSync(stamp, wanted);
  return folder;
}
