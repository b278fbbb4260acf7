// Menus that a page draws itself.
import { ignoreUnanswered, PageElement, type Tab } from '@chaperone/browser';
import { controlsIn, rawText, type Safe } from '@chaperone/core';
import { joinSafe, safe } from '@chaperone/privacy';
import type { Call } from './call.ts';
import { setChecked } from './checking.ts';
import {
  indexOfLabel,
  indexOfWritten,
  isSameLabel,
  noOneOption,
  patienceForOptions,
} from './choosing.ts';
import { clickElement } from './clicking.ts';
import { authoriseEntries, enter, patienceFor, reachField, type Entry } from './entering.ts';
import { asDrawnNow } from './redrawn.ts';
import { isPattern, searchTextOf } from './targets/near-misses.ts';

interface Control {
  ref: string;
  role: string;
  label: Safe;
  real: string;
}

const OPTION_ROLES = /^(option|menuitem.*|treeitem|radio|checkbox|clickable|row|button|link)$/;
const LOOK_EVERY_MS = 400;
const MOST_PAGES = 150;

async function controlsOn(call: Call, tab: Tab): Promise<Control[]> {
  const page = await call.viewer.page(tab, { signal: call.signal, scope: 'document' });
  return controlsIn(page.capture.blocks).map(({ ref, role, name, text }) => ({
    ref,
    role,
    label: page.text(text ?? name),
    real: rawText(page.capture, text ?? name),
  }));
}

/** None if the markup ties no list to the menu, or if the page has drawn the menu anew. */
async function refsOfOptions(dropdown: PageElement): Promise<Set<string>> {
  const state = await dropdown.call('menuState').catch(ignoreUnanswered);
  return new Set(state?.options.map((id) => dropdown.sibling(id).ref));
}

/** The options that a menu shows now: those that its markup names, else what has come up since `before`. */
async function optionsOf(
  call: Call,
  dropdown: PageElement,
  before: { controls: Control[]; isShut: boolean },
): Promise<Control[]> {
  const controls = await controlsOn(call, dropdown.tab);
  const tied = await refsOfOptions(dropdown);
  const known = new Set(before.controls.map(({ ref }) => ref));
  // Another list on the page may have an option of the same name.
  return controls.filter(({ ref, role }) => {
    if (tied.size > 0) return tied.has(ref);
    return known.has(ref) ? role === 'option' && !before.isShut : OPTION_ROLES.test(role);
  });
}

async function clickOption(
  call: Call,
  { tab }: PageElement,
  { ref }: Control,
): ReturnType<typeof clickElement> {
  return clickElement(call, new PageElement(tab, ref), { verb: 'Choose' });
}

/**
 * Types into a combo box, and clicks the option of that very name. Some boxes take free text and
 * others drop it, and nothing in their markup tells which, so no other option is guessed at.
 */
export async function enterAndPick(call: Call, entry: Entry): Promise<Safe> {
  const { field, state } = await reachField(call, entry.field);
  const before = { controls: await controlsOn(call, field.tab), isShut: false };
  const isWorthWaiting = patienceForOptions(field.tab, 0);
  const told: Safe[] = [];
  await call.change(async () => void told.push(await enter(call, entry, { leaves: true })), {
    frame: field.frame,
    patienceMs: patienceFor(state),
    awaitsFollowUp: true,
    ignoresContent: true,
  });
  if (!entry.text || entry.wasLeft || entry.becameItems || field.tab.interrupted)
    return joinSafe(told);
  for (let isLast = false; !isLast;) {
    isLast = !isWorthWaiting();
    const option = (await optionsOf(call, field, before)).find(({ label }) =>
      isSameLabel(label, entry.shown ?? ''),
    );
    if (option) {
      const { name } = await clickOption(call, field, option);
      return safe`Clicked the option ${name} of ${await call.nameOf(entry.facts)}.`;
    }
    if (!isLast) await call.untilChanged(LOOK_EVERY_MS);
  }
  return joinSafe([...told, safe`No option was chosen. If it needs one, use select.`], ' ');
}

/** The menu itself if it takes text, or else a box that has opened with it. */
async function searchBoxOf(dropdown: PageElement): Promise<PageElement | undefined> {
  if ((await dropdown.facts()).field)
    return (await dropdown.call('fieldState')).editable === 'yes' ? dropdown : undefined;
  const id = await dropdown.call('searchBoxOf');
  return id ? dropdown.sibling(id) : undefined;
}

/** Types into a search box. Gives the way to put back what the box held, should nothing come of it. */
async function searchFor(call: Call, search: Entry): Promise<() => Promise<void>> {
  const { ref, frame } = search.field;
  const [before, held] = [search.facts.field?.value ?? '', call.viewer.held.get(ref)];
  const type = (entry: Entry): Promise<Safe> =>
    call.change(
      async () => {
        await enter(call, entry);
      },
      {
        frame,
        patienceMs: LOOK_EVERY_MS,
        ignoresContent: true,
      },
    );
  await type(search);
  return async () => {
    const field = await asDrawnNow(call, search.field);
    if (!field || search.facts.field?.type === 'contenteditable') return;
    if (held) call.viewer.held.set(field.ref, held);
    const entry = { field, facts: search.facts, text: before, values: [] };
    // The caller has to hear why nothing was chosen, also where the page has shut the box meanwhile.
    await Promise.allSettled([type(held ? { ...entry, shown: held.shown } : entry)]);
  };
}

/** Goes through a list from its top, since a long one draws only what is in view. */
async function* pagesOf(
  { tab }: PageElement,
  look: () => Promise<Control[]>,
): AsyncGenerator<Control[]> {
  for (let page = 0; page < MOST_PAGES; page++) {
    const options = await look();
    yield options;
    const [first] = options;
    if (!first) return;
    const scroll = (to: 'top' | 'next'): Promise<boolean | undefined> =>
      new PageElement(tab, first.ref).call('scrollList', to).catch(ignoreUnanswered);
    if (!((page === 0 && (await scroll('top'))) || (await scroll('next')))) return;
  }
}

/** A hand-built dropdown: open it, wait for the option, and click that. */
export async function pickFromDropdown(
  call: Call,
  given: PageElement,
  wanted: string,
): Promise<Safe> {
  let dropdown = given;
  const whole = call.wholeLabels.has(wanted);
  const controls = await controlsOn(call, dropdown.tab);
  const { isShut } = await dropdown.call('menuState');
  const own = await refsOfOptions(dropdown);
  const isOpen = controls.some(({ ref, role, label }) => {
    const isWanted = role === 'option' && isSameLabel(label, wanted);
    return own.has(ref) ? isWanted || !isShut : isWanted && !isShut;
  });
  let isWorthWaiting = patienceForOptions(dropdown.tab);
  if (!isOpen) {
    await clickElement(call, dropdown, { verb: 'Open' });
    // Opening it can draw it anew, or put a box with the options in its place.
    dropdown = (await asDrawnNow(call, dropdown)) ?? dropdown;
  }

  const look = (): Promise<Control[]> => optionsOf(call, dropdown, { controls, isShut });
  const real = call.session.author.realText(wanted, call.masker);
  // Typed into its field, the wanted text may itself be masked from then on.
  let spelling = wanted;
  const isExact = (option: Control): boolean =>
    isSameLabel(option.label, wanted) ||
    isSameLabel(option.label, spelling) ||
    (real !== undefined && isSameLabel(option.real, real));
  const labels = new Map<string, Control>();

  async function find(fits: (option: Control) => boolean): Promise<Control | undefined> {
    for await (const options of pagesOf(dropdown, look)) {
      for (const option of options) labels.set(option.real, option);
      const option = options.find(fits);
      if (option) return option;
    }
    return undefined;
  }
  /** A part of a label counts only once the whole list has been seen. */
  async function findBest(): Promise<Control | undefined> {
    labels.clear();
    const exact = await find(isExact);
    const all = [...labels.values()];
    const among = (key: 'label' | 'real', text: string | undefined): Control | undefined =>
      text === undefined
        ? undefined
        : all[
            indexOfLabel(
              all.map((each) => each[key]),
              text,
              whole,
            )
          ];
    const masked = all.map(({ label }) => label);
    const partial =
      among('real', real) ?? all[indexOfWritten(call, masked, wanted)] ?? among('label', spelling);
    return exact ?? (partial && find((option) => option.real === partial.real));
  }

  const isGuess = isPattern(wanted) && call.session.author.isBlind && !whole;
  let option = isGuess ? await findBest() : (await look()).find(isExact);
  const field = option ? undefined : await searchBoxOf(dropdown).catch(ignoreUnanswered);
  let searchWider: (() => Promise<void>) | undefined;
  let takeBack: (() => Promise<void>) | undefined;
  if (!option && field) {
    const text = isGuess ? searchTextOf(wanted) : wanted;
    const [search] = (await authoriseEntries(call, [{ field, text }])) as [Entry];
    if (!isGuess) spelling = search.shown ?? spelling;
    takeBack = await searchFor(call, search);
    // Many a search knows a thing's name, and not the whole line that it offers for it.
    const [word = text] = text.split(' ');
    if (word !== text && call.session.author.isBlind)
      searchWider = async () => {
        const now = (await asDrawnNow(call, field)) ?? field;
        const [wider] = (await authoriseEntries(call, [{ field: now, text: word }])) as [Entry];
        await searchFor(call, wider);
      };
  }
  while (!option) {
    const isLast = !isWorthWaiting();
    option = await findBest();
    if (!option && isLast && searchWider && labels.size === 0) {
      await searchWider();
      [searchWider, isWorthWaiting] = [undefined, patienceForOptions(dropdown.tab)];
    } else if (!option && isLast) {
      const found = [...labels.values()].map(({ label }) => label);
      await takeBack?.();
      // A search that found nothing had hidden what there is.
      const offered = found.length > 0 ? found : (await look()).map(({ label }) => label);
      throw noOneOption(dropdown.ref, offered, wanted);
    }
    if (!option) await call.untilChanged(LOOK_EVERY_MS);
  }
  // A click would untick one that is chosen already.
  if (option.role === 'checkbox')
    return joinSafe([
      await setChecked(call, new PageElement(dropdown.tab, option.ref), true),
      safe`Any others that were ticked still are, and the choice may need saving.`,
    ]);
  const { name, report } = await clickOption(call, dropdown, option);
  return joinSafe([safe`Clicked the option ${name}.`, report]);
}
