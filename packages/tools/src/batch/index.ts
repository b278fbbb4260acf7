import { faultOf, messageOf, vouchFor, type Safe } from '@chaperone/core';
import { joinSafe, PAGE_BUDGET, safe, shorten } from '@chaperone/privacy';
import { z } from 'zod';
import { defineTool } from '../tool.ts';
import type { ToolResult } from '../tool-session.ts';
import globals from './globals.ts?page-script';
import { BatchHost } from './host.ts';
import type { BatchItem, BatchJobs } from './job.ts';
import { runInSandbox } from './sandbox.ts';

const LONGEST_CODE = 60_000;
const LONGEST_ERROR = 3000;
const MOST_ITEMS_NAMED = 10;
/** The rest are those that follow them. */
const MOST_UNFINISHED_NAMED = 3;

/** The code has seen only masked text, so what it writes is masked too, as a model's own reply is. */
function fromCode(text: string, most: number): Safe {
  const cut = text.length > most && safe`(Cut short at ${most} of ${text.length} characters.)`;
  return joinSafe([shorten(vouchFor(text), most), cut]);
}

/** Where no item sent anything, the job only read, or the site saves later. */
const isUneven = ({ done, unchanged }: BatchJobs): boolean =>
  unchanged.length > 0 && unchanged.length < done.length;

/** Code can catch any failure and run to its end, so that alone does not show that the job was done. */
function shortfallOf({ steps, jobs }: BatchHost): ToolResult['shortfall'] {
  const hasLeftItems = jobs.skipped.length + jobs.unfinished.length > 0;
  if (hasLeftItems || steps.hasLostWrite || steps.failures.other > 0) return 'certain';
  if (isUneven(jobs)) return jobs.hasFailedItem ? 'certain' : 'possible';
  return steps.failures.lostTarget > 0 ? 'possible' : undefined;
}

function describeJobs(jobs: BatchJobs): Safe {
  const { done, skipped, unfinished, unchanged } = jobs;
  const named = (lead: Safe, items: BatchItem[], most = MOST_ITEMS_NAMED): Safe | false => {
    const names = items.map(({ row, name }) => safe`“${shorten(row || name, 60)}”`);
    const more = names.length > most && safe`and ${names.length - most} more`;
    const list = joinSafe([...names.slice(0, most), more], ', ');
    return items.length > 0 && safe`${lead} ${list}.`;
  };
  const total = done.length + skipped.length + unfinished.length;
  return joinSafe([
    total > 0 && safe`${done.length} of ${total} items done.`,
    isUneven(jobs) && named(safe`No change was seen to be stored for:`, unchanged),
    named(safe`The person left these out, so leave them:`, skipped),
    named(safe`Not finished:`, unfinished, MOST_UNFINISHED_NAMED),
  ]);
}

export const batch = defineTool({
  name: 'batch',
  description:
    'Do a whole job in one call. `code` is the body of an async JavaScript function, with no DOM. ' +
    'Every tool is a function that gives its text or throws: `await click({target:{name:"Save"}})`. ' +
    "`elements({role,name,text,near})` gives the whole page's [{ref,role,name,value,row,checked}]; " +
    "`rows({table})` a table's rows by heading; `each(refs or targets, async ref => …)` repeats steps under one approval. " +
    'Return what you need to read.',
  input: z.object({ code: z.string().max(LONGEST_CODE) }),
  effect: 'moves',
  takesSteps: true,
  async run(call, { code }) {
    call.summarise(safe`Run a batch of steps`);
    const { unreadTools } = await import('./unread-tools.ts');
    const host = new BatchHost(call, unreadTools(code));
    const names = call.ways.tools.map(({ name }) => name).filter((name) => name !== 'batch');
    const script = `(send) => ${globals}.main(send, ${JSON.stringify(code)}, ${JSON.stringify(names)})`;
    const [outcome] = await Promise.allSettled([
      runInSandbox(script, (question) => host.answer(question), call.signal),
    ]);
    host.jobs.end();
    const problem = outcome.status === 'rejected' ? messageOf(outcome.reason) : '';
    const message = call.signal?.aborted ? 'Stopped.' : problem;
    const cause = host.steps.causeOf(message);
    const report = host.steps.report(cause);
    const told = joinSafe([describeJobs(host.jobs), report.text, ...host.cautions]);
    const said = [...host.logged, outcome.status === 'fulfilled' ? outcome.value : ''];
    const returned = fromCode(said.filter(Boolean).join('\n'), PAGE_BUDGET);
    if (outcome.status === 'fulfilled') {
      const text = joinSafe([returned, told]) || safe`The code returned nothing.`;
      return { ...report, text, recorded: told || safe`Done.`, shortfall: shortfallOf(host) };
    }
    const { fault = faultOf(outcome.reason), fatal, detail } = cause ?? {};
    const done = told || safe`No step was done.`;
    const text = joinSafe([
      safe`The batch ended early. ${fromCode(message, LONGEST_ERROR)}`,
      returned,
      done,
    ]);
    return { ...report, text, fault, fatal, detail, recorded: safe`It ended early.\n${done}` };
  },
});
