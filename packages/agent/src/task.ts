import { ChaperoneError, unlessAborted, type Gate, type Purpose, type Safe } from '@chaperone/core';
import type { Model } from '@chaperone/providers';
import { statusAfter, type Run, type RunOutcome, type SavedSettings } from '@chaperone/runs';
import { safe, type Tool } from '@chaperone/tools';
import { Agent } from './agent.ts';
import type { AgentOptions, Supervisor } from './ports.ts';

interface TaskOptions {
  run: Run;
  model: Model;
  connectors: { toolsFor(gate: Gate): Promise<{ tools: Tool[]; problems: string[] }> };
  settings: SavedSettings;
  purpose: Purpose;
  vision: boolean;
}

/** A run that the agent drives. */
export class Task {
  readonly #options: TaskOptions;
  readonly #agent: Agent;
  readonly #messages: Safe[] = [];
  #purpose: Purpose;

  constructor(options: TaskOptions) {
    this.#options = options;
    this.#purpose = options.purpose;
    this.#agent = new Agent(options.purpose, options.run.masker);
  }

  table(): RunOutcome['table'] {
    return this.#agent.table();
  }

  begin(words: string, url?: string): void {
    this.#drive(() => this.#options.run.hear(words), url);
  }

  #drive(request: () => Promise<Safe>, url?: string): void {
    const { run } = this.#options;
    void run
      .drive(async (signal) => this.#pursue(await request(), url, signal))
      .then(({ status }) => status !== 'stopped' && this.#takeLateNote());
  }

  /** A note that came too late for the request that it was meant for is a follow-up. */
  #takeLateNote(): void {
    const note = this.#options.run.isActive ? undefined : this.#messages.shift();
    if (note) this.#drive(() => Promise.resolve(note));
  }

  /** A note if the run is under way, else a follow-up. */
  async message(words: string, allowChanges: boolean): Promise<void> {
    const { run, settings } = this.#options;
    if (allowChanges && this.#purpose.kind === 'chat') {
      await run.stop();
      run.readOnly = false;
      this.#purpose = { kind: 'task' };
    }
    if (run.isActive) {
      this.#messages.push(await run.hear(words));
      return this.#takeLateNote();
    }
    await settings.load();
    this.begin(words);
  }

  async #pursue(request: Safe, url: string | undefined, signal: AbortSignal): Promise<RunOutcome> {
    const { run } = this.#options;
    const { person } = run;

    await unlessAborted(this.#addConnectors(), signal);
    const opened =
      url === undefined ? undefined : await run.session.call('navigate', { url }, signal);
    if (opened?.fault) return { status: statusAfter(opened.fault), answer: opened.text };
    try {
      const outcome = await this.#agent.pursue(request, this.#agentOptions(), signal);
      // Whatever the model says, a task whose last request was turned down is not finished.
      return person.unmet ? { ...outcome, status: 'needs_person' } : outcome;
    } catch (error) {
      if (!(error instanceof ChaperoneError)) throw error;
      const status = statusAfter(error.fault);
      return {
        status: status === 'failed' && person.unmet ? 'needs_person' : status,
        answer: status === 'stopped' ? safe`Stopped.` : await run.maskFailure(error.message),
        table: this.table(),
      };
    }
  }

  async #addConnectors(): Promise<void> {
    const { run, connectors } = this.#options;
    const { tools, problems } = await connectors.toolsFor(run.gate);
    for (const problem of problems)
      run.timeline.add({ type: 'notice', text: await run.masker.mask(problem) });
    run.extraTools = tools;
  }

  #agentOptions(): AgentOptions {
    const { run, model, vision } = this.#options;
    const settings = this.#options.settings.current;
    const approvePlan: AgentOptions['approvePlan'] = async (steps, signal) => {
      const title = safe`Follow this plan`;
      const request = { title, reasons: steps, site: '', classes: [], values: [] };
      const answer = await run.person.approve({ kind: 'plan', ...request }, signal);
      if (answer.decision !== 'deny') return answer;
      return { decision: 'deny', note: answer.note ? await run.hear(answer.note) : undefined };
    };
    return {
      model,
      vision,
      purpose: this.#purpose,
      limits: settings,
      masker: run.masker,
      session: run.session,
      supervisor: this.#supervisor(),
      approvePlan: settings.approvePlan && !run.readOnly ? approvePlan : undefined,
      openSubSession: run.rules.switches().delegate === false ? undefined : () => run.openSession(),
    };
  }

  #supervisor(): Supervisor {
    const { run } = this.#options;
    const { control, timeline } = run;
    return {
      pauseMark: () => control.pauses,
      async pausedSince(mark) {
        await control.whenDriving();
        return control.pauses !== mark;
      },
      workedMs: () => control.workedMs(),
      hasMessages: () => this.#messages.length > 0,
      takeMessages: () => this.#messages.splice(0),
      thinking: (soFar) => timeline.thinking(soFar),
      thought: (text) => timeline.add({ type: 'thought', text }),
      notice: (text) => timeline.notice(text),
      spent({ inputTokens, outputTokens, dollars }) {
        const { summary } = timeline;
        timeline.update({
          tokens: summary.tokens + inputTokens + outputTokens,
          dollars: dollars === undefined ? summary.dollars : (summary.dollars ?? 0) + dollars,
        });
      },
      step(step) {
        const report = timeline.stepReporter();
        report({ ...step, number: 1 });
        return (end) => report({ ...step, ...end, number: 1 });
      },
    };
  }
}
