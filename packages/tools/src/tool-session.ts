import type { Reach } from '@chaperone/approvals';
import type { RecordedStep } from '@chaperone/browser';
import type {
  Fault,
  FaultDetail,
  FrameViewer,
  Look,
  Manifest,
  MaskedWrite,
  Safe,
  Screenshot,
} from '@chaperone/core';

/** A tool as a model, an MCP client or a settings screen sees it. */
export interface ToolListing {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  readOnly: boolean;
}

/** What `if` or `extract` read from the real page. */
export type PageAnswer = boolean | string | string[];

export interface ToolResult {
  text: Safe;
  screenshot?: Safe<Screenshot> | undefined;
  /** What a batch's code gets in place of `text`. */
  data?: Safe<unknown>;
  /** Steps were taken whose changes `text` does not tell, so the caller should show the page. */
  wantsLook?: boolean;
  /**
   * A batch ran to its end, and did less than its code set out to do. `possible`: it changed only some
   * of its items, or went on without a control that it looked for, as it may have meant to.
   */
  shortfall?: 'certain' | 'possible' | undefined;
  /** Set when the call was refused or failed. */
  fault?: Fault;
  detail?: FaultDetail | undefined;
  /** What the page has sent or had held back since the last result, and each answer that has come. */
  writes?: MaskedWrite[];
  /** The tab shows another document or a dialog, so calls planned before this one are void. */
  pageReplaced: boolean;
  /** Nothing more can be done in this session: its tab or Chrome is gone. */
  fatal?: boolean | undefined;
  /** The tab shows another document or address. */
  hasMoved?: boolean;
  /** The tab shows another document. */
  hasLoaded?: boolean;
  /** How far it got, by the record of its actions. */
  reach?: Reach;
  /** What a workflow's `if` or `extract` has read. Raw: for that workflow, and for nothing else. */
  reading?: PageAnswer | undefined;
}

/** The whole document as a model may know it. Goal checks run on this, so they answer no guesses. */
export interface MaskedDocument {
  url: Safe;
  title: Safe;
  text: Safe;
  elements: { role: Safe; name: Safe; value: Safe; states: Safe[] }[];
  /** Some of the page is not in `text`, so this cannot show that anything is absent. */
  inPart?: boolean;
}

/** `real` is raw: for the person's screen, and for comparing. */
export interface PageAddress {
  real: string;
  masked: Safe;
}

export interface LookOptions {
  screenshot?: boolean;
  /** Adds what is out of view and in closed menus to the page map, as far as there is room. */
  wide?: boolean;
  /** It comes straight after a call, whose own reading of the view will do. */
  followsCall?: boolean;
  /** Adds what the person has selected to the page map. */
  selection?: boolean;
  signal?: AbortSignal | undefined;
}

/** Where a call comes from. Whatever wraps a session passes it on. */
export interface CallOrigin {
  /**
   * The way that the caller's own calls take. The steps of a batch go the same way, and so through all
   * that wraps the session. The outermost wrapper fills it in.
   */
  via?: ToolSession['call'] | undefined;
  /** The tools, such as `batch`, that this call is a step of. */
  stepOf?: string[] | undefined;
  /** The caller keeps only the first line of this step's result, so what changed need not be told. */
  isBrief?: boolean | undefined;
}

/** One run's tabs and tools. The agent, workflows and MCP clients act through this and nothing else. */
export interface ToolSession {
  /** The tools that are switched on. */
  tools(): ToolListing[];
  /** Never rejects: a refusal or failure is a result with a `fault`. Calls run one at a time. */
  call(
    name: string,
    input: unknown,
    signal?: AbortSignal,
    origin?: CallOrigin,
  ): Promise<ToolResult>;
  /** Undefined while no tab is open. The watcher gets it too. */
  look(options?: LookOptions): Promise<Look | undefined>;
  readDocument(signal?: AbortSignal): Promise<MaskedDocument | undefined>;
  /** If a field was filled in a moment ago, gives the page time to save it, so that the save is asked about. */
  awaitAutosave(signal?: AbortSignal): Promise<void>;
  /** The writes that no result has told of yet, and those that have been answered since. */
  takeWrites(): Promise<MaskedWrite[]>;
  /** The pages that loaded and were read since the last call, and the addresses that led to them. */
  takePagesRead(): Promise<PageAddress[]>;
  /** What the model wrote down with the `note` tool. */
  notes(): Safe[];
  /** Streams the current tab, following the run from tab to tab, until the result is called. */
  watchFrames(viewer: FrameViewer): () => void;
  /** Where the masked text is right now, for overlays. Undefined when the page cannot be read. */
  regions(): Promise<Manifest | undefined>;
  /** The current tab's target id, by which a later session can be handed it. */
  tabId(): string | undefined;
  /** All of its tabs, by target id, each with its raw address. */
  tabs(): { id: string; url: string; borrowed: boolean }[];
  /** Takes on a tab that the person gave, without moving to it. Resolves with its number. */
  addTab(id: string): Promise<number>;
  /** Gives a tab back to the person, if it is one of this session's. */
  releaseTab(id: string): Promise<void>;
  /** The current tab's address. Raw. */
  address(): string | undefined;
  /** Reports what the person does in the run's tabs, until the result is called. */
  record(onStep: (deed: RecordedStep) => void): Promise<() => Promise<void>>;
  /** While a run is paused, nothing is read ahead. */
  setPaused(isPaused: boolean): void;
  /** While the person has the tab, their navigations and file choosers are left alone. */
  setPersonInControl(inControl: boolean): Promise<void>;
  /** Shows the current tab to the person. */
  bringToFront(): Promise<void>;
  /** Lets go of the run's tabs. Those that it opened are closed unless `keepTabs` is set. */
  close(options?: { keepTabs?: boolean }): Promise<void>;
}
