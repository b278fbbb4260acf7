import { ChaperoneError, type Safe, type Screenshot } from '@chaperone/core';
import { joinSafe, linesOf, replaceInSafe, safe, shorten } from '@chaperone/privacy';
import type { Call } from '../call.ts';
import { BRIEFLY_SHOWN } from '../passed-messages.ts';
import type { ToolReport } from '../tool.ts';
import type { ToolResult } from '../tool-session.ts';
import { describeWrites, didNotGetThrough, isAccepted } from '../write-reports.ts';

const MOST_STEPS = 500;
const MOST_REFUSALS = 3;
const MOST_LINES = 12;
const LONGEST_LINE = 140;

/** What follows the first line is left out, and so are the words that lead up to it. */
function failureLine(text: Safe): Safe {
  const first = replaceInSafe(linesOf(text)[0] ?? text, /(?<=\.) [^.]*:$/g, () => safe``);
  return safe`Failed: ${shorten(first, LONGEST_LINE)}`;
}

/** The steps of a tool that is made of other tools: it takes them one by one, and reports them in brief. */
export class Steps {
  readonly #call: Call;
  readonly #done = new Map<Safe, number>();
  readonly #writes = new Map<number, NonNullable<ToolResult['writes']>[number]>();
  #screenshot: Safe<Screenshot> | undefined;
  #last: ToolResult | undefined;
  #count = 0;
  #refusals = 0;
  #hasActed = false;
  /** Of the steps that were to act: how many found no target, and how many failed otherwise. */
  readonly failures = { lostTarget: 0, other: 0 };

  constructor(call: Call) {
    this.#call = call;
  }

  /** Rejects when no further step may follow. Any other failure is in the result. */
  async take(name: string, input: unknown, isBrief = false): Promise<ToolResult> {
    const call = this.#call;
    if (++this.#count > MOST_STEPS)
      throw new ChaperoneError(
        'failed',
        `One call may take ${MOST_STEPS} steps. Go on in another.`,
      );
    const result = (this.#last = await call.ways.step(name, input, { isBrief }));
    const { text, fault, fatal, screenshot, writes = [] } = result;
    this.#screenshot = screenshot ?? this.#screenshot;
    for (const write of writes) this.#writes.set(write.number, write);
    const acts = call.ways.tools.some((tool) => tool.name === name && tool.effect !== 'reads');
    this.#hasActed ||= acts;
    if (acts && fault) this.failures[result.detail === 'lost-target' ? 'lostTarget' : 'other']++;
    if (acts || fault) {
      const first = shorten(linesOf(text)[0] ?? text, LONGEST_LINE);
      const isLeftOut = call.session.approvals.job?.isLeftOut === true;
      // The job's own line names the items that the person left out.
      if (!fault || !isLeftOut) this.#note(fault ? failureLine(text) : first);
    }
    // It is on no later page, and may say that the step did not work.
    for (const line of linesOf(text)) if (line.startsWith(BRIEFLY_SHOWN)) this.#note(line);
    if (fault === 'refused' || fault === 'needs-person') this.#refusals++;
    const isOver = fatal || fault === 'stopped' || this.#refusals >= MOST_REFUSALS;
    if (fault && isOver) throw new ChaperoneError(fault, text);
    return result;
  }

  /** How many changes the site has accepted. */
  get stored(): number {
    return [...this.#writes.values()].filter(isAccepted).length;
  }

  get hasLostWrite(): boolean {
    return [...this.#writes.values()].some(didNotGetThrough);
  }

  #note(line: Safe): void {
    this.#done.set(line, (this.#done.get(line) ?? 0) + 1);
  }

  /** The step that the given failure came from, if it was the last. */
  causeOf(message: string): ToolResult | undefined {
    return this.#last?.fault && message.includes(this.#last.text) ? this.#last : undefined;
  }

  /** `told` is a step whose failure the caller reports itself. */
  report(told?: ToolResult): ToolReport {
    const lines = [...this.#done]
      .filter(([line, count]) => count > 1 || !told || line !== failureLine(told.text))
      .map(([line, count]) => (count > 1 ? safe`${line} (${count} times)` : line));
    const left = lines.length - MOST_LINES;
    if (left > 1) lines.splice(MOST_LINES / 2, left, safe`(${left} more)`);
    const writes = [...this.#writes.values()];
    const steps = lines.length > 0 ? joinSafe([safe`Steps:`, ...lines]) : undefined;
    return {
      text: joinSafe([steps, describeWrites(writes)]),
      screenshot: this.#screenshot,
      wantsLook: this.#hasActed,
    };
  }
}
