import { readFileSync, rmSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const AGENT_PROGRAM = fileURLToPath(new URL('scripted-agent.mjs', import.meta.url));

export interface ScriptedAgent {
  command: string[];
  /** For the next time that it starts. */
  rescript(steps: object[]): void;
  /** Everything that it has logged. */
  log(): string;
  received(kind: string): any[];
}

/** An agent program for the length of one test. `scripted-agent.mjs` says what a step can be. */
export function scriptedAgent(steps: object[]): ScriptedAgent {
  const folder = mkdtempSync(path.join(tmpdir(), 'scripted-agent-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [logFile, scriptFile] = [path.join(folder, 'log'), path.join(folder, 'script')];
  const rescript = (next: object[]) => writeFileSync(scriptFile, JSON.stringify(next));
  const log = () => readFileSync(logFile, 'utf8');
  rescript(steps);
  writeFileSync(logFile, '');
  return {
    command: [process.execPath, AGENT_PROGRAM, logFile, scriptFile],
    rescript,
    log,
    received: (kind) =>
      log()
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
        .filter((entry) => entry.kind === kind)
        .map(({ value }) => value),
  };
}
