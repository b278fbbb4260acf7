import { run, say } from './setup/commands.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { setUpProject } from './setup/project.mjs';
import { ensureSystemPackages, FOR_TESTS } from './setup/system-packages.mjs';

// `test:guards` and `test:window` run these, which keeps this command under ten minutes.
const LONGER_SUITES = ['e2e/{hostile,writes}/**', 'e2e/app/!(main-job.test.ts)'];

ensureSystemPackages(FOR_TESTS);
setUpProject();
const { official } = await ensureElectron();
if (!official) say('The app is tested on the stand-in Electron, in throwaway data folders');
const vitest = 'node_modules/vitest/vitest.mjs';
const given = process.argv.slice(2);
const chosen = given.length > 0 ? given : LONGER_SUITES.flatMap((files) => ['--exclude', files]);
process.exitCode = run(process.execPath, [vitest, 'run', ...chosen]);
