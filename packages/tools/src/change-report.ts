import {
  actAndSettle,
  ignoreUnanswered,
  type Download,
  type Frame,
  type Tab,
  type Tabs,
} from '@chaperone/browser';
import { controlsIn, type Masker, type Safe } from '@chaperone/core';
import {
  joinSafe,
  linesOf,
  mapLines,
  PAGE_BUDGET,
  paginate,
  refOfLine,
  safe,
  shorten,
  whereabouts,
  without,
  type MaskedPage,
} from '@chaperone/privacy';
import { HTTP_SIGN_IN, takePrompts } from './browser-prompts.ts';
import { isRef } from './ref.ts';
import type { Viewer } from './viewer.ts';

export interface ChangeOptions {
  frame?: Frame;
  /** How long the page gets to show a first reaction. */
  patienceMs?: number | (() => number);
  /** Patience is for a change after the action's own, such as suggestions after typing. */
  awaitsFollowUp?: boolean;
  /** Leaves out the comparison of content, where the tool reports the outcome itself. */
  ignoresContent?: boolean;
  /** Reports all that came into view, and nothing of what left it. */
  scrolls?: boolean;
}

interface Reporting {
  tabs: Tabs;
  viewer: Viewer;
  masker: Masker;
  signal: AbortSignal | undefined;
  /** Nobody reads the report, so the page is not read for it. */
  isUnread: boolean;
  /** The same, but a model will see later pages, so reading this one is only put off. */
  isBrief: boolean;
  /** No model has thought since the last action, so the view after that is the view before this. */
  followsAtOnce: boolean;
}

const PATIENCE_MS = 450;
// About a screenful, so that no snapshot has to follow.
const MOST_NEW_LINES = 60;
const FEW_LINES = 20;
const MOST_GONE_LINES = 4;
const LONGEST_LINE = 200;

function listed(heading: Safe, lines: Safe[], most: number): Safe | undefined {
  if (lines.length === 0) return undefined;
  const more = lines.length > most && safe`(and ${lines.length - most} more lines)`;
  return joinSafe([
    heading,
    ...lines.slice(0, most).map((line) => shorten(line, LONGEST_LINE)),
    more,
  ]);
}

// What a toolbar is made of. Its buttons come and go with nearly every click.
const TOOL_LINE = /^\s*\[e\d+\] (button|menuitem\w*|tab|scrollable) /;

/** Content before buttons, and new controls before those that only changed their state. */
function byInterest(lines: Safe[], old: Safe[]): Safe[] {
  const known = new Set(old.map(refOfLine).filter(Boolean));
  // A dialog's lines stay together, since its buttons are the next thing to press.
  if (lines.some((line) => line.startsWith('dialog '))) return lines;
  const rank = (line: Safe): number =>
    !TOOL_LINE.test(line) ? 0 : known.has(refOfLine(line)) ? 2 : 1;
  const isLong = lines.length > MOST_NEW_LINES;
  // Among few lines, a new button stays beside the text that it belongs to.
  const order = (line: Safe): number => (isLong || rank(line) === 2 ? rank(line) : 0);
  return lines.toSorted((a, b) => order(a) - order(b));
}

function cameIntoView(before: MaskedPage, after: MaskedPage): Safe[] {
  const [first, ...rest] = paginate(without(mapLines(after), mapLines(before)), PAGE_BUDGET);
  if (!first) return [safe`No new text or controls came into view.`];
  return [
    safe`Came into view:`,
    first,
    ...(rest.length > 0 ? [safe`(Take a snapshot for the rest.)`] : []),
  ];
}

function contentChanges(before: MaskedPage, after: MaskedPage): (Safe | undefined)[] {
  const [old, now] = [mapLines(before), mapLines(after)];
  const stillThere = new Set(now.map(refOfLine));
  const gone = without(old, now).filter(
    (line) => !refOfLine(line) || !stillThere.has(refOfLine(line)),
  );
  return [
    listed(safe`New or changed:`, byInterest(without(now, old), old), MOST_NEW_LINES),
    // What a dialog has covered is still there.
    after.capture.isBlocked && !before.capture.isBlocked
      ? undefined
      : listed(safe`Gone from view:`, gone, MOST_GONE_LINES),
  ];
}

/** What tells one page map from an earlier one of the same page, where that is little. */
export function littleThatChanged(earlier: Safe, later: Safe): Safe | undefined {
  const [old, now] = [linesOf(earlier), linesOf(later)];
  const [added, gone] = [without(now, old), without(old, now)];
  if (old[0] !== now[0] || added.length + gone.length > Math.min(FEW_LINES, now.length / 2))
    return undefined;
  const stillThere = new Set(now.map(refOfLine).filter(Boolean));
  const left = gone.filter((line) => !stillThere.has(refOfLine(line)));
  const changes = [
    listed(safe`New or changed:`, added, FEW_LINES),
    listed(safe`Gone from view:`, left, FEW_LINES),
  ];
  return joinSafe(changes) || safe`The view is as it was.`;
}

function focusOf(page: MaskedPage): string | undefined {
  return controlsIn(page.capture.blocks).findLast(({ states }) => states.includes('focused'))?.ref;
}

function pageChanges(
  before: MaskedPage | undefined,
  after: MaskedPage,
  changed: boolean,
): (Safe | false | undefined)[] {
  if (!before) return [safe`Now at ${whereabouts(after)}`];
  // A page map comes with each new address, so a whole new view is not told twice.
  const hasNewAddress = before.capture.url !== after.capture.url;
  if (hasNewAddress && without(mapLines(after), mapLines(before)).length > FEW_LINES)
    return [safe`Now at ${whereabouts(after)}`];
  const moved = whereabouts(before) !== whereabouts(after) && safe`Now at ${whereabouts(after)}`;
  const content = contentChanges(before, after).filter(Boolean);
  const unseen = changed
    ? safe`Nothing in view changed, though the document did.`
    : safe`Nothing changed on the page.`;
  const focus = focusOf(after) ?? '';
  return [
    moved,
    ...content,
    !moved && content.length === 0 && unseen,
    focus !== focusOf(before) && isRef(focus) && safe`The focus is on ${focus}.`,
  ];
}

export async function describeDownload(
  { name, url, state }: Download,
  masker: Masker,
): Promise<Safe> {
  const file = await masker.mask(name, { url });
  if (state === 'canceled') return safe`The download of "${file}" failed.`;
  return state === 'completed'
    ? safe`Downloaded "${file}" to the person's downloads.`
    : safe`The download of "${file}" has started.`;
}

function tabChange(tabs: Tabs, first: Tab, openBefore: Tab[]): Safe | false {
  const { current } = tabs;
  const number = current?.identity.number ?? 0;
  if (current === first) return false;
  if (current && !openBefore.includes(current))
    return safe`A new tab opened. Tab ${number} is now the current one.`;
  return safe`The tab closed. Tab ${number} is the current one again.`;
}

/** Acts on the current tab, reads it back, and says what changed. A refused navigation rejects. */
export async function reportChange(
  first: Tab,
  act: () => Promise<void>,
  { tabs, viewer, masker, signal, ...options }: Reporting & ChangeOptions,
): Promise<Safe> {
  const { frame, awaitsFollowUp, patienceMs = PATIENCE_MS, isBrief, followsAtOnce } = options;
  const isUnread = options.isUnread || isBrief;
  const ignoresContent = isUnread || options.ignoresContent === true;
  // A value that this view labels may stand bare on the next, so masking must have seen it.
  const wantsBefore = !ignoresContent || viewer.putOff.has(first);
  const readable = wantsBefore && !first.interrupted && !first.unresponsive;
  const recent = followsAtOnce ? viewer.recentView(first) : undefined;
  const before = readable ? (recent ?? (await viewer.page(first, { signal }))) : undefined;
  const { generation } = first.frames.main;
  const openBefore = tabs.list();
  const downloadsBefore = tabs.downloads.all.length;
  const { chooser, url } = first;

  tabs.guard.takeRefusals();
  const changed = await actAndSettle(tabs, act, { frame, patienceMs, awaitsFollowUp, signal });
  const [refusal] = tabs.guard.takeRefusals();
  if (refusal) throw refusal;

  const tab = tabs.current ?? first;
  const events = [
    tabChange(tabs, first, openBefore),
    ...(await Promise.all(
      tabs.downloads.all.slice(downloadsBefore).map((each) => describeDownload(each, masker)),
    )),
    tab.chooser && tab.chooser !== chooser && safe`A file chooser opened. Call upload to fill it.`,
    tab.dialog && (await viewer.dialog(tab.dialog)),
    takePrompts(tabs),
    tab.httpSignIn.wanted && tab.frames.main.generation !== generation && HTTP_SIGN_IN,
    tab.crashed && safe`The page crashed. Reload it, or navigate elsewhere.`,
  ].filter(Boolean);
  if (isBrief && !options.ignoresContent) viewer.putOff.add(tab);
  const samePage = tab === first && tab.frames.main.generation === generation;
  if (tab.dialog || tab.crashed || (ignoresContent && samePage && tab.url === url))
    return joinSafe(events);
  const failed = tab.frames.main.failed && !tab.httpSignIn.wanted && safe`That page did not load.`;
  if (isUnread) {
    viewer.noteArrival(tab);
    if (isBrief) viewer.putOff.add(tab);
    return joinSafe([...events, safe`Now at ${await viewer.address(tab.url)}`, failed]);
  }
  // The action has happened. Failing to read its result must not make it look undone.
  const after = await viewer.page(tab, { signal }).catch(ignoreUnanswered);
  if (!after)
    return joinSafe([...events, safe`The page could not be read afterwards. Take a snapshot.`]);
  viewer.keepView(tab, after);
  if (options.scrolls && samePage && before)
    return joinSafe([...events, ...cameIntoView(before, after)]);
  const changes = pageChanges(samePage ? before : undefined, after, changed);
  const isQuiet = (line: Safe | false | undefined): boolean => !!line && line.startsWith('Nothing');
  return joinSafe([
    ...events,
    ...changes.filter((line) => events.length === 0 || !isQuiet(line)),
    failed,
  ]);
}
