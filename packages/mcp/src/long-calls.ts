// Some hosts end a call after about a minute, whatever progress is sent. So a call that takes longer
// is answered early and goes on. The same call made again picks it up, and does nothing twice.
import { isDeepStrictEqual } from 'node:util';
import type { Safe } from '@chaperone/core';
import { joinSafe, safe, type ToolResult } from '@chaperone/tools';

export interface Request {
  name: string;
  input: Record<string, unknown>;
}

interface Parked {
  request: Request;
  result: Promise<ToolResult>;
  stop: AbortController;
  isOver: boolean;
}

const PATIENCE_MS = 45_000;
const AGAIN = safe`Make the same call again, with the same arguments, to go on waiting. That asks and does nothing twice.`;

export class LongCalls {
  readonly #run: (request: Request, signal: AbortSignal) => Promise<ToolResult>;
  readonly #waitsForPerson: () => boolean;
  readonly #parked = new Set<Parked>();

  constructor(
    run: (request: Request, signal: AbortSignal) => Promise<ToolResult>,
    waitsForPerson: () => boolean,
  ) {
    this.#run = run;
    this.#waitsForPerson = waitsForPerson;
  }

  async call(request: Request, signal: AbortSignal): Promise<ToolResult> {
    const earlier = [...this.#parked];
    const same = earlier.find((each) => isDeepStrictEqual(each.request, request));
    if (same) return this.#wait(same, signal);
    if (earlier.some(({ isOver }) => !isOver)) {
      const text = safe`This call was not made, because an earlier one is ${this.#state()}. Repeat that one to wait for it.`;
      return { text, fault: 'failed', pageReplaced: false };
    }
    // The client has moved on, and must still learn how the earlier call ended.
    this.#parked.clear();
    const call = this.#start(request);
    const endings = await Promise.all(earlier.map(({ result }) => endingOf(result)));
    const result = await this.#wait(call, signal);
    return { ...result, text: joinSafe([...endings, result.text], '\n\n') };
  }

  #state(): Safe {
    return this.#waitsForPerson() ? safe`still waiting for the person` : safe`still under way`;
  }

  #start(request: Request): Parked {
    const stop = new AbortController();
    const result = this.#run(request, stop.signal).finally(() => (call.isOver = true));
    const call: Parked = { request, result, stop, isOver: false };
    return call;
  }

  /** A client that cancels while it waits stops the call. */
  async #wait(call: Parked, signal: AbortSignal): Promise<ToolResult> {
    const cancel = (): void => call.stop.abort();
    if (signal.aborted) cancel();
    signal.addEventListener('abort', cancel);
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<undefined>(
      (resolve) => (timer = setTimeout(() => resolve(undefined), PATIENCE_MS)),
    );
    try {
      const result = await Promise.race([call.result, late]);
      if (result) {
        this.#parked.delete(call);
        return result;
      }
      this.#parked.add(call);
      return { text: safe`Not finished: ${this.#state()}. ${AGAIN}`, pageReplaced: false };
    } catch (error) {
      this.#parked.delete(call);
      throw error;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', cancel);
    }
  }
}

async function endingOf(result: Promise<ToolResult>): Promise<Safe> {
  const [ended] = await Promise.allSettled([result]);
  const text = ended.status === 'fulfilled' ? ended.value.text : safe`It failed.`;
  return safe`The earlier call that was still waiting has ended. Do not repeat it. Its result:\n${text}`;
}
