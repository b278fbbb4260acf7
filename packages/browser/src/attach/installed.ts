import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { homedir } from 'node:os';
import path from 'node:path';
import { hasCode, type InstalledBrowser } from '@chaperone/core';

interface Product {
  name: string;
  scheme: string;
  linux: { commands: string[]; folder: string; sandboxed: string[] };
  darwin: { app: string; folder: string };
  win32: { folder: string; program: string };
}

const PRODUCTS: Product[] = [
  {
    name: 'Google Chrome',
    scheme: 'chrome',
    linux: {
      commands: ['google-chrome', 'google-chrome-stable'],
      folder: 'google-chrome',
      sandboxed: ['.var/app/com.google.Chrome/config/google-chrome'],
    },
    darwin: { app: 'Google Chrome', folder: 'Google/Chrome' },
    win32: { folder: 'Google/Chrome', program: 'chrome.exe' },
  },
  {
    name: 'Chromium',
    scheme: 'chrome',
    linux: {
      commands: ['chromium', 'chromium-browser'],
      folder: 'chromium',
      sandboxed: [
        'snap/chromium/common/chromium',
        '.var/app/org.chromium.Chromium/config/chromium',
      ],
    },
    darwin: { app: 'Chromium', folder: 'Chromium' },
    win32: { folder: 'Chromium', program: 'chrome.exe' },
  },
  {
    name: 'Microsoft Edge',
    scheme: 'edge',
    linux: {
      commands: ['microsoft-edge', 'microsoft-edge-stable'],
      folder: 'microsoft-edge',
      sandboxed: ['.var/app/com.microsoft.Edge/config/microsoft-edge'],
    },
    darwin: { app: 'Microsoft Edge', folder: 'Microsoft Edge' },
    win32: { folder: 'Microsoft/Edge', program: 'msedge.exe' },
  },
  {
    name: 'Brave',
    scheme: 'brave',
    linux: {
      commands: ['brave-browser', 'brave'],
      folder: 'BraveSoftware/Brave-Browser',
      sandboxed: ['.var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser'],
    },
    darwin: { app: 'Brave Browser', folder: 'BraveSoftware/Brave-Browser' },
    win32: { folder: 'BraveSoftware/Brave-Browser', program: 'brave.exe' },
  },
];

export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

function placesOf(
  product: Product,
  { platform, home, env }: Machine,
): { programs: string[]; folders: string[] } {
  if (platform === 'darwin') {
    const { app, folder } = product.darwin;
    const roots = ['/Applications', path.join(home, 'Applications')];
    return {
      programs: roots.map((root) => path.join(root, `${app}.app/Contents/MacOS`, app)),
      folders: [path.join(home, 'Library/Application Support', folder)],
    };
  }
  if (platform === 'win32') {
    const { folder, program } = product.win32;
    const local = env.LOCALAPPDATA ?? path.join(home, 'AppData/Local');
    const roots = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], local].filter(
      (root) => root !== undefined,
    );
    return {
      programs: roots.map((root) => path.join(root, folder, 'Application', program)),
      folders: [path.join(local, folder, 'User Data')],
    };
  }
  const { commands, folder, sandboxed } = product.linux;
  const searchPath = (env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return {
    programs: commands.flatMap((command) => searchPath.map((each) => path.join(each, command))),
    folders: [
      path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), folder),
      ...sandboxed.map((each) => path.join(home, each)),
    ],
  };
}

/** The address in a data folder's port file. The file outlives the Chrome that wrote it. */
export async function readPortFile(dataFolder: string): Promise<URL | undefined> {
  try {
    const text = await readFile(path.join(dataFolder, 'DevToolsActivePort'), 'utf8');
    const [, port, route] = /^(\d+)\s+(\/devtools\/\S+)/.exec(text.trim()) ?? [];
    const address = `ws://127.0.0.1:${port}${route}`;
    return URL.canParse(address) ? new URL(address) : undefined;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES', 'EPERM')) return undefined;
    throw error;
  }
}

/** A bare TCP connection raises no Allow dialog. */
function isListening({ hostname, port }: URL): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host: hostname, port: Number(port), timeout: 2000 });
    const finish = (listening: boolean) => (): void => {
      socket.destroy();
      resolve(listening);
    };
    socket.on('connect', finish(true)).on('error', finish(false)).on('timeout', finish(false));
  });
}

export async function debuggingState(dataFolder: string): Promise<InstalledBrowser['debugging']> {
  const address = await readPortFile(dataFolder);
  if (!address) {
    const refusal = await readdir(dataFolder).catch((error: unknown) => error);
    return hasCode(refusal, 'EACCES', 'EPERM') ? 'denied' : 'off';
  }
  return (await isListening(address)) ? 'on' : 'stale';
}

export async function findBrowsers(
  machine: Machine = { platform: process.platform, home: homedir(), env: process.env },
): Promise<InstalledBrowser[]> {
  const found: InstalledBrowser[] = [];
  for (const product of PRODUCTS) {
    const { programs, folders } = placesOf(product, machine);
    const executable = programs.find((program) => existsSync(program));
    const dataFolder = folders.find((folder) => existsSync(folder)) ?? (executable && folders[0]);
    if (!dataFolder) continue;
    const switchUrl = `${product.scheme}://inspect/#remote-debugging`;
    const debugging = await debuggingState(dataFolder);
    found.push({ name: product.name, executable, dataFolder, debugging, switchUrl });
  }
  return found;
}
