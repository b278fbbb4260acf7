// Finds a control again on a page that was loaded afresh, and reads what it holds. All of it is raw.
import type { Edit, Handle } from '@chaperone/approvals';
import { controlsIn, plainText, rawText, type ElementFacts } from '@chaperone/core';
import { fieldContent, ignoreUnanswered, type Call } from '@chaperone/tools';

const MOST_CANDIDATES = 300;

/** Each old value with its new one, since the change may be to the words that name a control or its row. */
export type Renamed = [was: string, now: string][];

export const isSame = (one: string, other: string): boolean => plainText(one) === plainText(other);

/** Without an age, as in "notes.txt 5s ago". */
const steadyText = (text: string): string =>
  plainText(text.replace(/ (?:(?:\d+|an?) ?\p{L}+\.? ago|(?:just )?now)$/u, ''));

/** Each control whose words in the page map pass, as the page describes it. */
async function controlsWhere(
  call: Call,
  passes: (words: string, role: string) => boolean,
): Promise<ElementFacts[]> {
  const { capture } = await call.viewer.page(await call.tab(), {
    scope: 'document',
    signal: call.signal,
  });
  const controls = controlsIn(capture.blocks).filter(({ name, text = [], value = [], role }) =>
    passes(plainText([name, text, value].map((part) => rawText(capture, part)).join(' ')), role),
  );
  const described = controls.slice(0, MOST_CANDIDATES).map(({ ref }) =>
    call
      .element(ref)
      .then((element) => element.facts())
      .catch(ignoreUnanswered),
  );
  return (await Promise.all(described)).filter((facts) => facts !== undefined);
}

function inItsRow(candidates: ElementFacts[], { item }: Handle, renamed: Renamed): ElementFacts[] {
  if (!item) return candidates;
  const spellings = item.map((part) => [
    part,
    ...renamed.flatMap(([was, now]) => (was === part ? now : [])),
  ]);
  const partsHeldBy = ({ page }: ElementFacts): boolean[] => {
    const cells = page?.selected === undefined ? (page?.items[0]?.cells ?? []) : [];
    return spellings.map((each) =>
      cells.some(({ text }) => each.some((part) => isSame(part, text))),
    );
  };
  const named = candidates.filter((facts) => partsHeldBy(facts)[0]);
  // Rows of the same name are told apart by their other cells.
  const score = (facts: ElementFacts): number => partsHeldBy(facts).filter(Boolean).length;
  const best = Math.max(...named.map(score));
  return named.filter((facts) => score(facts) === best);
}

/** Undefined unless exactly one control fits. `shows` are values that its name may have taken on. */
export async function findControl(
  call: Call,
  handle: Handle,
  renamed: Renamed,
  shows: string[] = [],
): Promise<ElementFacts | undefined> {
  const { role, name, sentAs } = handle;
  const spelled = [
    name,
    ...renamed.flatMap(([was, now]) => (was ? name.replace(was, now) : [])),
    ...shows,
  ];
  // An editor often has no name, and is then known by its role and its place.
  const names = spelled.map(steadyText).filter((it, index) => it || index === 0);
  const mayFit = (words: string): boolean =>
    !words || names.some((it) => words.includes(it) || it.includes(words));
  const controls = await controlsWhere(call, mayFit);
  const ofRole = controls.filter((facts) => facts.role === role);
  const named = ofRole.filter((facts) => names.includes(steadyText(facts.name)));
  // An entry in a list may have taken on the value of a field that was empty.
  const hasGained = (facts: ElementFacts): boolean =>
    name !== '' &&
    renamed.some(([was, now]) => !was && names.includes(steadyText(facts.name.replace(now, ''))));
  const candidates = named.length > 0 ? named : ofRole.filter(hasGained);
  const inRow = inItsRow(candidates, handle, renamed);
  const fitting =
    inRow.length > 1 ? inRow.filter(({ field }) => sentAs && field?.name === sentAs) : inRow;
  if (fitting.length > 0) return fitting.length === 1 ? fitting[0] : undefined;
  // A list may make a button of the name in the row that has the focus.
  const isRow = role === 'clickable' && steadyText(handle.item?.[0] ?? '') === names[0];
  const [button, ...others] = controls.filter(
    (facts) =>
      isRow && facts.role === 'button' && !facts.submits && names.includes(steadyText(facts.name)),
  );
  return others.length === 0 && name !== '' ? button : undefined;
}

/** Where to drop a card so that it lands in this column: the column itself, else a card in it. */
export async function findColumn(call: Call, name: string): Promise<ElementFacts | undefined> {
  const isThere = ({ page }: ElementFacts): boolean => isSame(page?.column ?? '', name);
  const column = (await controlsWhere(call, (_, role) => role === 'column')).find(isThere);
  return (
    column ??
    (await controlsWhere(call, (_, role) => /^(?:draggable|clickable)$/.test(role))).find(isThere)
  );
}

export async function currentValue(
  call: Call,
  { kind }: Edit,
  facts: ElementFacts,
): Promise<string> {
  switch (kind) {
    case 'tick':
      return String(facts.checked);
    case 'move':
      return facts.page?.column ?? '';
    case 'radio': {
      const group = facts.form?.fields.filter(({ name }) => name === facts.field?.name);
      return group?.find(({ checked }) => checked)?.label ?? '';
    }
    case 'menu':
      return facts.field?.value || facts.text;
    default:
      return (await fieldContent(await call.element(facts.ref))).text;
  }
}

/** A server may trim a text or change its line endings. A drawn menu shows an arrow beside its choice. */
export function isSameValue({ kind }: Edit, value: string, wanted: string): boolean {
  const tidy = (text: string): string =>
    kind === 'menu' ? plainText(text.replace(/[▾▼⌄˅]/g, '')) : text.replaceAll('\r\n', '\n').trim();
  return tidy(value) === tidy(wanted);
}
