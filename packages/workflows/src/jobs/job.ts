import { faultOf, messageOf, vouchFor, type RunOptions, type Safe } from '@chaperone/core';
import {
  askToRepeat,
  statusAfter,
  type Run,
  type RunOutcome,
  type RunRequest,
} from '@chaperone/runs';
import { safe, type MaskedDocument } from '@chaperone/tools';
import { toolsForScripts } from '../steps/targeted-tools.ts';
import type { WorkflowParts } from '../parts.ts';
import { extractedNames, type ToolStep } from '../workflow.ts';
import { Player, StepFailure } from '../running/player.ts';
import { type Row } from '../reading/rows.ts';
import { type Variables } from '../templates.ts';
import { workflowApprover } from './approvals.ts';
import { JobRecord } from './job-record.ts';
import { JobStage, type RowRecord } from './job-stage.ts';
import { OwnValues } from './own-values.ts';
import { checkedSites, valuesFor, type Plan } from './plan.ts';
import type { Progress, Results } from './results.ts';
import type { Resumption } from './resumption.ts';
import { reportOf } from './rows-report.ts';

export interface JobRequest {
  plan: Plan;
  options: RunOptions;
  workflowId: string | undefined;
  approvedAhead: string[];
  closeTabs?: boolean | undefined;
  stepThrough?: boolean | undefined;
  scheduled?: boolean | undefined;
  resumption?: Resumption | undefined;
}

/** The step whose target failed, and the masked page as it was then. */
export interface Breakage {
  step: ToolStep;
  problem: Safe;
  page: MaskedDocument;
}

// So many in a row point at the workflow, and not at the rows.
const MOST_FAILURES_IN_A_ROW = 3;

/** One run of a workflow over its rows. */
export class Job {
  readonly run: Run;
  readonly request: JobRequest;
  breakage: Breakage | undefined;
  readonly #record: JobRecord;
  readonly #runRequest: RunRequest;
  readonly #sites: string[];
  readonly #extracted: unknown[] = [];
  #stepping: boolean;
  #isHeld = false;

  /** Rejects before anything runs if an input is missing or Chrome cannot be reached. */
  static async open(parts: WorkflowParts, results: Results, request: JobRequest): Promise<Job> {
    const { plan, options, approvedAhead, scheduled, resumption } = request;
    const sites = checkedSites(plan);
    const standing = {
      sites,
      approvedAhead,
      run: () => run,
      waitsForGood: scheduled === true && parts.queue.attended,
    };
    const runRequest: RunRequest = {
      ...options,
      kind: 'workflow',
      title: plan.workflow.name,
      trustsText: true,
      adaptTools: toolsForScripts,
      tabId: resumption?.pause?.tabId,
      keepTabs: !request.closeTabs,
      approver: (person) => workflowApprover(person, standing),
    };
    const run: Run = await parts.runs.open(runRequest);
    await parts.chrome.get();
    const record = new JobRecord(parts, results, run, request);
    return new Job({ request, run, runRequest, record, sites });
  }

  private constructor(given: {
    request: JobRequest;
    run: Run;
    runRequest: RunRequest;
    record: JobRecord;
    sites: string[];
  }) {
    this.run = given.run;
    this.request = given.request;
    this.#runRequest = given.runRequest;
    this.#record = given.record;
    this.#sites = given.sites;
    this.#stepping = given.request.stepThrough ?? false;
  }

  get progress(): Progress {
    return this.#record.progress;
  }

  /** Never rejects. Resolves when the run has ended. */
  start(): Promise<RunOutcome> {
    return this.run.drive(async () => {
      let outcome: RunOutcome | undefined;
      try {
        await this.#record.begin();
        outcome = await this.#playRows();
        return outcome;
      } finally {
        const status = outcome?.status ?? (this.run.signal.aborted ? 'stopped' : 'failed');
        const repairable = this.breakage !== undefined;
        await this.#record.end({ status, extracted: this.#extracted, repairable });
      }
    });
  }

  /** Lets one step run, and holds the next. */
  takeOneStep(): void {
    this.#stepping = true;
    this.#isHeld = false;
    this.run.control.resume();
  }

  async #playRows(): Promise<RunOutcome> {
    const { plan, resumption } = this.request;
    const { masker, timeline } = this.run;
    const { rows } = this.progress.result;
    // A paused row goes first, while the tab is still as it left it.
    const order = [...plan.rows.entries()].sort(
      ([a], [b]) => Number(b === resumption?.pause?.row) - Number(a === resumption?.pause?.row),
    );
    let failures = 0;
    for (const [index, row] of order) {
      const entry = rows[index];
      if (entry?.status !== 'waiting') continue;
      if (plan.rowsFile) timeline.notice(safe`Row ${index + 1} of ${rows.length}`);
      await this.#record.beginRow(entry);
      const { status, answer, endsJob } = await this.#playRow(index, row);
      this.#record.endRow(index, { status, message: answer });
      if (!plan.rowsFile) return { status, answer };
      failures = status === 'failed' ? failures + 1 : 0;
      if (endsJob || failures === MOST_FAILURES_IN_A_ROW) break;
    }
    const { status, report } = reportOf(rows);
    return { status, answer: masker.remask(vouchFor(report)) };
  }

  async #playRow(index: number, row: Row): Promise<RunOutcome & { endsJob?: boolean }> {
    const { plan, options, resumption } = this.request;
    const { run } = this;
    const pause = resumption?.pause?.row === index ? resumption.pause : undefined;
    const variables: Variables = new Map([...valuesFor(plan, row), ...(pause?.variables ?? [])]);
    const values = new OwnValues(run.masker, plan.workflow);
    const hasSent = this.progress.sent.includes(index);
    const stage = new JobStage(run, { record: this.#recordOf(index, variables), values, hasSent });
    const player = new Player(stage, plan.grammar.catalogue, variables);
    try {
      await values.learn(variables);
      this.#record.keepInputs();
      for (const rule of [...this.#sites, ...(options.allowSites ?? [])])
        values.permitAt(`http://${rule.replace(/^\*\./, '')}`);
      if (hasSent && !pause)
        await askToRepeat(
          run.person,
          plan.rowsFile ? safe`row ${index + 1}` : safe`the workflow from its start`,
        );
      if (pause?.reopen) await stage.reopen(pause.reopen, pause.place);
      await player.play(plan.workflow.steps, pause?.place);
    } catch (error) {
      return this.#failureOf(error);
    }
    this.#extracted.push(extractedNames(plan.workflow).map((name) => variables.get(name)));
    const plain = plan.rowsFile ? safe`` : safe`The workflow ran to its end.`;
    const answer = (await values.answer(variables)) || stage.lastRead || plain;
    return { status: player.verified ? 'completed' : 'completed_unverified', answer };
  }

  async #failureOf(error: unknown): Promise<RunOutcome & { endsJob: boolean }> {
    const { masker, signal } = this.run;
    if (signal.aborted) return { ...(await this.run.outcomeOf(error)), endsJob: true };
    const status = statusAfter(faultOf(error));
    const answer = await masker.mask(messageOf(error));
    if (!(error instanceof StepFailure))
      return { status, answer, endsJob: this.progress.pause !== undefined };
    const { step, fatal } = error;
    if (step.kind === 'tool' && step.targetRange && error.detail === 'lost-target') {
      const page = await this.run.session.readDocument().catch(() => undefined);
      this.breakage = page && { step, problem: answer, page };
    }
    return { status, answer, endsJob: fatal || status !== 'failed' };
  }

  #recordOf(row: number, variables: Variables): RowRecord {
    const { control, session } = this.run;
    return {
      reached: ({ line }) => {
        this.#record.reach(line);
        // A hold that ended any other way than by `takeOneStep` means "run the rest".
        this.#stepping &&= !this.#isHeld;
        this.#isHeld = this.#stepping;
        if (this.#stepping) control.pause();
      },
      setSent: (sent) => this.#record.setSent(row, sent),
      setPause: (place) => {
        const { plan, closeTabs } = this.request;
        // The tab is the person's now, whatever ends the run.
        this.#runRequest.keepTabs = place !== undefined || !closeTabs;
        return this.#record.setPause(
          place && {
            at: { row, place, tabId: session.tabId() },
            kept: { given: plan.given, variables: [...variables], address: session.address() },
          },
        );
      },
    };
  }
}
