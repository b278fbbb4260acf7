import type { Tab } from '@chaperone/browser';
import { ChaperoneError, controlsIn, MaskedError, plainText, type Safe } from '@chaperone/core';
import {
  joinSafe,
  PageControls,
  safe,
  shorten,
  type MaskedControl,
  type MaskedPage,
} from '@chaperone/privacy';
import { z } from 'zod';
import type { Call } from '../call.ts';
import { clickElement } from '../clicking.ts';
import { withFullerNames, withPlainNames } from '../name-search.ts';
import {
  bestMatches,
  Description,
  nearMisses,
  offering,
  preferredAmong,
  spanAround,
} from './matching.ts';
import { bestFits } from './near-misses.ts';
import { refsOfText } from './plain-text-target.ts';

export const ModelTarget = Description.extend({
  nth: z.coerce.number().int().min(1).optional(),
}).refine(
  ({ role, name, label, text }) => role ?? name ?? label ?? text,
  'needs a role, name, label or text',
);
export type ModelTarget = z.output<typeof ModelTarget> & {
  /** Names a menu, whose label the model cannot know, by one of its options. */
  option?: string;
};

const WAIT_MS = 5000;
// A page that is still drawing may yet show an exact match, or drop a double.
const SETTLING_MS = 400;
// The element that was really meant may be in a dialog that is slow to open.
const NEAR_MISS_MS = 1500;
const MOST_LISTED = 10;
const MOST_SUGGESTED = 5;
const LONGEST_QUOTE = 100;

/** While a dialog blocks the page, only what is in it, or in a menu that it opened, can be meant. */
async function withinReach(call: Call, tab: Tab, page: PageControls): Promise<MaskedControl[]> {
  if (!page.all.some(({ inDialog }) => inDialog)) return page.all;
  const { blocks, isBlocked } = (await call.viewer.page(tab, { signal: call.signal })).capture;
  const reachable = new Set(controlsIn(blocks).map(({ ref }) => ref));
  return page.all.filter(({ ref, inDialog }) => !isBlocked || inDialog || reachable.has(ref));
}

function listed(page: PageControls, controls: MaskedControl[], most = MOST_LISTED): Safe {
  const lines = controls.slice(0, most).map((control) => {
    const { ref, role, name } = control;
    const around = page.textOf(controls.length > 1 ? spanAround(control, controls) : control.row);
    const where = !!around && around !== name && safe`in "${shorten(around, LONGEST_QUOTE)}"`;
    return joinSafe([safe`[${ref}] ${role} "${shorten(name, LONGEST_QUOTE)}"`, where], ' ');
  });
  const more = controls.length - lines.length;
  return joinSafe([...lines, more > 0 && safe`(and ${more} more)`]);
}

/** Those whose text has the most of some words' stems, and at least one. */
function likest(
  controls: MaskedControl[],
  words: string,
  textOf: (control: MaskedControl) => string,
): MaskedControl[] {
  const stems = plainText(words).match(/[\p{L}\p{N}]{3,5}/gu) ?? [];
  const shared = controls.map((each) => {
    const text = plainText(textOf(each));
    return stems.filter((stem) => text.includes(stem)).length;
  });
  const most = shared.reduce((best, each) => Math.max(best, each), 1);
  return controls.filter((_, at) => shared[at] === most);
}

// The target's own words are not repeated: masking them would say whether they were a right guess.
function notFound(page: PageControls, among: MaskedControl[], target: ModelTarget): Safe {
  const words = [target.name ?? target.label ?? target.text ?? target.option, target.near];
  const named = likest(among, words.join(' '), ({ name }) => name);
  const near = likest(named, target.near ?? '', ({ row }) => page.textOf(row));
  const similar = near.length > 0 ? near : named;
  return joinSafe(
    [
      target.option === undefined
        ? safe`No element matches the target.`
        : safe`No menu on the page shows that option.`,
      among.length < page.all.length && safe`A dialog blocks the rest of the page.`,
      similar.length > 0
        ? safe`Most like it:\n${listed(page, similar, MOST_SUGGESTED)}`
        : safe`Look at the page. A masked value matches only by its placeholder.`,
    ],
    ' ',
  );
}

/** What a target names as it is written or, failing that, with a fuller name in place of a surname. */
function matchesOf(
  call: Call,
  page: PageControls,
  among: MaskedControl[],
  { option, ...wanted }: Omit<ModelTarget, 'nth'>,
): ReturnType<typeof bestMatches> {
  if (option !== undefined) {
    const spellings = [
      option,
      ...withFullerNames(call, option),
      withPlainNames(call, option) ?? '',
    ];
    return {
      matches: offering(page, among, { option: spellings.join('|'), near: wanted.near }),
      fit: 'loose',
    };
  }
  const asWritten = bestMatches(page, among, wanted);
  const isNew = ({ ref }: MaskedControl): boolean => !call.viewer.lastShown.has(ref);
  if (asWritten.matches.length > 1)
    return { ...asWritten, matches: preferredAmong(asWritten.matches, wanted, isNew) };
  if (asWritten.matches.length > 0) return asWritten;
  const found = Object.entries<string | undefined>(wanted)
    .flatMap(([key, words = '']) =>
      withFullerNames(call, words).map((fuller) => ({ ...wanted, [key]: fuller })),
    )
    .flatMap((variant) => bestMatches(page, among, variant).matches);
  const key = (['name', 'label', 'text'] as const).find((each) => wanted[each] !== undefined);
  const plain = found.length === 0 && key && withPlainNames(call, wanted[key] ?? '');
  if (key && plain) {
    const { matches } = bestMatches(page, among, { ...wanted, [key]: plain });
    found.push(...bestFits(matches, ({ name }) => name, plain));
  }
  return { matches: among.filter((control) => found.includes(control)), fit: 'loose' };
}

/** The ref of the one piece of plain text that a target names, if it gives only that text and its row. */
async function refOfText(
  call: Call,
  tab: Tab,
  whole: MaskedPage,
  { text, near, nth, ...others }: ModelTarget,
): Promise<string | undefined> {
  if (text === undefined || Object.values(others).some(Boolean)) return undefined;
  const { isBlocked } = (await call.viewer.page(tab, { signal: call.signal })).capture;
  const refs = await refsOfText(tab, whole, { text, near, isBlocked });
  return nth || refs.length === 1 ? refs[(nth ?? 1) - 1] : undefined;
}

/**
 * The closed menu of a row that has the entry which a target names. With no row to go by, a guess at
 * a confirmation's Delete could open the menu of anything.
 */
function menuHolding(
  page: PageControls,
  among: MaskedControl[],
  { name, text, near }: Description,
): MaskedControl | undefined {
  const option = name ?? text;
  if (option === undefined || near === undefined) return undefined;
  const buttons = among.filter(({ role }) => role === 'button' || role === 'clickable');
  const [menu, ...others] = offering(page, buttons, { option, near });
  return others.length === 0 ? menu : undefined;
}

/** Opens a menu, and gives the ref of the entry. Many pages draw that far from its row. */
async function entryOf(
  call: Call,
  menu: MaskedControl,
  { name, text }: Description,
  closed: PageControls,
): Promise<string> {
  const element = await call.element(menu.ref);
  await clickElement(call, element, { verb: 'Open' });
  const open = new PageControls(await call.viewer.document(element.tab, { signal: call.signal }));
  const known = new Set(closed.all.map(({ ref }) => ref));
  const entries = open.all.filter(
    (each) => !known.has(each.ref) && menu.options?.includes(each.name),
  );
  const [entry, ...others] = bestFits(entries, (each) => each.name, name ?? text ?? '');
  if (entry && others.length === 0) return entry.ref;
  throw new ChaperoneError(
    'failed',
    `${menu.ref} was opened, and shows no one such entry. Look at the page.`,
  );
}

/** An action that loaded a page has no dialog or list of its own still to draw. */
function hasComeToRest({ actedAt, arrivedAt, load, traffic }: Tab): boolean {
  const hasLoadedSince = arrivedAt > actedAt && load === 'loaded';
  const isOver = hasLoadedSince || performance.now() - actedAt >= SETTLING_MS;
  return isOver && !traffic.isBusySince(actedAt);
}

/** Waits for the one control that a target names, and gives its ref. It never picks among several. */
export async function findTarget(
  call: Call,
  target: ModelTarget,
  { opensMenus }: { opensMenus: boolean },
): Promise<string> {
  const { nth, ...wanted } = target;
  const startedAt = performance.now();
  for (let looks = 1; ; looks++) {
    const waited = looks === 1 ? 0 : performance.now() - startedAt;
    const tab = await call.tab();
    // Asked before the reading, which must itself be of a settled page.
    const isStill = hasComeToRest(tab);
    const whole = await call.viewer.document(tab, { signal: call.signal });
    const page = new PageControls(whole);
    const among = await withinReach(call, tab, page);
    const { matches: all, fit } = matchesOf(call, page, among, wanted);
    const mayGuess = all.length === 0 && !nth && waited >= NEAR_MISS_MS;
    const matches = mayGuess ? nearMisses(among, wanted) : nth ? all.slice(nth - 1, nth) : all;
    const [only] = matches;
    const hasSettled = isStill || waited >= SETTLING_MS;
    if (only && matches.length === 1 && (fit === 'exact' || hasSettled)) return only.ref;
    const isMissing = all.length + matches.length === 0 && waited >= NEAR_MISS_MS;
    const ofText = isMissing && (await refOfText(call, tab, whole, target));
    if (ofText) return ofText;
    const menu = isMissing && opensMenus && !nth && menuHolding(page, among, wanted);
    if (menu) return entryOf(call, menu, wanted, page);
    const problem =
      (matches.length > 1 &&
        hasSettled &&
        safe`${matches.length} elements match the target. Use one's ref, or add near or nth:\n${listed(page, matches)}`) ||
      (waited >= WAIT_MS && notFound(page, among, target));
    // Masked a second time, a row's words would run together into names that are not there.
    if (problem) throw new MaskedError('failed', problem, { detail: 'lost-target' });
    const untilStill = tab.actedAt + SETTLING_MS - performance.now();
    await call.untilChanged(only && untilStill > 0 ? untilStill : SETTLING_MS);
  }
}
