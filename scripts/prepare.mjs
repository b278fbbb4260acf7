// A build is wanted for `npm run package:cli`, and for an install from a git URL, which starts in
// another folder. After an install in the checkout it would only be in the way.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { mustRun, root } from './setup/commands.mjs';

const startedIn = path.join(realpathSync(process.env.INIT_CWD ?? root), path.sep);
const isPacking = ['pack', 'publish'].includes(process.env.npm_command);
if (isPacking || !startedIn.startsWith(root)) {
  // `npm pack --json` owns stdout.
  mustRun('npm', ['run', '--silent', 'build'], { stdio: ['ignore', 2, 2] });
}
