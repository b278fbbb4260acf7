import { chooseOption, ignoreUnanswered, PageElement, type Tab } from '@chaperone/browser';
import { ChaperoneError, controlsIn, rawText, vouchFor, type Safe } from '@chaperone/core';
import { joinSafe, safe, shorten } from '@chaperone/privacy';
import type { Call } from './call.ts';
import { clickElement } from './clicking.ts';
import { authoriseEntries, enter, patienceFor, reachField, type Entry } from './entering.ts';

const MOST_LISTED = 30;
const OPTION_ROLES = /^(option|menuitem.*|treeitem|radio|clickable|row|button|link)$/;
const LOOKS_FOR_OPTIONS = 4;
/** A closing bracket or price, as in “Large (12 left)” and “Large – $4.50”. */
const REMARK = /\s*\([^()]*\)$|[\s:+–—-]+(?:\p{Sc} ?\d[\d.,]*|\d[\d.,]* ?\p{Sc})$/u;

function plain(label: string): string {
  return label.replace(/\s+/g, ' ').trim().toLowerCase();
}

/** Labels are compared masked, so that choosing answers no guesses. */
function indexOfLabel(labels: string[], wanted: string, whole: boolean): number {
  const exact = labels.findIndex((label) => plain(label) === plain(wanted));
  if (exact >= 0) return exact;
  const fits = (label: string): boolean =>
    whole ? label.replace(REMARK, '') === plain(wanted) : label.includes(plain(wanted));
  const partial = labels.flatMap((label, index) => (fits(plain(label)) ? [index] : []));
  return partial.length === 1 ? (partial[0] ?? -1) : -1;
}

function noSuchOption(ref: string, labels: Safe[]): ChaperoneError {
  const offered = labels
    .slice(0, MOST_LISTED)
    .map((label) => `"${shorten(label, 60)}"`)
    .join(', ');
  const more = labels.length > MOST_LISTED ? `, and ${labels.length - MOST_LISTED} more` : '';
  const next = offered ? `It offers: ${offered}${more}.` : 'Take a snapshot to see what it offers.';
  return new ChaperoneError('failed', `${ref} has no such option. ${next}`);
}

async function maskedLabels(call: Call, labels: string[], url: string): Promise<Safe[]> {
  const masked = await call.masker.maskPassages(
    labels.map((text) => ({ text, url })),
    call.signal,
  );
  return masked.map((passage) => passage.excerpt());
}

/** Picks an authorised option of a native menu, and reads the choice back. */
export async function pickNative(
  call: Call,
  select: PageElement,
  wanted: { written: string; text: string },
): Promise<Safe> {
  const options = (await select.call('optionsOf')) ?? [];
  const raw = options.map(({ label }) => label);
  const labels = await maskedLabels(call, raw, select.frame.sourceUrl);
  // A placeholder's own value is no guess, so it may be looked for among the real labels.
  const isWholeValue = /^\[[\w.]+\]$/.test(wanted.written) && wanted.text !== wanted.written;
  const byValue =
    isWholeValue || call.session.trustsText
      ? raw.findIndex((label) => plain(label) === plain(wanted.text))
      : -1;
  const whole = call.wholeLabels.has(wanted.written);
  const index = byValue >= 0 ? byValue : indexOfLabel(labels, wanted.written, whole);
  const [option, label] = [options[index], labels[index]];
  const facts = await select.facts();
  if (!option || label === undefined) {
    const chosen = facts.field && (await call.viewer.content(facts.field, facts.frameUrl));
    // As in the page map, the other options would give a masked choice away.
    throw noSuchOption(select.ref, chosen === facts.field?.value ? labels : []);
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
  if (!(await chooseOption(select, index))) {
    throw new ChaperoneError(
      'failed',
      `The choice did not stick: the page put ${select.ref} back.`,
    );
  }
  return safe`Chose "${shown}" in ${await call.nameOf(facts)}.`;
}

async function controlsOn(
  call: Call,
  tab: Tab,
): Promise<{ ref: string; role: string; label: Safe; real: string }[]> {
  const page = await call.viewer.page(tab, { signal: call.signal, scope: 'document' });
  return controlsIn(page.capture.blocks).map(({ ref, role, name, text }) => ({
    ref,
    role,
    label: page.text(text ?? name),
    real: rawText(page.capture, text ?? name),
  }));
}

/**
 * Types into a combo box, and clicks the option of that very name. Some boxes take free text and
 * others drop it, and nothing in their markup tells which, so no other option is guessed at.
 */
export async function enterAndPick(call: Call, entry: Entry): Promise<Safe> {
  const { field, state } = await reachField(call, entry.field);
  const told: Safe[] = [];
  await call.change(async () => void told.push(await enter(call, entry)), {
    frame: field.frame,
    patienceMs: patienceFor(state),
    awaitsFollowUp: true,
    ignoresContent: true,
  });
  if (!entry.text || field.tab.interrupted) return joinSafe(told);
  const option = (await controlsOn(call, field.tab)).find(
    ({ role, label }) => role === 'option' && plain(label) === plain(entry.shown ?? ''),
  );
  if (!option)
    return joinSafe([...told, safe`No option was chosen. If it needs one, use select.`], ' ');
  const { name } = await clickElement(call, new PageElement(field.tab, option.ref), {
    verb: 'Choose',
  });
  return safe`Clicked the option ${name} of ${await call.nameOf(entry.facts)}.`;
}

/** None if the markup ties no list to the menu, or if the page has drawn the menu anew. */
async function refsOfOptions(dropdown: PageElement): Promise<Set<string>> {
  const state = await dropdown.call('menuState').catch(ignoreUnanswered);
  return new Set(state?.options.map((id) => dropdown.sibling(id).ref));
}

/** The menu itself if it takes text, or else a box that has opened with it. */
async function searchBoxOf(dropdown: PageElement): Promise<PageElement | undefined> {
  if ((await dropdown.facts()).field)
    return (await dropdown.call('fieldState')).editable === 'yes' ? dropdown : undefined;
  const id = await dropdown.call('searchBoxOf');
  return id ? dropdown.sibling(id) : undefined;
}

/** A hand-built dropdown: open it, wait for the option, and click that. */
export async function pickFromDropdown(
  call: Call,
  dropdown: PageElement,
  wanted: string,
): Promise<Safe> {
  const { tab } = dropdown;
  const before = await controlsOn(call, tab);
  const known = new Set(before.map(({ ref }) => ref));
  const whole = call.wholeLabels.has(wanted);
  const { isShut } = await dropdown.call('menuState');
  const own = await refsOfOptions(dropdown);
  const isOpen = before.some(({ ref, role, label }) => {
    const isWanted = role === 'option' && plain(label) === plain(wanted);
    return own.has(ref) ? isWanted || !isShut : isWanted && !isShut;
  });
  if (!isOpen) await clickElement(call, dropdown, { verb: 'Open' });

  let labels: Safe[] = [];
  // Typed into its field, the wanted text may itself be masked from then on.
  let spelling = wanted;
  for (let look = 0; look < LOOKS_FOR_OPTIONS; look++) {
    const controls = await controlsOn(call, tab);
    const tied = await refsOfOptions(dropdown);
    // Another list on the page may have an option of the same name.
    const options = controls.filter(({ ref, role }) => {
      if (tied.size > 0) return tied.has(ref);
      return known.has(ref) ? role === 'option' && !isShut : OPTION_ROLES.test(role);
    });
    labels = options.map(({ label }) => label);
    const byValue = call.session.trustsText
      ? indexOfLabel(
          options.map(({ real }) => real),
          call.masker.resolve(wanted).text,
          whole,
        )
      : -1;
    const option =
      options[byValue] ??
      options[indexOfLabel(labels, wanted, whole)] ??
      options[indexOfLabel(labels, spelling, whole)];
    if (option) {
      const { name, report } = await clickElement(call, new PageElement(tab, option.ref), {
        verb: 'Choose',
      });
      return joinSafe([safe`Clicked the option ${name}.`, report]);
    }
    const field = look === 0 ? await searchBoxOf(dropdown) : undefined;
    const searches = field ? await authoriseEntries(call, [{ field, text: wanted }]) : [];
    spelling = searches[0]?.shown ?? spelling;
    const search = async (): Promise<void> => {
      for (const entry of searches) await enter(call, entry);
    };
    await call.change(search, { frame: dropdown.frame, patienceMs: 700, ignoresContent: true });
  }
  throw noSuchOption(dropdown.ref, labels);
}
