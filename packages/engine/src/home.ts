import { homedir } from 'node:os';
import path from 'node:path';

/** The data folder: `CHAPERONE_HOME`, else the platform's usual place. */
export function defaultHome(): string {
  const { CHAPERONE_HOME, APPDATA, XDG_DATA_HOME } = process.env;
  if (CHAPERONE_HOME) return path.resolve(CHAPERONE_HOME);
  if (process.platform === 'darwin') {
    return path.join(homedir(), 'Library', 'Application Support', 'Chaperone');
  }
  if (process.platform === 'win32') {
    return path.join(APPDATA || path.join(homedir(), 'AppData', 'Roaming'), 'Chaperone');
  }
  return path.join(XDG_DATA_HOME || path.join(homedir(), '.local', 'share'), 'chaperone');
}

export const diagnosticLogOf = (home: string): string => path.join(home, 'logs', 'diagnostic.log');
