import { EXIT_BY_STATUS } from './exit-codes.ts';

/** The first Ctrl-C or SIGTERM calls `windDown`, and the second ends the process. A closed terminal only winds down. */
export function onInterrupt(windDown: () => void): void {
  let interrupts = 0;
  // Not `once`: the vault's lock library ends the process when it finds no other listener.
  const listener = (): void =>
    ++interrupts === 1 ? windDown() : process.exit(EXIT_BY_STATUS.stopped);
  process.on('SIGINT', listener).on('SIGTERM', listener);
  // The shell and the system may each send one, and there may be nowhere left to write to.
  process.on('SIGHUP', () => {
    if (interrupts > 0) return;
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
    listener();
  });
}

/** Makes Ctrl-Z wait for `prepare` before it suspends the process. */
export function beforeSuspending(prepare: () => Promise<unknown>): void {
  process.on('SIGTSTP', () => void prepare().finally(() => process.kill(process.pid, 'SIGSTOP')));
}
