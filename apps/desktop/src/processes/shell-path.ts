import { withDeadline } from '@chaperone/core';
import path from 'node:path';
import { shellPath } from 'shell-path';

const SHELL_MS = 10_000;

/**
 * An app that is started from the Finder or a launcher gets the system's PATH, without the folders
 * of Homebrew, npm and the like. This puts those of the person's login shell first.
 */
export async function adoptShellPath(): Promise<void> {
  // Started from a terminal, it has the PATH that the person wanted for it.
  if (process.platform === 'win32' || process.env.TERM) return;
  const asking = withDeadline(shellPath(), { label: 'The login shell', ms: SHELL_MS });
  // Without an answer, a program that is then not found asks for its full path.
  const [answer] = await Promise.allSettled([asking]);
  if (answer.status === 'rejected') return;
  const folders = [answer.value, process.env.PATH].flatMap((list) => list?.split(path.delimiter));
  process.env.PATH = [...new Set(folders)].filter(Boolean).join(path.delimiter);
}
