// Records a job once and replays it with other inputs, with no provider set up. The site's own
// records say whether each replay worked.
//   npm run build && node bench/run.mjs workflows [--python PATH] [--runs 20]
// With --python, an interpreter that has Django, the job is done in Django's admin site.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isFinished } from '@chaperone/core';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import type { Page } from 'playwright-core';
import { startChromium } from '../e2e/rig/chromium.ts';
import { startTestEngine } from '../e2e/rig/engine.ts';
import { addPlayer, CLUB_LOGIN, SHUFFLED_CLUB } from '../e2e/rig/shuffled-club.ts';
import { startSite } from '../e2e/rig/site.ts';
import { play, record } from '../e2e/rig/workflows.ts';
import { addStaff, DJANGO_LOGIN, startDjango } from './workflows/django.ts';

interface Chore {
  name: string;
  url: string;
  login: { username: string; password: string };
  job(page: Page): Promise<void>;
  /** The inputs of a replay, and whether the site now has exactly those. */
  replay(number: number): { inputs: Record<string, string>; worked(): boolean };
  stop(): unknown;
}

const FIRST_NAMES = ['Tam', 'Zoë', 'Oluwaseun', 'Mei', 'Jean-Luc'];
const LAST_NAMES = ['Orsk', 'O’Hara', 'Müller', 'de la Cruz'];

function personOf(number: number): { first: string; last: string; email: string } {
  const [first = '', last = ''] = [FIRST_NAMES[number % 5], LAST_NAMES[number % 4]];
  return { first, last, email: `person${number}@mail.example` };
}

async function clubChore(): Promise<Chore> {
  const site = await startSite(SHUFFLED_CLUB);
  const signedIn = (): boolean => {
    const sent = new URLSearchParams(
      site.requests.findLast((each) => each.path === '/teams')?.body,
    );
    return sent.get('user') === CLUB_LOGIN.username && sent.get('pass') === CLUB_LOGIN.password;
  };
  return {
    name: 'Shuffled club',
    url: site.url(),
    login: CLUB_LOGIN,
    job: addPlayer,
    replay(number) {
      const { first, last, email } = personOf(number);
      const [name, shirt] = [`${first} ${last}`, `0${number}`];
      const wanted = { name, email, shirt, position: 'Keeper', paid: 'on' };
      const isIt = ({ path: address, body }: { path: string; body: string }): boolean =>
        address === '/join?team=Seniors' &&
        isDeepStrictEqual(Object.fromEntries(new URLSearchParams(body)), wanted);
      return {
        inputs: { full_name: name, email, shirt, position: 'Keeper', paid_up: 'yes' },
        worked: () => signedIn() && site.requests.filter(isIt).length === 1,
      };
    },
    stop: () => site.stop(),
  };
}

async function djangoChore(python: string, folder: string): Promise<Chore> {
  const django = await startDjango(python, folder);
  return {
    name: `Django ${django.version}`,
    url: `${django.origin}/admin/`,
    login: DJANGO_LOGIN,
    job: addStaff,
    replay(number) {
      const { first, last, email } = personOf(number);
      const user = { username: `staff${number}`, first_name: first, last_name: last };
      const password = `Medlar-${number}-and-wrens`;
      return {
        inputs: {
          ...user,
          email_address: email,
          password,
          password_confirmation: password,
          staff_status: 'yes',
        },
        worked: () =>
          django
            .users()
            .some((each) => isDeepStrictEqual(each, { ...user, email, is_staff: true })),
      };
    },
    stop: () => django.stop(),
  };
}

const { values: flags } = parseArgs({
  options: { python: { type: 'string' }, runs: { type: 'string', default: '20' } },
});
const folder = await mkdtemp(path.join(tmpdir(), 'chaperone-bench-'));
const passphraseFile = path.join(folder, 'passphrase');
await writeFile(passphraseFile, 'a passphrase for a benchmark');
const chore = await (flags.python ? djangoChore(path.resolve(flags.python), folder) : clubChore());
const chromium = await startChromium();
const engine = await startTestEngine(chromium.endpoint, { passphraseFile });
try {
  const { name, url, login } = chore;
  // Anything that the approval given ahead does not cover fails the replay at once.
  await engine.send('settings.update', { changes: { approvalSeconds: 1 } });
  await engine.send('vault.save', {
    entry: { kind: 'login', name: 'Office', origin: url, ...login },
  });
  const { id, text, steps } = await record(
    engine,
    { name, url, endpoint: chromium.endpoint },
    (page) => chore.job(page),
  );
  console.log(text);
  await engine.send('workflow.approveAhead', { id, text });
  const seconds: number[] = [];
  for (let number = 1; number <= Number(flags.runs); number++) {
    const replay = chore.replay(number);
    const startedAt = performance.now();
    const { status, answer } = await play(engine, { id, inputs: replay.inputs });
    const took = (performance.now() - startedAt) / 1000;
    if (isFinished(status) && replay.worked()) seconds.push(took);
    else console.log(`Replay ${number} did not work: ${status}, ${answer}`);
  }
  const median = seconds.toSorted((a, b) => a - b)[seconds.length >> 1]?.toFixed(1);
  console.log(
    `${name}: ${steps.length} steps, ${seconds.length} of ${flags.runs} replays worked, median ${median} s.`,
  );
  process.exitCode = seconds.length === Number(flags.runs) ? 0 : 1;
} finally {
  await engine.discard();
  await Promise.all([chromium.stop(), chore.stop()]);
  await rm(folder, { recursive: true, force: true });
}
