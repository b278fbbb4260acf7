import { ChaperoneError, type Safe, type SafeParts } from '@chaperone/core';
import type { ToolCall } from '@chaperone/providers';
import { joinSafe, safe } from '@chaperone/tools';

const REMEMBERED_MOVES = 12;
const REPEATS_PER_WARNING = 2;
const WARNINGS = 3;
// After this many failures in a row, one more counts as a repeat however it differs.
const FAILURES_FORGIVEN = 5;
// A clock on the page, or how long it took to make, is not progress.
const TICKING = /\b\d{1,2}:\d{2}(?::\d{2}(?:\.\d+)?)?|\b1\d{9}(?:\d{3})?\b|\b\d+(?:\.\d+)? ?ms\b/g;
const REF = /\be\d+\b/g;

interface Move {
  page: string;
  calls: string;
}

/** A page gets new refs at each load, so they are compared by their place on it. */
function byPlace(text: string, pageMap: string): string {
  const places = new Map(pageMap.match(REF)?.map((ref, place) => [ref, `#${place}`]));
  return text.replace(REF, (ref) => places.get(ref) ?? ref);
}

/** Notices a model that repeats itself, goes round in circles or waits for nothing. */
export class LoopWatch {
  #moves: Move[] = [];
  #repeats = 0;
  #failures = 0;
  #lastWasNew = false;

  /**
   * Takes a reply's calls, the page that they were chosen on, and whether they failed. Returns a
   * warning when one is due, and throws once three have been ignored.
   */
  observe(calls: SafeParts<ToolCall>[], pageMap: string, failed: boolean): Safe | undefined {
    const waits = calls.every(({ name }) => name.startsWith('wait'));
    const written = JSON.stringify(calls.map(({ name, input }) => [name, input]));
    const move = {
      // A call that keeps failing is stuck, however much the page moves around it.
      page: failed ? '' : byPlace(pageMap, pageMap).replace(TICKING, ''),
      calls: waits ? 'wait' : byPlace(written, pageMap),
    };
    const samePage = this.#moves.filter(({ page }) => page === move.page);
    const last = this.#moves.at(-1);
    const asBefore = last?.calls === move.calls && last.page === move.page;
    // Entering one record after another goes through the same pages, each time by a new step.
    const movedOn = this.#lastWasNew && last?.page !== move.page;
    this.#moves = [...this.#moves, move].slice(-REMEMBERED_MOVES);
    if ((samePage.length === 0 || movedOn) && !failed) this.#repeats = 0;
    this.#failures = failed ? this.#failures + 1 : 0;
    const isRepeat = samePage.some((earlier) => earlier.calls === move.calls);
    this.#lastWasNew = !isRepeat && !failed;
    if (!isRepeat && this.#failures <= FAILURES_FORGIVEN) return undefined;
    if (++this.#repeats % REPEATS_PER_WARNING !== 0) return undefined;

    const names = joinSafe(
      calls.map(({ name }) => name),
      ', ',
    );
    const symptom =
      (waits && 'waiting on a page that does not change') ||
      (failed && 'making calls that fail') ||
      (asBefore
        ? safe`repeating the same ${names} with no effect`
        : 'going round the same pages and steps');
    const warning = this.#repeats / REPEATS_PER_WARNING;
    if (warning > WARNINGS) {
      throw new ChaperoneError(
        'failed',
        `The model was stuck in a loop: it kept ${symptom}. Reword the task, or try another model.`,
      );
    }
    return safe`You are ${symptom} (warning ${warning} of ${WARNINGS}). Change your strategy: use another \
control or page, or call done and say what is in the way.`;
  }
}
