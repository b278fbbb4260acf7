import { spawn } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import type { Readable, Writable } from 'node:stream';
import { ChaperoneError } from '@chaperone/core';
import type { Transport } from '../cdp/connection.ts';
import { Bystanders } from '../guards/bystanders.ts';
import { findBrowsers } from './installed.ts';

export interface Launched {
  transport: Transport;
  /** Resolves, with the reason, once the browser has ended. */
  ended: Promise<string>;
  kill(): void;
}

const HEADLESS_FLAGS = [
  '--headless',
  '--window-size=1280,900',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  // With no window there is nobody to answer a keyring's prompt.
  '--password-store=basic',
  '--use-mock-keychain',
];

async function chooseExecutable(named: string | undefined): Promise<string> {
  const executable =
    named ||
    process.env.CHAPERONE_CHROME ||
    (await findBrowsers()).find((each) => each.executable)?.executable;
  if (executable) return executable;
  throw new ChaperoneError(
    'failed',
    'No Chrome, Chromium, Edge or Brave was found. Install one, or set CHAPERONE_CHROME to its program.',
  );
}

/** Starts a browser on a profile of its own. It talks over a pipe, so no other program can attach. */
export async function launchBrowser(
  profile: string,
  options: { executable?: string | undefined; headless?: boolean | undefined },
): Promise<Launched> {
  const executable = await chooseExecutable(options.executable);
  await mkdir(profile, { recursive: true, mode: 0o700 });
  const flags = [
    `--user-data-dir=${profile}`,
    '--remote-debugging-pipe',
    // The pipe would set `navigator.webdriver`, and some sites then refuse the person's own sign-in.
    '--disable-blink-features=AutomationControlled',
    '--no-first-run',
    '--no-default-browser-check',
    ...(options.headless ? HEADLESS_FLAGS : []),
    // Chrome does not start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
  const child = spawn(executable, [...flags, 'about:blank'], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  const toBrowser = child.stdio[3] as Writable;
  const fromBrowser = (child.stdio[4] as Readable).setEncoding('utf8');
  let complaints = '';
  child.stderr?.on(
    'data',
    (chunk: Buffer) => (complaints = (complaints + chunk.toString()).slice(-400)),
  );
  const ended = new Promise<string>((resolve) => {
    child.once('error', ({ message }) =>
      resolve(`${executable} could not be started (${message}).`),
    );
    child.once('exit', () => {
      const lastWords = complaints.trim().split('\n').at(-1) || 'it gave no reason';
      resolve(
        `${executable} ended (${lastWords}). If a window of this profile is open, close it first.`,
      );
    });
  });
  // A broken pipe means that the browser has ended, which `ended` reports.
  for (const pipe of [toBrowser, fromBrowser]) pipe.on('error', () => pipe.destroy());

  const send = (message: string): void => void toBrowser.write(`${message}\0`);
  const transport: Transport = {
    send,
    onMessage(listener) {
      const bystanders = new Bystanders({ toChrome: send, toHost: listener });
      let partial = '';
      fromBrowser.on('data', (chunk: string) => {
        const pieces = chunk.split('\0');
        pieces[0] = partial + pieces[0];
        partial = pieces.pop() ?? '';
        for (const message of pieces) bystanders.receive(message);
      });
    },
    onClose: (listener) => void ended.then(listener),
    // Chrome quits, cleanly, when its pipe closes.
    close: () => toBrowser.end(),
  };
  return { transport, ended, kill: () => child.kill('SIGKILL') };
}
