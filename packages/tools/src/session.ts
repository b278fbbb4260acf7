import { homedir } from 'node:os';
import path from 'node:path';
import { SessionApprovals, type Approvals } from '@chaperone/approvals';
import { ignoreUnanswered, Recorder, shownPdfs } from '@chaperone/browser';
import {
  controlsIn,
  oneAtATime,
  unlessAborted,
  vouchFor,
  wasRead,
  type InTurn,
  type Look,
  type Masker,
  type Perceiver,
  type Approver,
  type Person,
  type Watcher,
} from '@chaperone/core';
import { joinSafe, mapEntries, safe, shorten, textManifest } from '@chaperone/privacy';
import { MODEL, type Author } from './author.ts';
import { awaitAutosave } from './autosave.ts';
import { elements, rows } from './batch/reading.ts';
import { prepareSandbox } from './batch/sandbox.ts';
import { builtInTools } from './built-in/index.ts';
import type { SessionParts } from './call.ts';
import { availableTools, dispatch, type Order, type Toolbox } from './dispatcher.ts';
import { ReadingAhead } from './reading-ahead.ts';
import { maskedSelection } from './selection.ts';
import { jsonSchemaOf, type Tool } from './tool.ts';
import type { LookOptions, MaskedDocument, ToolResult, ToolSession } from './tool-session.ts';
import { Viewer } from './viewer.ts';
import { Workspace, type WorkspaceOptions } from './workspace.ts';
import { WriteReports } from './write-reports.ts';

export interface SessionOptions extends WorkspaceOptions {
  approvals: Approvals;
  masker: Masker;
  perceiver: Perceiver;
  person: Person;
  /** Answers this session's cards in place of the run's own approver. */
  approver?: Approver | undefined;
  watcher?: Watcher | undefined;
  /** Read at each call, so a switch takes effect mid-run. */
  switches: () => Record<string, boolean>;
  readOnly?: boolean | (() => boolean) | undefined;
  extraTools?: Tool[] | undefined;
  /** Where `save_page` writes. */
  downloadsFolder?: string | undefined;
  /** Chaperone's own, from which nothing is uploaded. */
  dataFolder?: string | undefined;
  /** A model, unless it says otherwise. */
  author?: Author | undefined;
  /** A model drives it, so there is time between calls in which to prepare the next look. */
  readsAhead?: boolean | undefined;
  /** The element that the person has selected in DevTools. Raw. */
  pickedElement?: (() => string | undefined) | undefined;
  /** Changes the list of tools, as a workflow does to give them targets in place of refs. */
  adaptTools?: ((tools: Tool[]) => Tool[]) | undefined;
}

const LONGEST_SELECTION = 8000;

async function takeLook(
  parts: SessionParts,
  { screenshot, wide, selection, followsCall, signal }: LookOptions,
  element: string | undefined,
  tools: Tool[],
): Promise<Look | undefined> {
  const { workspace, viewer, watcher, masker } = parts;
  const tab = await workspace.currentTab();
  if (!tab) return undefined;
  const options = { screenshot, wide, boxes: watcher?.showsBoxes(), signal };
  const wantsMore = screenshot || wide || options.boxes || tab.interrupted;
  const recent = followsCall && !wantsMore && viewer.recentView(tab);
  const look = await (recent ? viewer.lookAt(recent, options) : viewer.lookOrWhyNot(tab, options));
  viewer.lastShown = new Set(look.pageMap.match(/(?<=^\s*\[)e\d+(?=\])/gm));
  const isRead = wasRead(look);
  const selected = selection && isRead && (await maskedSelection(tab, { masker, viewer, signal }));
  const picked = isRead && element && (await masker.mask(element, { url: tab.url }, signal));
  look.pageMap = joinSafe([
    look.pageMap,
    ...(await Promise.all(tools.map(async ({ offer }) => isRead && offer?.(tab.url, masker)))),
    !!selected && safe`The person has selected: ${shorten(selected, LONGEST_SELECTION)}`,
    !!picked && safe`The person has selected, in DevTools: ${shorten(picked, LONGEST_SELECTION)}`,
  ]);
  watcher?.look(look);
  return look;
}

async function readWhole(
  { workspace, viewer, masker }: SessionParts,
  signal?: AbortSignal,
): Promise<MaskedDocument | undefined> {
  const tab = await workspace.currentTab();
  if (!tab) return undefined;
  const page = await viewer.page(tab, { scope: 'document', signal });
  const { address, title, blocks } = page.capture;
  const elements = controlsIn(blocks).map((control) => ({
    role: vouchFor(control.role),
    name: page.text(control.name),
    value: page.valueOf(control),
    states: vouchFor(control.states),
  }));
  const text = joinSafe(mapEntries(page).map((entry) => entry.text));
  return {
    url: page.text([address]),
    title: page.text([title]),
    text,
    elements: masker.remask(elements),
    inPart: page.capture.gaps.length > 0 || shownPdfs(tab).length > 0,
  };
}

export function createToolSession(options: SessionOptions): ToolSession {
  const { masker, perceiver, person, watcher, switches, readOnly = false } = options;
  const { extraTools = [], adaptTools = (tools) => tools } = options;
  const viewer = new Viewer(masker, perceiver);
  const writes = new WriteReports(viewer, watcher);
  const approvals = new SessionApprovals(
    options.approvals,
    (write) => writes.add(write),
    options.approver,
  );
  const workspace = new Workspace(options, approvals);
  const downloadsFolder = options.downloadsFolder ?? path.join(homedir(), 'Downloads');
  const parts: SessionParts = {
    workspace,
    viewer,
    masker,
    approvals,
    writes,
    person,
    watcher,
    notes: [],
    downloadsFolder,
    dataFolder: options.dataFolder,
    author: options.author ?? MODEL,
  };
  const toolbox: Toolbox = {
    all: [...adaptTools([...builtInTools, ...extraTools]), elements, rows],
    switches,
    readOnly: typeof readOnly === 'function' ? readOnly : () => readOnly,
  };

  // A capture pauses the page and an action needs it running, so only one thing happens at a time.
  const inTurn = oneAtATime();
  const ahead = options.readsAhead ? new ReadingAhead(parts, inTurn) : undefined;
  const whenFree: InTurn = (work) => (ahead ? ahead.around(() => inTurn(work)) : inTurn(work));
  // A batch holds this one throughout, so that no other call comes between its steps.
  const asCaller = oneAtATime();
  let steps = 0;

  async function carryOut(order: Omit<Order, 'number'>): Promise<ToolResult> {
    if (toolbox.all.some(({ name, takesSteps }) => takesSteps && name === order.name))
      return (await dispatch(parts, toolbox, { ...order, number: ++steps })).result;
    if (ahead && order.name === 'screenshot') ahead.wantsScreenshots = ahead.wantsPictures = true;
    const started = whenFree(() => dispatch(parts, toolbox, { ...order, number: ++steps }));
    // A stopped call answers at once, but keeps its turn until the tool has cleaned up.
    void whenFree(async () => (await started).toolEnded);
    return (await started).result;
  }

  const call: ToolSession['call'] = (name, input, signal, origin = {}) => {
    const { via = call, stepOf = [], isBrief = false } = origin;
    const takeStep: Order['takeStep'] = (tool, given, wanted) =>
      via(tool, given, signal, { ...wanted, via, stepOf: [...stepOf, name] });
    const work = (): Promise<ToolResult> =>
      carryOut({ name, input, signal, stepOf, isBrief, takeStep });
    if (stepOf.length > 0) return work();
    return asCaller(work).finally(ahead && prepareSandbox);
  };

  return {
    tools: () =>
      availableTools(toolbox).map((tool) => {
        const { name, description, effect } = tool;
        return { name, description, inputSchema: jsonSchemaOf(tool), readOnly: effect === 'reads' };
      }),
    call,
    look(wanted = {}) {
      if (ahead && wanted.screenshot) ahead.wantsPictures = true;
      return unlessAborted(
        whenFree(() => takeLook(parts, wanted, options.pickedElement?.(), availableTools(toolbox))),
        wanted.signal,
      );
    },
    readDocument: (signal) =>
      unlessAborted(
        whenFree(() => readWhole(parts, signal)),
        signal,
      ),
    async regions() {
      const tab = workspace.existing?.current;
      if (!tab || tab.interrupted || tab.guard.personInControl) return undefined;
      const page = await viewer.page(tab, { boxes: true }).catch(() => undefined);
      return page && textManifest(page, masker);
    },
    takePagesRead() {
      const read = [...viewer.addressesRead].filter((url) => !masker.holdsPassword(url));
      viewer.addressesRead.clear();
      return Promise.all(read.map(async (real) => ({ real, masked: await viewer.address(real) })));
    },
    awaitAutosave: (signal) => awaitAutosave(parts, signal),
    takeWrites: () => writes.take(),
    notes: () => [...parts.notes],
    tabId: () =>
      workspace.existing?.list().find((tab) => tab === workspace.existing?.current)?.identity
        .targetId,
    tabs: () =>
      (workspace.existing?.list() ?? []).map(({ identity: { targetId, borrowed }, url }) => ({
        id: targetId,
        url,
        borrowed,
      })),
    addTab: async (id) =>
      (await (await workspace.tabs()).borrow(id, { aside: true })).identity.number,
    releaseTab: async (id) => workspace.existing?.release(id),
    address: () => workspace.existing?.current?.url,
    async record(onStep) {
      const recorder = new Recorder(await workspace.tabs(), onStep);
      await recorder.start();
      return () => recorder.stop();
    },
    watchFrames(frameViewer) {
      workspace.streamFrames(frameViewer);
      return () => workspace.streamFrames(undefined);
    },
    setPaused: (isPaused) => ahead?.setPaused(isPaused),
    async setPersonInControl(inControl) {
      await workspace.existing?.setPersonInControl(inControl);
    },
    async bringToFront() {
      await workspace.existing?.current?.session.send('Page.bringToFront').catch(ignoreUnanswered);
    },
    async close({ keepTabs = false } = {}) {
      ahead?.setPaused(true);
      await workspace.close(keepTabs);
      // What the page sent as it went belongs in the run's record too.
      await writes.take();
    },
  };
}
