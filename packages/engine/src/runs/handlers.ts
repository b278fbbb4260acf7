import { Task } from '@chaperone/agent';
import { ChaperoneError, wasRead, type CommandResult, type runCommands } from '@chaperone/core';
import { createMasker, safe } from '@chaperone/privacy';
import { openModel } from '@chaperone/providers';
import { exportTable, startUrlOf, statusAfter, type Run } from '@chaperone/runs';
import { leavingTrail } from '@chaperone/workflows';
import { readAdminPolicy } from '../admin-policy.ts';
import type { Area, EngineParts, Input } from '../area.ts';
import { chooseProvider } from '../setup/providers.ts';

export function runsArea(parts: EngineParts): Area<typeof runCommands> {
  const { runs, queue, chrome, settings, perceiver, connectors } = parts;
  const tasks = new WeakMap<Run, Task>();

  function taskOf(runId: string): Task {
    const task = tasks.get(runs.get(runId));
    if (task) return task;
    throw new ChaperoneError('bad-input', 'No model drives that run. Start a task instead.');
  }

  async function start(input: Input<'run.start'>): Promise<{ runId: string }> {
    const { task: words, tabId, purpose = { kind: 'task' } } = input;
    const url = input.url === undefined ? undefined : startUrlOf(input.url);
    const choice = await chooseProvider(parts, input.provider, input.key);
    const run = await runs.open({
      ...input,
      kind: 'task',
      title: words,
      startUrl: url ?? (tabId && startUrlOf(await chrome.addressOf(tabId))),
      keepTabs: !input.closeTabs,
      readOnly: purpose.kind === 'chat',
      adaptTools: (tools, { trail }) => tools.map((tool) => leavingTrail(tool, trail)),
    });
    const model = await openModel({ ...choice, gate: run.gate });
    await chrome.get();
    const vision = input.vision ?? choice.provider.vision;
    const task = new Task({ run, model, connectors, settings, purpose, vision });
    tasks.set(run, task);
    task.begin(words, url);
    return { runId: run.id };
  }

  async function look(input: Input<'page.look'>): Promise<CommandResult<'page.look'>> {
    const url = startUrlOf(input.url);
    const run = await runs.open({ ...input, kind: 'look', title: 'Look at a page', startUrl: url });
    await chrome.get();
    let seen: CommandResult<'page.look'>['look'];
    const { status, answer } = await run.drive(async (signal) => {
      const opened = await run.session.call('navigate', { url }, signal);
      if (opened.fault) return { status: statusAfter(opened.fault), answer: opened.text };
      seen = await run.session.look({ screenshot: true, signal });
      if (seen && !wasRead(seen)) return { status: 'failed', answer: seen.pageMap };
      return { status: 'completed', answer: safe`Looked.` };
    });
    return status === 'completed' ? { status, look: seen } : { status, problem: answer };
  }

  async function redact({
    texts,
    privacy,
  }: Input<'text.redact'>): Promise<CommandResult<'text.redact'>> {
    const saved = (await settings.load()).privacy;
    const chosen = (await readAdminPolicy()).privacy({ ...saved, level: privacy ?? saved.level });
    const results: CommandResult<'text.redact'> = [];
    for (const text of texts) {
      const masker = createMasker({ perceiver, settings: () => chosen });
      for (const masked of await masker.maskPassages([{ text }])) {
        const spans = masked.spans.map(({ start, end, kind }) => ({ start, end, kind }));
        results.push({ text: masked.excerpt(), spans });
      }
    }
    return results;
  }

  return {
    handlers: {
      'run.start': start,
      'page.look': look,
      'text.redact': redact,
      'run.message': async ({ runId, text, allowChanges }) => {
        await taskOf(runId).message(text, allowChanges ?? false);
        queue.withdrawCardsOf(runId);
      },
      'run.export': ({ runId, format }) => {
        const table = taskOf(runId).table();
        if (!table) throw new ChaperoneError('bad-input', 'That run is not an extraction.');
        return exportTable(table, format, (text) => runs.get(runId).masker.restore(text));
      },
      'run.pause': ({ runId }) => {
        const run = runs.get(runId);
        if (run.isActive) run.control.pause();
      },
      'run.takeOver': ({ runId }) => runs.get(runId).takeOver(),
      'run.resume': ({ runId }) => {
        runs.get(runId).control.resume();
        for (const question of queue.questions.items()) {
          if (question.runId === runId && question.kind === 'hand-over')
            queue.questions.answer(question.id, {});
        }
      },
      'run.stop': ({ runId }) => runs.get(runId).stop(),
      'run.stopAll': () => runs.stopAll(),
      'run.active': () => ({
        runs: runs
          .all()
          .filter((run) => run.isActive || tasks.has(run))
          .map(({ timeline }) => timeline.summary),
        approvals: queue.approvals.items(),
        questions: queue.questions.items(),
      }),
      'approval.answer': ({ id, answer }) => queue.approvals.answer(id, answer),
      'question.answer': ({ id, ...answer }) => queue.questions.answer(id, answer),
    },
  };
}
