import { ChaperoneError } from '@chaperone/core';
import { startUrlOf, type Run } from '@chaperone/runs';
import { webAddress, type ToolResult } from '@chaperone/tools';
import type { Place } from '../running/player.ts';
import type { ToolStep } from '../workflow.ts';
import type { OwnValues } from './own-values.ts';
import { RunStage } from './run-stage.ts';

/** What a row's steps tell the job that they belong to. */
export interface RowRecord {
  /** Before each step. */
  reached(step: ToolStep): void;
  /** Resolves once it is on disk. */
  setSent(sent: boolean): Promise<void>;
  /** Resolves once a restart could go on from `place`. With none, the pause is over. */
  setPause(place: Place | undefined): Promise<void>;
}

const SENDS_NOTHING =
  /^(navigate|type|select|expect|extract|if|wait_for|pause|scroll|hover|snapshot|screenshot|read_page|find)$/;

function destinationOf(input: unknown): string | undefined {
  const { url } = Object(input) as { url?: unknown };
  try {
    return typeof url === 'string' ? startUrlOf(url) : undefined;
  } catch (error) {
    // A relative address stays on the site that the tab is on.
    if (error instanceof ChaperoneError) return undefined;
    throw error;
  }
}

/** The stage for one row of a job. It writes down what a resume has to know, before it happens. */
export class JobStage extends RunStage {
  readonly #record: RowRecord;
  readonly #values: OwnValues;
  #hasSent: boolean;

  constructor(run: Run, row: { record: RowRecord; values: OwnValues; hasSent: boolean }) {
    super(run);
    this.#record = row.record;
    this.#values = row.values;
    this.#hasSent = row.hasSent;
  }

  override announce(step: ToolStep): Promise<void> {
    this.#record.reached(step);
    return super.announce(step);
  }

  override async call(tool: string, input: unknown): Promise<ToolResult> {
    // The person wrote this step, so their values may go where it goes.
    for (const url of [this.run.session.address(), destinationOf(input)]) {
      if (url && webAddress(url)) this.#values.permitAt(url);
    }
    const maySend = !this.#hasSent && !SENDS_NOTHING.test(tool);
    if (maySend) await this.#record.setSent(true);
    const result = await super.call(tool, input);
    const consequence = result.script?.consequence ?? (maySend ? 'pressed' : 'none');
    const hasSent =
      this.#hasSent ||
      consequence === 'sent' ||
      (consequence === 'pressed' && result.fault !== undefined);
    if (hasSent !== (this.#hasSent || maySend)) await this.#record.setSent(hasSent);
    this.#hasSent = hasSent;
    return result;
  }

  override async pause(message: string | undefined, place: Place): Promise<ToolResult> {
    await this.#record.setPause(place);
    const result = await super.pause(message, place);
    if (!result.fault) await this.#record.setPause(undefined);
    return result;
  }

  /** What was entered in the old tab is lost, so the person looks before anything is sent. */
  async reopen(url: string, place: Place): Promise<void> {
    const message =
      'The tab of this pause was closed, so its page was opened afresh. Put back what it held, then go on.';
    const opened = await this.call('navigate', { url });
    const { fault, text } = opened.fault ? opened : await this.pause(message, place);
    if (fault) throw new ChaperoneError(fault, text);
  }
}
