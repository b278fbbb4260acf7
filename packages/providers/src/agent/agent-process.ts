import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { McpServerStdio } from '@agentclientprotocol/sdk';
import { delay, hasCode } from '@chaperone/core';
import spawn from 'cross-spawn';
import type { Restrictions } from './known-agents.ts';

const KEPT_OUTPUT_LENGTH = 2000;
const LEAVING_MS = 1000;

export type Exit =
  | { kind: 'not-started'; error: Error }
  /** `output` is the end of what it wrote to standard error. */
  | { kind: 'ended'; how: string; output: string };

export interface AgentProcess extends Pick<ChildProcessWithoutNullStreams, 'stdin' | 'stdout'> {
  /** Empty when it starts. */
  workingFolder: string;
  exited: Promise<Exit>;
  /** Asks it to leave, then ends it and all that it started. */
  stop(): Promise<void>;
}

/** The person's own environment, which holds the agent's sign-in, less what is Chaperone's. */
function inheritedEnvironment(): NodeJS.ProcessEnv {
  const isOurs = (name: string): boolean => /^(CHAPERONE_|ELECTRON_|(OLD)?PWD$)/.test(name);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs(name)));
}

function killTree(pid: number): void {
  if (process.platform === 'win32') {
    spawn.sync('taskkill', ['/pid', String(pid), '/t', '/f']);
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch (error) {
    // The group has gone already. macOS says EPERM while its last member is a zombie.
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
  }
}

/** Starts the program in a new, empty folder inside `folder`. No shell reads the command. */
export async function startAgentProcess(
  [program = '', ...args]: string[],
  restrictions: Restrictions,
  folder: string,
  server: McpServerStdio,
): Promise<AgentProcess> {
  const workingFolder = path.join(folder, 'work');
  await mkdir(workingFolder);
  for (const [name, text] of Object.entries(restrictions.files?.(server) ?? {})) {
    await writeFile(path.join(folder, name), text);
  }
  const child = spawn(program, [...args, ...(restrictions.args ?? [])], {
    cwd: workingFolder,
    env: { ...inheritedEnvironment(), ...restrictions.env, PWD: workingFolder },
    // A group of its own, because most agents are a launcher that starts the real program.
    detached: process.platform !== 'win32',
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;

  let output = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    output = (output + text).slice(-KEPT_OUTPUT_LENGTH);
  });
  // A write to a program that has ended fails, and `exited` tells why it ended.
  child.stdin.on('error', () => child.stdin.destroy());
  const exited = new Promise<Exit>((resolve) => {
    child.on('error', (error) => resolve({ kind: 'not-started', error }));
    child.once('exit', (code, signal) => {
      const report = (): void => resolve({ kind: 'ended', how: signal ?? `code ${code}`, output });
      // Its last words may still be in the pipes, which a child of its own could hold open for ever.
      child.once('close', report);
      setTimeout(report, LEAVING_MS).unref();
    });
  });
  return {
    stdin: child.stdin,
    stdout: child.stdout,
    workingFolder,
    exited,
    async stop() {
      child.stdin.end();
      await Promise.race([exited, delay(LEAVING_MS)]);
      if (child.pid !== undefined) killTree(child.pid);
      await exited;
    },
  };
}
