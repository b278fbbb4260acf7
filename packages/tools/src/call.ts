import type { SessionApprovals } from '@chaperone/approvals';
import {
  actAndSettle,
  confirmItem,
  elementFor,
  letPageTakeEntries,
  whilePointingAt,
  type PageElement,
  type Tab,
  type Tabs,
} from '@chaperone/browser';
import {
  centreOf,
  ChaperoneError,
  type Action,
  type ElementFacts,
  type Masker,
  type Permit,
  type Person,
  type Point,
  type Rect,
  type Safe,
  type Watcher,
} from '@chaperone/core';
import { wordsAsCell } from '@chaperone/policy';
import { safe, shorten } from '@chaperone/privacy';
import type { z } from 'zod';
import type { Author } from './author.ts';
import { awaitAutosave, leavesPage } from './autosave.ts';
import { reportChange, type ChangeOptions } from './change-report.ts';
import { noteContents } from './field-contents.ts';
import type { LaterChecks } from './later-checks.ts';
import type { CallOrigin, ToolResult } from './tool-session.ts';
import type { Viewer } from './viewer.ts';
import type { Workspace } from './workspace.ts';
import type { WriteReports } from './write-reports.ts';

/** What lasts as long as a session. */
export interface SessionParts {
  workspace: Workspace;
  viewer: Viewer;
  masker: Masker;
  approvals: SessionApprovals;
  writes: WriteReports;
  person: Person;
  watcher: Watcher | undefined;
  notes: Safe[];
  downloadsFolder: string;
  dataFolder: string | undefined;
  author: Author;
}

/** What one tool may know of another. */
export interface ToolSignature<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  input: Input;
  /** `changes-page` tools are absent in read-only mode. `moves` ones go somewhere and enter nothing. */
  effect: 'reads' | 'moves' | 'changes-page';
}

/** What a tool that is made of other tools needs. */
export interface StepWays {
  /** Calls a tool the way that the caller would. */
  step: (name: string, input: unknown, wanted?: Pick<CallOrigin, 'isBrief'>) => Promise<ToolResult>;
  /** All of the session's, on or off. */
  tools: ToolSignature[];
  /** This call is itself a step of such a tool. */
  isStep: boolean;
  /** Only the first line of its result is kept. */
  isBrief: boolean;
}

const LONGEST_NAME = 80;
const MOST_JUDGINGS = 3;
// These change by themselves on a live page: clocks, tokens, rows that load late.
const INCIDENTAL = new Set([
  'bounds',
  'hints',
  'surroundings',
  'sends',
  'heading',
  'question',
  'counts',
  'cells',
  'tokens',
  'entriesBeside',
]);

/** All that an approval was given for. Where an element sits on screen is no part of that. */
export function substanceOf(action: Action): string {
  return JSON.stringify(action, (key, value: unknown) => (INCIDENTAL.has(key) ? undefined : value));
}

/** One call of a tool: its way to the page, to policy and to the person. */
export class Call {
  readonly session: SessionParts;
  readonly masker: Masker;
  readonly viewer: Viewer;
  readonly signal: AbortSignal | undefined;
  /** Entered text as the history may hold it, by what the caller wrote. */
  readonly entered = new Map<string, Safe>();
  /** Options that a workflow names in full, so that none with a longer label stands in. */
  readonly wholeLabels = new Set<string>();
  /** A workbook's dates and numbers as its sheet shows them, each with what it means. */
  readonly meanings = new Map<string, string>();
  /** Set by a caller that knows its next step. */
  laterChecks: LaterChecks | undefined;
  readonly summarise: (summary: Safe) => void;
  readonly ways: StepWays;
  /** Those that were looked up since an action was last authorised. */
  readonly #elements: PageElement[] = [];
  #summary = safe``;

  constructor(
    session: SessionParts,
    signal: AbortSignal | undefined,
    summarise: (summary: Safe) => void,
    ways: StepWays,
  ) {
    this.ways = ways;
    this.session = session;
    this.masker = session.masker;
    this.viewer = session.viewer;
    this.signal = signal;
    this.summarise = (summary) => summarise((this.#summary = summary));
  }

  tabs(): Promise<Tabs> {
    return this.session.workspace.tabs();
  }

  /** The current tab, whatever state it is in. */
  async anyTab(): Promise<Tab> {
    const tab = await this.session.workspace.currentTab();
    if (!tab) throw new ChaperoneError('failed', 'No tab is open. Call navigate first.');
    return tab;
  }

  /** The current tab, once its page can be read and acted on. */
  async tab(): Promise<Tab> {
    const tab = await this.anyTab();
    await tab.ready(this.signal);
    return tab;
  }

  async element(ref: string): Promise<PageElement> {
    const tab = await this.tab();
    const element = await elementFor(tab, ref, this.signal);
    this.viewer.followRefs(tab);
    this.#elements.push(element);
    return element;
  }

  /** For a tool that finds its element again by itself after a card, and compares it with what was approved. */
  answerFor(element: PageElement): void {
    const at = this.#elements.indexOf(element);
    if (at >= 0) this.#elements.splice(at, 1);
  }

  /** An element's name, masked and in quotes. */
  async nameOf(element: ElementFacts): Promise<Safe> {
    if (!element.name) return safe`an unnamed element`;
    const { text, heading } = wordsAsCell(element.name, element);
    const source = {
      url: element.frameUrl,
      joined: true,
      ...(heading && { context: { label: heading } }),
    };
    return safe`“${shorten(await this.masker.mask(text, source, this.signal), LONGEST_NAME)}”`;
  }

  /** Shows whoever is watching where the next action goes. */
  async pointAt(target: { bounds: Rect; point: Point }): Promise<void> {
    const { watcher, workspace } = this.session;
    const [tab, glideMs] = [workspace.existing?.current, watcher?.glideInTabMs?.()];
    const arrival = async (): Promise<void> => watcher?.aim(target, this.signal);
    await (tab && glideMs ? whilePointingAt(tab, { ...target, glideMs }, arrival) : arrival());
  }

  async reveal(element: PageElement): Promise<void> {
    await element.call('reveal');
    const { bounds } = await element.facts();
    await this.pointAt({ bounds, point: centreOf(bounds) });
  }

  /** Waits for the page to change by itself, for `ms` at most. */
  async untilChanged(ms: number): Promise<void> {
    await actAndSettle(await this.tabs(), () => Promise.resolve(), {
      patienceMs: ms,
      signal: this.signal,
    });
  }

  /** Until this has let an action through, the tabs refuse every key, click and navigation of the call. */
  async authorise(action: Action): Promise<Permit> {
    const { approvals, workspace } = this.session;
    if (leavesPage(action) && approvals.autosaveMs() > 0)
      await awaitAutosave(this.session, this.signal);
    const tab = workspace.existing?.current;
    // A card about a tab is withdrawn when the tab closes or Chrome quits.
    const stops = [this.signal, tab?.ended ? undefined : tab?.closing].filter((each) => !!each);
    if (action.kind !== 'read') workspace.permit = undefined;
    const occasion = { page: tab?.page, summary: this.#summary, signal: AbortSignal.any(stops) };
    const permit = await approvals.authorise(action, occasion);
    this.signal?.throwIfAborted();
    // While the card was up, a list may have put another item in the same row.
    for (const element of permit.asked ? this.#elements : []) await confirmItem(element);
    // The action itself may change or remove them, and a later card of the call is about something else.
    if (action.kind !== 'read' && action.kind !== 'move') this.#elements.length = 0;
    if (action.kind === 'enter' && tab && approvals.latest && approvals.run.keepsJournal)
      await noteContents(tab, approvals.latest, 'was');
    if (action.kind !== 'read') workspace.permit = permit;
    return permit;
  }

  /** Authorises a step that enters and activates nothing, and gives it its line in the timeline. */
  async announce(kind: 'read' | 'move', summary: Safe): Promise<void> {
    this.summarise(summary);
    await this.authorise({ kind, summary });
  }

  /**
   * Authorises an action that is worked out from the page, and works it out again afterwards. An
   * approval covers exactly what was shown, and lapses if that has changed.
   */
  async authoriseCurrent<Judged extends Action>(describe: () => Promise<Judged>): Promise<Judged> {
    let action = await describe();
    if (await this.#awaitEntries(action)) action = await describe();
    for (let judging = 1; ; judging++) {
      const { asked } = await this.authorise(action);
      const now = await describe();
      if (substanceOf(now) === substanceOf(action)) return now;
      if (asked || judging === MOST_JUDGINGS) {
        throw new ChaperoneError(
          'failed',
          'The target changed before the action, so nothing was done. Look again.',
        );
      }
      action = now;
    }
  }

  /** A press that may save must not overtake what was typed just before it. */
  async #awaitEntries(action: Action): Promise<boolean> {
    const isPress = action.kind === 'click' || action.kind === 'press';
    if (!isPress || this.session.approvals.autosaveMs() === 0) return false;
    const { refs, frames } = await this.anyTab();
    const frame = action.element ? refs.targetOf(action.element.ref).frame : frames.main;
    return letPageTakeEntries(await this.tabs(), frame, this.signal);
  }

  /** Acts on the current tab, reads it back, and says what changed. */
  async change(act: () => Promise<void>, options: ChangeOptions = {}): Promise<Safe> {
    const { viewer, masker, signal } = this;
    const tabs = await this.tabs();
    const unlessStopped = async (): Promise<void> => {
      await tabs.beginAction();
      signal?.throwIfAborted();
      return act();
    };
    return reportChange(await this.anyTab(), unlessStopped, {
      tabs,
      viewer,
      masker,
      signal,
      isUnread: !this.session.author.readsReports,
      isBrief: this.ways.isBrief,
      followsAtOnce: this.ways.isStep,
      ...options,
    });
  }
}
