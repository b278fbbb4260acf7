import type { Safe } from './brands.ts';
import type { TextContext } from './findings.ts';
import type { Rect } from './geometry.ts';
import type { KnownValue } from './masking.ts';

export interface FieldFacts {
  ref: string;
  /** The `type` attribute, or `textarea`, `select` or `contenteditable`. */
  type: string;
  label: string;
  /** The words before it, where `label` is only a sample value or what the markup calls it. */
  caption?: string | undefined;
  autocomplete: string;
  /** The label of its group or its column. */
  group?: string | undefined;
  /** Its `name`, `id` and placeholder text. */
  hints: string;
  value: string;
  /** Its `name` attribute, under which a form sends it. */
  name?: string;
  /** For a checkbox or a radio button. */
  checked?: boolean;
  /** Its value, or whether it was checked, when the page arrived. Absent if it is still the same. */
  initial?: string | boolean;
  /** All the entries of a list in which several can be chosen. */
  entries?: string[] | undefined;
  /** Its label, or the group round it, says that it narrows or orders what the page shows. */
  filters?: boolean;
}

/** The element's `<form>` or, where it has none, the nearest container that holds fields. */
export interface FormFacts {
  /** The same while the form lives. */
  id: string;
  /** `none` for a container that is not a `<form>`. A submit button's own override counts. */
  method: 'get' | 'post' | 'dialog' | 'none';
  action: string;
  isSearch: boolean;
  fields: FieldFacts[];
  /** The name of the button that Enter would press. */
  defaultButton: string;
  /** What a `<form>` would send, URL-encoded, hidden fields included and passwords left out. */
  sends?: string;
}

/** The visible text of one part of a row or a card, and the heading of its column. */
export interface Cell {
  text: string;
  heading?: string;
  /** For the value of a field: what it is masked by, in the place of the heading. */
  context?: TextContext | undefined;
}

/** A row of a list, or a card on a board. */
export interface Item {
  /** The part that a person would know it by. */
  name: Cell;
  cells: Cell[];
}

/** What the page round an element says about the change that it would make. */
export interface PageFacts {
  /** The main heading of its dialog, else of the page. */
  heading: string;
  /** The nearest heading before it, of a part of the page that holds it. */
  section?: string;
  /** The document's title, for a card about a page with no heading. */
  title?: string;
  /** The nearest question before it, such as "Delete these orders?". */
  question: string;
  /** Lines between that question and the element that count things, such as "Orders: 15". */
  counts: string[];
  /** The nearest line before it that gives a total or a price. */
  total: string;
  /** The row or card that holds it, else the first of the rows that are selected. */
  items: Item[];
  /** How many rows are selected, where `items` are those. */
  selected?: number;
  /** What it is about, where no row says so. It only words a card. */
  owner?: Cell | undefined;
  /** For a field: the name of the nearest button after it. */
  nextButton?: string | undefined;
  /** The heading of the board's column that it is in. */
  column?: string | undefined;
  /** What kind of element holds the columns. Any two things side by side look like columns. */
  board?: string | undefined;
  /** The secrets with which the page's own forms guard themselves against forgery. */
  tokens?: string[];
}

/** A kind of control that only changes what is shown, as its role and its place in the page tell. */
export type ViewControl = 'tab' | 'disclosure' | 'sort' | 'pager' | 'filter' | 'search';

/** What the page itself says about an element. Raw, and never the model's word. */
export interface ElementFacts {
  ref: string;
  role: string;
  /** Its name in the page map: its accessible name, or its tooltip where that is only a glyph. */
  name: string;
  /** The text drawn on it, which can differ from its name. */
  text: string;
  tag: string;
  /** Its `id`, `name`, classes and test ids. */
  hints: string;
  href?: string;
  downloads: boolean;
  /** Activating it submits its form. */
  submits: boolean;
  field?: FieldFacts;
  form?: FormFacts;
  /** The text of the dialog that holds it, else the nearest heading before it. */
  surroundings: string;
  /** It says that it opens a menu, a dialog or a section. */
  expands?: boolean;
  view?: ViewControl | undefined;
  /** It stands in a dialog or a menu, which an earlier press opened. */
  isInPopUp?: boolean;
  /** In a menu, the words of the entries beside it. */
  entriesBeside?: string[] | undefined;
  /** For a checkbox or a switch, native or not. */
  checked?: boolean;
  /** For a button that says whether it is on. */
  pressed?: boolean | undefined;
  /** For a checkbox or a switch, the words that introduce the group that it stands in. */
  introduction?: string | undefined;
  page?: PageFacts;
  frameUrl: string;
  /** The frame's true origin. `null` for a sandboxed one. */
  frameOrigin: string;
  bounds: Rect;
}

export type ProtectedClass =
  | 'buy'
  | 'delete'
  | 'send'
  | 'account'
  | 'sign-in'
  | 'run-code'
  | 'deploy'
  | 'upload'
  | 'download'
  | 'script'
  | 'replay'
  | 'vault'
  | 'move-value';

/** What a tool is about to do, for policy to judge. Strings are raw. */
export type Action =
  | { kind: 'read'; summary: string }
  /** Scrolling, hovering, history moves: nothing is entered or activated. */
  | { kind: 'move'; summary: string }
  | { kind: 'navigate'; url: string; values: KnownValue[] }
  | {
      kind: 'click';
      element: ElementFacts;
      isDouble?: boolean;
      isRight?: boolean;
      hasModifier?: boolean;
    }
  | { kind: 'drag'; element: ElementFacts; onto: ElementFacts }
  /** Replaces the content of fields, or chooses their option. `whole` is what an edit in place leaves. */
  | {
      kind: 'enter';
      entries: { element: ElementFacts; text: string; values: KnownValue[]; whole?: string }[];
    }
  /** `key` is normalised, as in `Control+Shift+A`. `holdsMasked` is about the focused field. */
  | { kind: 'press'; key: string; element: ElementFacts | undefined; holdsMasked: boolean }
  | {
      kind: 'dialog';
      type: 'alert' | 'confirm' | 'prompt' | 'beforeunload';
      message: string;
      url: string;
      accept: boolean;
      values: KnownValue[];
    }
  /** Protected by its nature, whatever the element. `url` is where it acts or sends. */
  | {
      kind: 'protected';
      classes: ProtectedClass[];
      summary: string;
      url: string;
      element?: ElementFacts;
      values?: KnownValue[];
      /** The entry, and what each field will get as the card shows it. */
      vault?: { entry: string; fills: { purpose: string; field: string; shown: string }[] };
    };

/** The document that an action is taken in, or that a request comes from. */
export interface PageIdentity {
  tabId: string;
  /** Changes with each new document in the tab. */
  documentId: string;
  url: string;
}

/** Something that a page sends. Raw. */
export interface PageRequest {
  url: string;
  /** `MESSAGE` for a message on a socket. */
  method: string;
  /** Without the content of files. */
  body?: string;
  headers?: Record<string, string>;
  /** The page that sends it, is being left, or opened the tab. */
  from?: PageIdentity | undefined;
  /** What is to show the answer. Absent for a script's request. */
  loads?: 'page' | 'frame' | undefined;
  /** The page cannot read the answer. */
  isBeacon?: boolean;
  /** The page sends it as it is being left. */
  isParting?: boolean;
  /** The server sent the browser on to this address. */
  isRedirect?: boolean;
}

/** The server's status, or that it gave none. */
export type ServerAnswer = number | 'no-answer';

/** Policy's leave for one request, through which the tab tells what became of it. */
export interface Clearance {
  /** `drop`: it is stopped with no card and no error. */
  kind: 'read' | 'change' | 'drop';
  /** False if the page had stopped waiting, so that nothing left. */
  left?(hasLeft: boolean): void;
  answered?(answer: ServerAnswer): void;
}

/** A request that is not a plain GET, as the history, the model and the window know it. */
export interface MaskedWrite {
  /** Counts from 1 among a run's writes. */
  number: number;
  /** With none, it is an ordinary change or policy could not tell what it is. */
  classes: ProtectedClass[];
  /** `abandoned`: the person said yes, but the page had stopped waiting, so nothing left. */
  state: 'sent' | 'held-back' | 'abandoned';
  /** Absent until the server answers, and for a message on a socket. */
  answer?: ServerAnswer;
  /** A message on a socket, which gets no answer of its own. */
  isMessage?: boolean;
  /** Why it was not taken for a change, if it was not. Such writes are folded away. */
  takenFor?: 'a read' | 'the page’s own' | 'telemetry or window state' | 'a second try';
  /** How many like it followed the same action, if more than one did. */
  count?: number;
  /** The number of the action that caused it. */
  action?: number;
  /** Whether Chaperone can put it back, or has. */
  undo?: 'possible' | 'done';
  /** The change in the words of its card. */
  title?: Safe;
  /** The method and the address: `POST shop.example/orders`. */
  request: Safe;
  /** One plain sentence: what it was, and how it ended. */
  text: Safe;
}

/** The proof that policy, or the person, let an action go ahead. Only `authorise` gives one. */
export interface Permit {
  action: Action['kind'];
  /** Whether the person was asked, in which case the page has had time to change. */
  asked: boolean;
}

/** What a page must not send after the run has left it. Raw. */
export interface LeftOver {
  /** Each request that was refused, and the words on the control that had caused it. */
  refused: { method: string; url: string; body: string; control: string }[];
}

/** What a tab asks before it lets a request go. Each check may ask the person, and rejects to stop it. */
export interface RequestPolicy {
  /** Called for each document, at each redirect too, and for what a script sends. */
  checkRequest(request: PageRequest, signal?: AbortSignal): Promise<Clearance>;
  checkDownload(url: string, fileName: string, signal?: AbortSignal): Promise<void>;
  /** Undefined if nothing that was done in the document can still be sent. */
  leftOverIn(documentId: string): LeftOver | undefined;
  /** Why nothing may be read from or sent to this URL, if a rule blocks it. */
  blockedBecause(url: string): string | undefined;
  /** Hosts (`*.` may lead) whose pictures, scripts and requests must go past `blockedBecause`. */
  blockedHosts(): string[];
}
