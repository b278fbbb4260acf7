import { on, once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { ChaperoneError, faultOf, withDeadline } from '@chaperone/core';
import type { SandboxMessage } from './sandbox-thread.ts';

const COMPUTING_MS = 10_000;
const MEMORY_MB = 64;

async function startThread(): Promise<Worker> {
  const { default: thread } = await import('./sandbox-thread.ts?thread-script');
  const worker = new Worker(thread, {
    eval: true,
    execArgv: [],
    env: {},
    workerData: MEMORY_MB * 2 ** 20,
    // Stdout is an MCP client's.
    stdout: true,
    stderr: true,
  });
  // It has loaded QuickJS when it first speaks.
  await once(worker, 'message');
  worker.unref();
  return worker;
}

let spare: Promise<Worker> | undefined;

/** A thread takes a tenth of a second to start, so the next batch's waits for it. No thread serves two. */
export function prepareSandbox(): void {
  spare ??= startThread();
  // The batch that takes it reports a failure.
  void Promise.allSettled([spare]);
}

/**
 * Runs a script on a thread of its own, which is ended whatever the script does. The time that `answer`
 * takes is not counted. If `answer` rejects, the script ends there.
 */
export async function runInSandbox(
  script: string,
  answer: (question: string) => Promise<string>,
  signal: AbortSignal | undefined,
  computingMs = COMPUTING_MS,
): Promise<string> {
  const starting = spare ?? startThread();
  spare = undefined;
  const worker = await starting;
  let leftMs = computingMs;
  const next = async (messages: AsyncIterator<unknown>): Promise<SandboxMessage> => {
    const since = performance.now();
    try {
      const ms = Math.max(leftMs, 0);
      const { value } = await withDeadline(messages.next(), { label: 'The code', ms });
      return (value as SandboxMessage[])[0] as SandboxMessage;
    } catch (error) {
      if (faultOf(error) !== 'timeout') throw error;
      throw new ChaperoneError(
        'timeout',
        `The code reached its time limit: ${computingMs / 1000} seconds of computing. Look for a loop that does not end.`,
      );
    } finally {
      leftMs -= performance.now() - since;
    }
  };
  try {
    const messages = on(worker, 'message', { signal });
    worker.ref();
    worker.postMessage(script);
    for (;;) {
      const message = await next(messages);
      if (message.type === 'done') return message.text;
      if (message.type === 'failed') throw new ChaperoneError('failed', message.text);
      if (message.type === 'out-of-memory')
        throw new ChaperoneError('failed', `The code reached its memory limit of ${MEMORY_MB} MB.`);
      if (message.type === 'ask') worker.postMessage(await answer(message.text));
    }
  } finally {
    void worker.terminate();
  }
}
