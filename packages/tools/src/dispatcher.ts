import { setMaxListeners } from 'node:events';
import { TabGoneError } from '@chaperone/browser';
import {
  ChaperoneError,
  detailOf,
  faultOf,
  isRecord,
  MaskedError,
  messageOf,
  unlessAborted,
  withDeadline,
  vouchFor,
  type Safe,
  type Step,
} from '@chaperone/core';
import { joinSafe, safe, shorten } from '@chaperone/privacy';
import { takePrompts } from './browser-prompts.ts';
import { Call, type SessionParts, type StepWays } from './call.ts';
import { noteContents } from './field-contents.ts';
import { withRefs } from './targets/arguments.ts';
import { findTarget } from './targets/finding.ts';
import type { Tool, ToolOutput, ToolReport } from './tool.ts';
import type { ToolResult } from './tool-session.ts';
import { describeWrites } from './write-reports.ts';

export interface Toolbox {
  all: Tool[];
  switches: () => Record<string, boolean>;
  readOnly: () => boolean;
}

/** One call, as its session hands it over. */
export interface Order {
  number: number;
  name: string;
  input: unknown;
  signal: AbortSignal | undefined;
  stepOf: string[];
  isBrief: boolean;
  takeStep: StepWays['step'];
}

// What is typed can be a password, which only its field shows. Until then it is not recorded.
const ENTERED_KEYS = new Set(['text', 'value', 'replace']);
const LONGEST_ERROR = 3000;
const MAY_HAVE_GONE_THROUGH = safe`This step may have gone through. Check on the site before you repeat it.`;
const CLEAN_UP = { label: 'A stopped tool', ms: 20_000 };

export function isSwitchedOn(tool: Tool, switches: Record<string, boolean>): boolean {
  const name = tool.codeOnly?.switchedWith ?? tool.name;
  return Object.hasOwn(switches, name) ? switches[name] === true : tool.warning === undefined;
}

/** `stepOf` names the tools that the call is a step of, none of which may call itself. */
export function availableTools(
  { all, switches, readOnly }: Toolbox,
  stepOf: string[] = [],
): Tool[] {
  return all
    .filter((tool) => (stepOf.length > 0 ? !stepOf.includes(tool.name) : !tool.codeOnly))
    .filter(
      (tool) => isSwitchedOn(tool, switches()) && !(readOnly() && tool.effect === 'changes-page'),
    );
}

function toolNamed(name: string, toolbox: Toolbox, stepOf: string[]): Tool {
  const available = availableTools(toolbox, stepOf);
  const tool = available.find((each) => each.name === name);
  if (tool) return tool;
  if (!toolbox.all.some((each) => each.name === name && (!each.codeOnly || stepOf.length > 0))) {
    throw new ChaperoneError(
      'bad-input',
      `There is no such tool. Use one of: ${available.map((each) => each.name).join(', ')}.`,
    );
  }
  const why = toolbox.readOnly()
    ? 'is switched off, or absent in read-only mode'
    : 'is switched off';
  throw new ChaperoneError(
    'refused',
    `${name} ${why}. Only the person can change that, in the settings.`,
  );
}

function validated(tool: Tool, input: unknown): Record<string, unknown> {
  // Models send null for an argument that they mean to leave out.
  const given =
    input && typeof input === 'object'
      ? Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null))
      : (input ?? {});
  const parsed = tool.input.safeParse(given);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'arguments'}: ${message}`,
  );
  throw new ChaperoneError(
    'bad-input',
    `Wrong arguments for ${tool.name}. ${problems.join('; ')}.`,
  );
}

/** Names the arguments that the tool does not take, since the model may be counting on them. */
async function ignoredArguments(call: Call, tool: Tool, input: unknown): Promise<Safe | false> {
  const known = Object.keys(tool.input.shape);
  const given = Object.entries(isRecord(input) && !tool.inputSchema ? input : {});
  const unknown = given.filter(([name, value]) => !known.includes(name) && value !== null);
  if (unknown.length === 0) return false;
  const names = await call.masker.mask(unknown.map(([name]) => name).join(', '), { echoed: true });
  const takes = known.length > 0 ? vouchFor(known.join(', ')) : safe`no arguments`;
  return safe`Ignored unknown arguments: ${shorten(names, 200)}. This tool takes ${takes}.`;
}

async function forHistory(call: Call, tool: Tool, value: unknown, key = ''): Promise<unknown> {
  if (typeof value === 'string') {
    // Each of its steps has a record of its own.
    if (tool.takesSteps && key !== 'name') return '…';
    const isEntered = ENTERED_KEYS.has(key) && tool.effect !== 'reads';
    if (isEntered) return call.entered.get(value) ?? (/^(true|false)$/.test(value) ? value : '…');
    return /^(ref|to)$/.test(key) ? value : call.masker.mask(value, { echoed: true });
  }
  if (Array.isArray(value))
    return Promise.all(value.map((each) => forHistory(call, tool, each, key)));
  if (!value || typeof value !== 'object') return value;
  const entries = Object.entries(value).map(async ([name, each]) => [
    name,
    await forHistory(call, tool, each, name),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

async function failure(error: unknown, call: Call): Promise<Omit<ToolResult, 'pageReplaced'>> {
  if (call.signal?.aborted) return { text: safe`Stopped.`, fault: 'stopped' };
  const fault = faultOf(error);
  const fatal = error instanceof TabGoneError;
  if (error instanceof MaskedError)
    return { text: call.masker.remask(error.masked), fault, fatal, detail: error.detail };
  // An error can quote the page. If it cannot be masked, it is not shown.
  const text = await call.masker.mask(messageOf(error)).then(
    (masked) => shorten(masked, LONGEST_ERROR),
    () =>
      safe`Masking is not working just now, so nothing can be shown. The step may have happened: look again.`,
  );
  return { text, fault, fatal, detail: error instanceof ChaperoneError ? error.detail : undefined };
}

/** A write can be refused long after its action, when there is no call left to fail. */
async function untoldRefusals({ session, masker }: Call, told: Safe): Promise<Safe[]> {
  return (await session.writes.takeReasons(masker)).filter((reason) => !told.includes(reason));
}

function pageOf({ workspace }: SessionParts): {
  document: string;
  url: string;
  hasDialog: boolean;
} {
  const tab = workspace.existing?.current;
  const document = tab ? `${tab.identity.number}:${tab.frames.main.generation}` : '';
  return { document, url: tab?.url ?? '', hasDialog: tab?.dialog !== undefined };
}

async function noteEntered({ approvals, workspace }: SessionParts, mark: number): Promise<void> {
  const tab = workspace.existing?.current;
  if (!tab || !approvals.run.keepsJournal) return;
  for (const record of approvals.run.records.since(mark, approvals.number))
    await noteContents(tab, record, 'now');
}

/** The one path of every tool call: validate, then the tool's policy, approval, action and read-back; mask. */
export async function dispatch(
  session: SessionParts,
  toolbox: Toolbox,
  { number, name, input, signal, stepOf, isBrief, takeStep }: Order,
): Promise<{ result: ToolResult; toolEnded: Promise<unknown> }> {
  const { masker, watcher, workspace } = session;
  // One call waits on many things at once, and each listens for the stop.
  if (signal) setMaxListeners(0, signal);
  const known: Safe = vouchFor(toolbox.all.find((tool) => tool.name === name)?.name ?? 'unknown');
  let step: Step = { number, tool: known, input: masker.remask({}), summary: known };
  const summarise = (summary: Safe): void => {
    step = { ...step, summary };
    watcher?.step(step);
  };
  const call = new Call(session, signal, summarise, {
    step: takeStep,
    tools: toolbox.all,
    isStep: stepOf.length > 0,
    isBrief,
  });
  const [pageBefore, mark] = [pageOf(session), session.approvals.run.records.mark];
  let recorded: (() => Promise<unknown>) | undefined;
  let result: ToolReport;
  let ignored: Safe | false = false;
  let running: Promise<ToolOutput> | undefined;
  try {
    signal?.throwIfAborted();
    const tool = toolNamed(name, toolbox, stepOf);
    // The other arguments are checked first, so that a wrong call does not wait for its target.
    const unaimed = await withRefs(tool.input, input, () => Promise.resolve('e0'));
    ignored = await ignoredArguments(call, tool, unaimed);
    validated(tool, unaimed);
    let hasTarget = false;
    const aimAndRun = async (): Promise<ToolOutput> => {
      const aiming = withRefs(tool.input, input, (target) => {
        hasTarget = true;
        return findTarget(call, target, { opensMenus: name === 'click' });
      });
      const parsed = validated(tool, await unlessAborted(aiming, signal));
      recorded = () => forHistory(call, tool, parsed);
      running = tool.run(call, parsed);
      // A tool that takes steps ends with the step that is stopped, and then says how far it got.
      return tool.takesSteps ? running : unlessAborted(running, signal);
    };
    const output = await aimAndRun().catch((error: unknown) => {
      // A redraw can come between finding a target and acting on it.
      const isUntouched =
        session.approvals.run.records.since(mark, session.approvals.number).length === 0;
      if (hasTarget && isUntouched && detailOf(error) === 'stale-ref') return aimAndRun();
      throw error;
    });
    result = typeof output === 'string' ? { text: output } : output;
  } catch (error) {
    const ended = workspace.existing?.current?.ended;
    // When the tab goes mid-step, whatever failed first is only a symptom.
    result = await failure(
      ended && faultOf(error) === 'failed' ? new TabGoneError(ended) : error,
      call,
    );
  }
  const toolEnded = Promise.allSettled([running && withDeadline(running, CLEAN_UP)]).then(() => {
    workspace.permit = undefined;
  });
  if (!signal?.aborted && !result.wantsLook) await noteEntered(session, mark);
  const wasCutOff = result.fault === 'stopped' || result.fatal === true;
  const { reach, isUncertain } = session.approvals.endCall(mark, { wasCutOff });
  // A step that failed must never be taken for one that did nothing, when the site may have got it.
  const uncertain = isUncertain && result.fault !== undefined && !result.wantsLook;
  const writes = await session.writes.take();
  const refusals = await untoldRefusals(call, result.text);
  const text: Safe = masker.remask(
    joinSafe([
      result.text,
      !signal?.aborted && (await session.viewer.messages.take(workspace.existing?.current)),
      takePrompts(workspace.existing),
      describeWrites(writes),
      ...refusals,
      uncertain && MAY_HAVE_GONE_THROUGH,
      ignored,
    ]),
  );
  const [history] = await Promise.allSettled([signal?.aborted ? undefined : recorded?.()]);
  const masked = history.status === 'fulfilled' && history.value ? history.value : {};
  watcher?.step({
    ...step,
    input: masker.remask(vouchFor({ ...masked })),
    outcome: {
      text: result.recorded ?? text,
      fault: result.fault,
      ...(result.detail === 'denied' && { denied: true }),
      ...(uncertain && { uncertain }),
    },
  });
  const { document, url, hasDialog } = pageOf(session);
  const hasLoaded = document !== pageBefore.document;
  const hasMoved = hasLoaded || url !== pageBefore.url;
  const pageReplaced = hasMoved || hasDialog !== pageBefore.hasDialog;
  return {
    result: { ...result, text, writes, pageReplaced, hasMoved, hasLoaded, reach },
    toolEnded,
  };
}
