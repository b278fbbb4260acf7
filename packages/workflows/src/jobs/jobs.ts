import { ChaperoneError, type ParsedInput, type RunOptions } from '@chaperone/core';
import type { Run } from '@chaperone/runs';
import { normaliseSiteRule } from '@chaperone/tools';
import type { WorkflowParts } from '../parts.ts';
import { fill, slotsIn } from '../templates.ts';
import { type Grammar } from '../reading/parse.ts';
import { type Workflow } from '../workflow.ts';
import { Job, type JobRequest } from './job.ts';
import type { Library } from '../library.ts';
import { digestOf, grammarOf, readPlan, runOptionsIn, type Plan } from './plan.ts';
import type { Results } from './results.ts';
import { prepareResumption } from './resumption.ts';

/** Only the sites that the text itself spells out: an input given later was never seen by the person. */
function sitesWrittenIn({ sites, inputs }: Workflow): string[] {
  const defaults = new Map(
    inputs.flatMap(({ name, default: value }) => (value ? [[name, value] as const] : [])),
  );
  const written = sites.filter((site) => slotsIn(site).every((name) => defaults.has(name)));
  return written.map((site) => normaliseSiteRule(fill(site, defaults)));
}

/** Opens jobs, and knows those whose runs are still in memory. */
export class Jobs {
  readonly #parts: WorkflowParts;
  readonly #library: Library;
  readonly #results: Results;
  readonly #jobs = new WeakMap<Run, Job>();
  readonly #resuming = new Set<string>();
  #grammar: Grammar | undefined;

  constructor(parts: WorkflowParts, library: Library, results: Results) {
    this.#parts = parts;
    this.#library = library;
    this.#results = results;
  }

  get grammar(): Grammar {
    return (this.#grammar ??= grammarOf(this.#parts.runs));
  }

  get(runId: string): Job {
    const job = this.#jobs.get(this.#parts.runs.get(runId));
    if (!job) throw new ChaperoneError('bad-input', 'That run is not a workflow.');
    return job;
  }

  async open(input: ParsedInput<'workflow.run'>): Promise<Job> {
    const { id, closeTabs, stepThrough, scheduled } = input;
    const file = id === undefined ? input.file : this.#library.fileOf(id);
    if (file === undefined)
      throw new ChaperoneError('bad-input', 'Name a workflow, by its id or its file.');
    const plan = await readPlan(this.grammar, { ...input, file });
    return this.#open(plan, runOptionsIn(input), { closeTabs, stepThrough, scheduled });
  }

  /** Starts the job that goes on from an earlier run. */
  async resume(input: ParsedInput<'workflow.resume'>): Promise<Job> {
    const { runId, inputs: now, closeTabs } = input;
    if (this.#resuming.has(runId))
      throw new ChaperoneError('bad-input', 'That run has been resumed already.');
    this.#resuming.add(runId);
    try {
      const earlierRun = this.#parts.runs.find(runId);
      const inMemory = earlierRun && this.#jobs.get(earlierRun)?.request.plan.given;
      const stores = { parts: this.#parts, results: this.#results, grammar: this.grammar };
      const { plan, resumption } = await prepareResumption(stores, runId, { now, inMemory });
      const { allowSites = [], blockSites = [], privacy, mode } = resumption.earlier.options;
      const options = {
        allowSites: [...allowSites, ...(input.allowSites ?? [])],
        blockSites: [...blockSites, ...(input.blockSites ?? [])],
        privacy: input.privacy ?? privacy,
        mode: input.mode ?? mode,
      };
      const job = await this.#open(plan, runOptionsIn(options), { closeTabs, resumption });
      void job.start();
      return job;
    } catch (error) {
      this.#resuming.delete(runId);
      throw error;
    }
  }

  async #open(plan: Plan, options: RunOptions, rest: Partial<JobRequest>): Promise<Job> {
    const workflowId = this.#library.idOf(plan.file);
    // A file of approvals that cannot be read approves nothing. The list of workflows reports it.
    const arrangements = workflowId
      ? await this.#library.arrangements().catch(() => undefined)
      : undefined;
    const isApproved = arrangements?.[workflowId ?? '']?.approvedDigest === digestOf(plan.text);
    const approvedAhead = isApproved ? sitesWrittenIn(plan.workflow) : [];
    const job = await Job.open(this.#parts, this.#results, {
      ...rest,
      plan,
      options,
      workflowId,
      approvedAhead,
    });
    this.#jobs.set(job.run, job);
    return job;
  }
}
