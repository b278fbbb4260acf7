import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const ELSEWHERE = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

export function chromiumPath(): string {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = [process.env.CHAPERONE_CHROME ?? '', ...onPath, ...ELSEWHERE].find(existsSync);
  if (!found) throw new Error('No Chrome was found. Set CHAPERONE_CHROME to its executable.');
  return found;
}

/** Flags that keep a test browser to this machine and away from the real keyring. */
export const QUIET_FLAGS = [
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
  '--password-store=basic',
  '--use-mock-keychain',
  '--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export interface TestChromium {
  /** The `http://` DevTools endpoint. */
  endpoint: string;
  profile: string;
  stop(): Promise<void>;
}

/** A real Chromium with a throwaway profile. It is headless unless `env` gives it a screen. */
export async function startChromium(
  options: { flags?: string[]; profile?: string; env?: Record<string, string> } = {},
): Promise<TestChromium> {
  const profile = options.profile ?? (await mkdtemp(path.join(tmpdir(), 'chaperone-chromium-')));
  const flags = [
    ...(options.env ? [] : ['--headless']),
    '--remote-debugging-port=0',
    '--window-size=1280,800',
  ];
  const child = spawn(
    chromiumPath(),
    [
      ...QUIET_FLAGS,
      ...flags,
      `--user-data-dir=${profile}`,
      ...(options.flags ?? []),
      'about:blank',
    ],
    { stdio: ['ignore', 'ignore', 'pipe'], env: options.env },
  );
  const exited = once(child, 'exit');
  const host = await new Promise<string>((resolve, reject) => {
    let output = '';
    child.stderr.on('data', (chunk: Buffer) => {
      output = (output + chunk.toString()).slice(-4000);
      const found = /DevTools listening on ws:\/\/([^/]+)\//.exec(output)?.[1];
      if (found) resolve(found);
    });
    exited.then(() => reject(new Error(`Chromium did not start:\n${output}`)), reject);
  });
  return {
    endpoint: `http://${host}`,
    profile,
    async stop() {
      child.kill('SIGKILL');
      await exited;
      await rm(profile, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
