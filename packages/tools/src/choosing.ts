// Options by their labels, and the browser's own menus.
import { chooseOption, type PageElement, type SelectOption, type Tab } from '@chaperone/browser';
import {
  ChaperoneError,
  delay,
  detailOf,
  MaskedError,
  plainText,
  vouchFor,
  type Safe,
} from '@chaperone/core';
import { joinSafe, safe, shorten } from '@chaperone/privacy';
import type { Call } from './call.ts';
import { mayBeStale, noteChoice } from './dependent-menus.ts';
import { withFullerNames, withPlainNames } from './name-search.ts';
import { asDrawnNow } from './redrawn.ts';
import { bestFits, isPattern } from './targets/near-misses.ts';

const MOST_LISTED = 30;
/** How long options may take to come with no request under way, and with one. */
const LATE_OPTIONS_MS = 2500;
const LOADING_OPTIONS_MS = 10_000;
const LOOK_EVERY_MS = 100;
/** A closing bracket or price, as in “Large (12 left)” and “Large – $4.50”. */
const REMARK = /\s*\([^()]*\)$|[\s:+–—-]+(?:\p{Sc} ?\d[\d.,]*|\d[\d.,]* ?\p{Sc})$/u;

export const isSameLabel = (one: string, other: string): boolean =>
  plainText(one) === plainText(other);

/** Labels are compared masked, so that choosing answers no guesses. */
export function indexOfLabel(labels: string[], wanted: string, whole: boolean): number {
  // Options such as “10²” and “102” differ only as they are written.
  if (labels.includes(wanted)) return labels.indexOf(wanted);
  const exact = labels.findIndex((label) => plainText(label) === plainText(wanted));
  if (exact >= 0) return exact;
  const fits = (label: string): boolean =>
    whole ? label.replace(REMARK, '') === plainText(wanted) : label.includes(plainText(wanted));
  const partial = labels.flatMap((label, index) => (fits(plainText(label)) ? [index] : []));
  return partial.length === 1 ? (partial[0] ?? -1) : -1;
}

/** As `indexOfLabel`, for a model's words, which may be a pattern, or the surname of a name on offer. */
export function indexOfWritten(call: Call, labels: string[], written: string): number {
  const whole = call.wholeLabels.has(written);
  const index = indexOfLabel(labels, written, whole);
  if (index >= 0 || whole) return index;
  const fuller = withFullerNames(call, written).map(plainText);
  const fitting = labels.filter((label) => fuller.some((name) => plainText(label).includes(name)));
  if (isPattern(written) && call.session.author.isBlind)
    fitting.push(...bestFits(labels, (label) => label, written));
  const plain = fitting.length === 0 && withPlainNames(call, written);
  if (plain) fitting.push(...bestFits(labels, (label) => label, plain));
  return fitting.length === 1 ? labels.indexOf(fitting[0] ?? '') : -1;
}

/** Why nothing was chosen: no option fits what was written, or more than one does. */
export function noOneOption(ref: string, all: Safe[], written: string): ChaperoneError {
  const fitting = isPattern(written)
    ? bestFits(all, (label) => label, written)
    : all.filter((label) => plainText(label).includes(plainText(written)));
  const labels = fitting.length > 1 ? fitting : all;
  const offered = joinSafe(
    [
      ...labels.slice(0, MOST_LISTED).map((label) => safe`"${shorten(label, 60)}"`),
      labels.length > MOST_LISTED && safe`and ${labels.length - MOST_LISTED} more`,
    ],
    ', ',
  );
  const next = offered
    ? safe`It offers: ${offered}.`
    : safe`Take a snapshot to see what it offers.`;
  const why =
    labels === fitting
      ? safe`${labels.length} options that fit, so none was chosen. Give one in full: ${offered}.`
      : safe`no such option. ${next}`;
  return new MaskedError('failed', safe`e${Number(ref.slice(1))} has ${why}`);
}

async function maskedLabels(call: Call, labels: string[], url: string): Promise<Safe[]> {
  const masked = await call.masker.maskPassages(
    labels.map((text) => ({ text, url })),
    call.signal,
  );
  return masked.map((passage) => passage.excerpt());
}

/** Gives a test of whether a menu's options may still come, as they do when they depend on another choice. */
export function patienceForOptions(tab: Tab, leastMs = LATE_OPTIONS_MS): () => boolean {
  const startedAt = performance.now();
  return () => {
    const waited = performance.now() - startedAt;
    const isLoading = tab.traffic.isBusySince(startedAt - LOADING_OPTIONS_MS);
    return waited < (isLoading ? LOADING_OPTIONS_MS : leastMs);
  };
}

export async function isNativeMenu(element: PageElement): Promise<boolean> {
  return (await element.call('optionsOf')) !== undefined;
}

async function findNative(
  call: Call,
  select: PageElement,
  wanted: { written: string; text: string },
): Promise<{ options: SelectOption[]; labels: Safe[]; index: number; isWholeValue: boolean }> {
  const options = (await select.call('optionsOf')) ?? [];
  const raw = options.map(({ label }) => label);
  const labels = await maskedLabels(call, raw, select.frame.sourceUrl);
  // A placeholder's own value is no guess, so it may be looked for among the real labels.
  const isWholeValue = /^\[[\w.]+\]$/.test(wanted.written) && wanted.text !== wanted.written;
  const mayCompare =
    isWholeValue || call.session.author.realText(wanted.written, call.masker) !== undefined;
  const byValue = mayCompare ? raw.findIndex((label) => isSameLabel(label, wanted.text)) : -1;
  const index = byValue >= 0 ? byValue : indexOfWritten(call, labels, wanted.written);
  return { options, labels, index, isWholeValue };
}

/** Waits until a native menu, which the page may draw anew, is in use and has the option. */
export async function readyMenu(
  call: Call,
  first: PageElement,
  written: string,
): Promise<PageElement> {
  const wanted = { written, text: call.masker.resolve(written).text };
  const isWorthWaiting = patienceForOptions(first.tab);
  const look = async (isLast: boolean): Promise<PageElement | undefined> => {
    const menu = (await asDrawnNow(call, first)) ?? (isLast ? first : undefined);
    const { editable = 'hidden' } = (await menu?.call('fieldState')) ?? {};
    const isInUse = menu !== undefined && editable !== 'disabled' && editable !== 'hidden';
    if (isInUse && !isLast && (await mayBeStale(call, menu))) return undefined;
    if (isInUse && (isLast || (await findNative(call, menu, wanted)).index >= 0)) {
      await call.reveal(menu);
      return menu;
    }
    if (isLast) throw new ChaperoneError('failed', `${first.ref} is ${editable}.`);
    return undefined;
  };
  for (;;) {
    const isLast = !isWorthWaiting();
    const menu = await look(isLast).catch((error: unknown) => {
      // The options often come with a redraw, which can fall in the middle of a look.
      if (isLast || detailOf(error) !== 'stale-ref') throw error;
    });
    if (menu) return menu;
    await delay(LOOK_EVERY_MS, call.signal);
  }
}

/** Picks an authorised option of a native menu, and reads the choice back. */
export async function pickNative(
  call: Call,
  select: PageElement,
  wanted: { written: string; text: string },
): Promise<Safe> {
  const { options, labels, index, isWholeValue } = await findNative(call, select, wanted);
  const [option, label] = [options[index], labels[index]];
  const facts = await select.facts();
  if (!option || label === undefined) {
    const chosen = facts.field && (await call.viewer.content(facts.field, facts.frameUrl));
    // As in the page map, the other options would give a masked choice away.
    throw noOneOption(select.ref, chosen === facts.field?.value ? labels : [], wanted.written);
  }
  if (option.disabled)
    throw new ChaperoneError('failed', `That option of ${select.ref} is disabled.`);
  const [value] = isWholeValue ? call.masker.resolve(wanted.written).values : [];
  const shown = value ? call.masker.remask(vouchFor(wanted.written)) : label;
  if (value)
    call.viewer.held.set(select.ref, {
      placeholder: value.placeholder,
      kind: value.kind,
      value: option.label,
      shown,
    });
  const name = await call.nameOf(facts);
  await noteChoice(call, { menu: select, name, index });
  if (!(await chooseOption(select, index))) {
    throw new ChaperoneError(
      'failed',
      `The choice did not stick: the page put ${select.ref} back.`,
    );
  }
  return safe`Chose "${shown}" in ${name}.`;
}
