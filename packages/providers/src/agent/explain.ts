import { stripVTControlCharacters } from 'node:util';
import { ChaperoneError, hasCode, isRecord, messageOf } from '@chaperone/core';
import { quote } from '../explain-fault.ts';
import type { Exit } from './agent-process.ts';
import { knownAgent } from './known-agents.ts';

const AUTH_REQUIRED = -32_000;
const SIGNED_OUT = /auth(entication)? (is )?required|not (logged|signed) in|(log|sign) ?in first/i;
const LAST_WORDS_LENGTH = 280;

export interface AgentName {
  name: string;
  command: string[];
}

const failure = (message: string): ChaperoneError => new ChaperoneError('failed', message);

function signedOut({ name, command }: AgentName, said: string): ChaperoneError {
  const how = knownAgent(command)?.signIn;
  const next = how ? `Run "${how}" in a terminal and sign in` : 'Sign in to it in a terminal';
  return failure(`${name} is not signed in${quote(said)}. ${next}, then try again.`);
}

export function explainExit(agent: AgentName, exit: Exit): ChaperoneError {
  const { name, command } = agent;
  if (exit.kind === 'ended') {
    const said = stripVTControlCharacters(exit.output)
      .replace(/^\s+at .*$/gm, '')
      .trim()
      .slice(-LAST_WORDS_LENGTH);
    if (SIGNED_OUT.test(said)) return signedOut(agent, said);
    return failure(
      `${name} exited unexpectedly, with ${exit.how}${quote(said)}. ` +
        'Run its command in a terminal to see why, update it, and try again.',
    );
  }
  if (!hasCode(exit.error, 'ENOENT')) {
    return failure(
      `${name} could not be started${quote(exit.error.message)}. Check that ${command[0]} is a program that you may run.`,
    );
  }
  const npmPackage = knownAgent(command)?.npmPackage;
  const install = npmPackage ? `Install it with "npm install -g ${npmPackage}"` : 'Install it';
  return new ChaperoneError(
    'bad-input',
    `The program ${command[0]} was not found. ${install}, or give its full path in the command.`,
  );
}

/** An error with which the agent answered a request. */
export function explainError(agent: AgentName, error: unknown): ChaperoneError {
  if (error instanceof ChaperoneError) return error;
  const { code, data } = isRecord(error) ? error : {};
  const said = data ? `${messageOf(error)} ${JSON.stringify(data)}` : messageOf(error);
  if (code === AUTH_REQUIRED || SIGNED_OUT.test(said)) return signedOut(agent, said);
  return failure(
    `${agent.name} reported an error${quote(said)}. Check that it works in a terminal, and try again.`,
  );
}

export function explainSilence(
  { name }: AgentName,
  seconds: number,
  isUp: boolean,
): ChaperoneError {
  const next = isUp
    ? "Check that it works in a terminal, or raise the provider's timeout."
    : 'Check that its command starts it in Agent Client Protocol mode, as --acp often does, and that it is signed in.';
  return failure(`${name} did not answer for ${seconds} s. ${next}`);
}
