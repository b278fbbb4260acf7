import { chooseOption, PageElement, type Tab } from '@chaperone/browser';
import { ChaperoneError, controlsIn, rawText, vouchFor, type Safe } from '@chaperone/core';
import { joinSafe, safe, shorten } from '@chaperone/privacy';
import type { Call } from './call.ts';
import { clickElement } from './clicking.ts';
import { authoriseEntries, enter, patienceFor, reachField, type Entry } from './entering.ts';

const MOST_LISTED = 30;
const OPTION_ROLES = /^(option|menuitem.*|treeitem|radio|clickable|row|button|link)$/;
const LOOKS_FOR_OPTIONS = 4;

function plain(label: string): string {
  return label.replace(/\s+/g, ' ').trim().toLowerCase();
}

/** Labels are compared masked, so that choosing answers no guesses. */
function indexOfLabel(labels: string[], wanted: string): number {
  const exact = labels.findIndex((label) => plain(label) === plain(wanted));
  if (exact >= 0) return exact;
  const partial = labels.flatMap((label, index) =>
    plain(label).includes(plain(wanted)) ? [index] : [],
  );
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
  const index = byValue >= 0 ? byValue : indexOfLabel(labels, wanted.written);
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

/** A hand-built dropdown: open it, wait for the option, and click that. */
export async function pickFromDropdown(
  call: Call,
  dropdown: PageElement,
  wanted: string,
): Promise<Safe> {
  const { tab } = dropdown;
  const before = await controlsOn(call, tab);
  const known = new Set(before.map(({ ref }) => ref));
  const isOpen = before.some(
    ({ role, label }) => role === 'option' && plain(label) === plain(wanted),
  );
  if (!isOpen) await clickElement(call, dropdown, { verb: 'Open' });

  let labels: Safe[] = [];
  // Typed into its field, the wanted text may itself be masked from then on.
  let spelling = wanted;
  for (let look = 0; look < LOOKS_FOR_OPTIONS; look++) {
    const options = (await controlsOn(call, tab)).filter(
      ({ ref, role }) => role === 'option' || (!known.has(ref) && OPTION_ROLES.test(role)),
    );
    labels = options.map(({ label }) => label);
    const byValue = call.session.trustsText
      ? indexOfLabel(
          options.map(({ real }) => real),
          call.masker.resolve(wanted).text,
        )
      : -1;
    const option =
      options[byValue] ??
      options[indexOfLabel(labels, wanted)] ??
      options[indexOfLabel(labels, spelling)];
    if (option) {
      const { name, report } = await clickElement(call, new PageElement(tab, option.ref), {
        verb: 'Choose',
      });
      return joinSafe([safe`Clicked the option ${name}.`, report]);
    }
    const { field } = await dropdown.facts();
    const canSearch =
      look === 0 && field !== undefined && (await dropdown.call('fieldState')).editable === 'yes';
    const searches = canSearch
      ? await authoriseEntries(call, [{ field: dropdown, text: wanted }])
      : [];
    spelling = searches[0]?.shown ?? spelling;
    const search = async (): Promise<void> => {
      for (const entry of searches) await enter(call, entry);
    };
    await call.change(search, { frame: dropdown.frame, patienceMs: 700, ignoresContent: true });
  }
  throw noSuchOption(dropdown.ref, labels);
}
