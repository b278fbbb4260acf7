import { ChaperoneError } from './errors.ts';

export interface Deadline {
  /** What is being waited for, as the subject of "… took more than 5 s". */
  label: string;
  ms: number;
  signal?: AbortSignal | undefined;
}

/** A timer that is set for more than 24.8 days overflows, and fires at once. */
export function timerMs(ms: number): number {
  return Math.min(ms, 2 ** 31 - 1);
}

/** Settles with the work, or rejects as soon as the signal aborts. The work itself is not cancelled. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise<T>((resolve, reject) => {
    const stop = (): void =>
      reject(
        signal.reason instanceof ChaperoneError
          ? signal.reason
          : new ChaperoneError('stopped', 'Stopped.'),
      );
    if (signal.aborted) stop();
    else signal.addEventListener('abort', stop, { once: true });
    work.finally(() => signal.removeEventListener('abort', stop)).then(resolve, reject);
  });
}

export async function withDeadline<T>(work: Promise<T>, deadline: Deadline): Promise<T> {
  const { label, ms, signal } = deadline;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    const message = `${label} took more than ${Number((ms / 1000).toFixed(1))} s.`;
    timer = setTimeout(() => reject(new ChaperoneError('timeout', message)), timerMs(ms));
  });
  try {
    return await unlessAborted(Promise.race([work, late]), signal);
  } finally {
    clearTimeout(timer);
  }
}

export async function delay(ms: number, signal?: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    await unlessAborted(
      new Promise((resolve) => (timer = setTimeout(resolve, timerMs(ms)))),
      signal,
    );
  } finally {
    clearTimeout(timer);
  }
}
