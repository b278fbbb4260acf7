import { literalPattern, type Safe, type SafeParts, type Screenshot } from '@chaperone/core';
import {
  estimateTokens,
  type Message,
  type Model,
  type Prompt,
  type ToolCall,
} from '@chaperone/providers';
import { joinSafe, jsonOfSafe, replaceInSafe, safe, shorten } from '@chaperone/tools';
import { besideChanges, besides, inBrief } from './brief-results.ts';
import { fence } from './fence.ts';
import { KeptMaps } from './kept-maps.ts';
import { withoutRepeats } from './repeats.ts';
import { hasTarget } from './skipping.ts';

// Compacting well below the limit leaves the prefix, and so the provider's cache, alone for many steps.
const SHARE_AFTER_COMPACTING = 0.5;
const SHORT_RESULT_LENGTH = 240;
const SUMMARY_LINE_LENGTH = 160;
const REF = /(?<=\[)e\d+(?=\])/g;
/** In characters. Reading more than this from the cache at each step costs more than a whole map does. */
const MOST_KEPT = 24_000;
const LOOK_TOOLS = ['snapshot', 'screenshot'];

export interface CallResult {
  call: SafeParts<ToolCall>;
  text: Safe;
  failed: boolean;
  /** A page could have written some of it. */
  untrusted: boolean;
  /** What the person wrote during the call, which the text may quote. */
  answers?: Safe[];
  /** It reports an action, and has not been sent yet. */
  isAction?: boolean;
  /** Until then, the parts of the text that list what changed on the page. */
  accounts?: Safe[] | undefined;
}

type Frame = SafeParts<Pick<Prompt, 'system' | 'tools'>>;
type Room = Pick<Model, 'promptTokens'> & { measure: (draft: SafePrompt) => number };
type SafeMessage = SafeParts<Message>;
type SafePrompt = SafeParts<Prompt>;
type Said = Extract<SafeMessage, { role: 'assistant' }>;
export type TranscriptEntry =
  | { kind: 'person' | 'remark'; text: Safe }
  | { kind: 'exchange'; said: Said; results: CallResult[] }
  | { kind: 'summary'; lines: Safe[] };

/** What the next request ends with. */
export interface Present {
  pageMap: Safe | undefined;
  image: Safe<Screenshot> | undefined;
  notes: Safe[];
  remarks: Safe[];
  /** The map may stay in the conversation, for later ones to lean on. */
  mayStay?: boolean;
}

function cut(text: Safe, length: number): Safe {
  return text.length <= length ? text : safe`${shorten(text, length)} (cut to fit)`;
}

function summarise(entry: TranscriptEntry): Safe[] {
  if (entry.kind === 'summary') return entry.lines;
  if (entry.kind !== 'exchange') return [];
  const calls = entry.results.map(
    ({ call, text }) => safe`${call.name} ${jsonOfSafe(call.input)} → ${text}`,
  );
  return [entry.said.text, ...calls].filter(Boolean).map((line) =>
    cut(
      replaceInSafe(line, /\s+/g, () => safe` `),
      SUMMARY_LINE_LENGTH,
    ),
  );
}

const fromPerson = (words: Safe): Safe => safe`The person wrote: ${words}`;

const quoteOf = (words: string): RegExp =>
  new RegExp(`(?<=(?:said|answered): )${literalPattern(words)}`, 'g');

/** The person's words are no page's, so they come after the fence. */
function shownText({ text, untrusted, answers = [] }: CallResult): Safe {
  const rest = answers.reduce(
    (left, words) => replaceInSafe(left, quoteOf(words), () => safe`(see below)`),
    text,
  );
  return joinSafe([untrusted ? fence(rest) : rest, ...answers.map(fromPerson)]);
}

function toMessages(entry: TranscriptEntry): SafeMessage[] {
  if (entry.kind === 'summary') {
    return [
      { role: 'user', text: safe`Your earlier steps, in brief:\n${fence(joinSafe(entry.lines))}` },
    ];
  }
  if (entry.kind !== 'exchange') return [{ role: 'user', text: entry.text }];
  const results = entry.results.map((result): SafeMessage => {
    const { call, failed } = result;
    return { role: 'tool', callId: call.id, name: call.name, text: shownText(result), failed };
  });
  return [entry.said, ...results];
}

function presentMessage({ pageMap, image, notes, remarks, mayStay }: Present): SafeMessage {
  const parts = [
    notes.length > 0 && safe`Your notes:\n${fence(joinSafe(notes))}`,
    pageMap !== undefined && safe`The page now:\n${fence(pageMap)}`,
    ...remarks,
  ];
  return { role: 'user', text: joinSafe(parts, '\n\n'), image, fleeting: !mayStay };
}

/** A model that goes ref by ref looks each one up in the last map, so it gets all of that every time. */
function plansAhead(entry: TranscriptEntry): boolean {
  return (
    entry.kind === 'exchange' &&
    entry.said.calls.some(
      (call) =>
        call.name === 'batch' || hasTarget(call) || (call.name === 'select' && !call.input.ref),
    )
  );
}

/** One conversation as the model sees it, kept within a budget. The person's words are never dropped. */
export class Transcript {
  readonly #entries: TranscriptEntry[];
  readonly #maps = new KeptMaps<TranscriptEntry>();

  constructor(saved: TranscriptEntry[] = []) {
    this.#entries = saved;
  }

  save(): TranscriptEntry[] {
    return this.#entries;
  }

  /** The person's words, or a lasting remark of the product's. */
  add(kind: 'person' | 'remark', text: Safe): void {
    this.#entries.push({ kind, text });
  }

  personsWords(): Safe {
    return joinSafe(this.#entries.map((entry) => entry.kind === 'person' && entry.text));
  }

  addExchange(said: Omit<Said, 'role'>, results: CallResult[]): void {
    this.#entries.push({ kind: 'exchange', said: { role: 'assistant', ...said }, results });
  }

  compose(frame: Frame, present: Present, room: Room): SafePrompt {
    const isFirst = !this.#entries.some(({ kind }) => kind === 'exchange');
    const mayStay =
      present.mayStay === true && !present.image && (isFirst || this.#entries.some(plansAhead));
    this.#trimResults(present.pageMap, mayStay);
    const now = { ...present, mayStay };
    const prompt =
      (mayStay && this.#withChanges(frame, now, room)) || this.#afresh(frame, now, room);
    const inView = [present.pageMap, ...this.#lastExchangeResults().map(({ text }) => text)].join(
      '\n',
    );
    const refs = [...new Set(inView.match(REF))].map((ref) => safe`e${Number(ref.slice(1))}`);
    return { ...prompt, choices: { ref: refs } };
  }

  #trimResults(pageMap: Safe | undefined, showsChanges: boolean): void {
    const results = this.#lastExchangeResults();
    for (const result of results.filter(({ isAction }) => isAction)) {
      const { call, text, accounts = [] } = result;
      if (call.name === 'batch')
        result.text = withoutRepeats(text, pageMap ? [pageMap] : [], safe`as in the page now`);
      else if (showsChanges && pageMap && accounts.length > 0)
        result.text = besideChanges(text, accounts, pageMap);
      else result.text = inBrief(text, pageMap, call.name);
      Object.assign(result, { isAction: false, accounts: undefined });
    }
    const last = results.at(-1);
    if (last?.call.name === 'snapshot' && !last.failed) last.text = besides(last.text, pageMap);
  }

  /** All that was sent last time, and then what is new. Undefined where it is time to start afresh. */
  #withChanges(frame: Frame, present: Present, room: Room): SafePrompt | undefined {
    const last = this.#entries.at(-1);
    if (last) this.#maps.takeBack(last);
    // A model that only asks for the page has lost track of it.
    const [first, second] = this.#lastExchangeResults();
    const wantsAll = first?.call.name === 'snapshot' && !first.call.input.whole && !second;
    if (!last || wantsAll || this.#maps.size > MOST_KEPT) return undefined;
    const pageMap = present.pageMap && this.#maps.changesIn(present.pageMap);
    const now = presentMessage({ ...present, pageMap });
    const earlier = this.#entries.flatMap((entry): SafeMessage[] => {
      const text = this.#maps.messageAfter(entry);
      return [...toMessages(entry), ...(text ? [{ role: 'user' as const, text }] : [])];
    });
    const prompt = { ...frame, messages: [...earlier, now] };
    if (room.measure(prompt) > room.promptTokens) return undefined;
    this.#maps.keep(last, { message: now.text, pageMap: present.pageMap ?? safe`` });
    return prompt;
  }

  /** The conversation without its earlier looks, and then the whole page. */
  #afresh(frame: Frame, present: Present, room: Room): SafePrompt {
    this.#maps.clear();
    const earlier = this.#entries.filter((entry) => entry.kind === 'exchange').slice(0, -1);
    for (const result of earlier.flatMap(({ results }) => results))
      if (LOOK_TOOLS.includes(result.call.name) && !result.failed)
        Object.assign(result, { text: safe`An earlier look, now dropped.`, untrusted: false });
    const prompt = this.#fit(frame, present, room);
    const [last, { text: message }] = [this.#entries.at(-1), presentMessage(present)];
    // A map that was cut to fit is nothing to lean on.
    if (present.mayStay && last && prompt.messages.at(-1)?.text === message)
      this.#maps.keep(last, { message, pageMap: present.pageMap ?? safe`` });
    return prompt;
  }

  #fit(frame: Frame, present: Present, room: Room): SafePrompt {
    const maxTokens = room.promptTokens;
    let now = present;
    const build = (): SafePrompt => ({
      ...frame,
      messages: [...this.#entries.flatMap(toMessages), presentMessage(now)],
    });
    const size = (): number => room.measure(build());
    if (size() <= maxTokens) return build();

    const fixed = room.measure({ ...frame, messages: [presentMessage(now)] });
    const target = fixed + Math.max(0, maxTokens - fixed) * SHARE_AFTER_COMPACTING;
    this.#shortenOldResults(() => size() > target);
    while (size() > target && this.#foldOldest(Math.max(0, target - fixed) / 3));

    // What is left is the last exchange and the page. The longest of them gives way.
    for (let round = 0; round < 40 && size() > maxTokens; round++) {
      const [longest] = this.#lastExchangeResults().toSorted(
        (a, b) => b.text.length - a.text.length,
      );
      const pageMap = now.pageMap ?? safe``;
      const shrink = (text: Safe): Safe =>
        cut(text, Math.max(SHORT_RESULT_LENGTH, Math.floor(text.length * 0.8)));
      if (longest && longest.text.length > pageMap.length) longest.text = shrink(longest.text);
      else if (pageMap) now = { ...now, pageMap: shrink(pageMap) };
    }
    return build();
  }

  #lastExchangeResults(): CallResult[] {
    return this.#entries.findLast((entry) => entry.kind === 'exchange')?.results ?? [];
  }

  #shortenOldResults(isTooLong: () => boolean): void {
    const old = this.#entries.filter((entry) => entry.kind === 'exchange').slice(0, -1);
    for (const result of old.flatMap(({ results }) => results)) {
      if (result.text.length <= SHORT_RESULT_LENGTH * 2) continue;
      if (!isTooLong()) return;
      result.text = cut(result.text, SHORT_RESULT_LENGTH);
    }
  }

  /** Folds the older half of the exchanges into the summary. False if only the last is left. */
  #foldOldest(summaryTokens: number): boolean {
    const exchanges = this.#entries.filter((entry) => entry.kind === 'exchange');
    const firstKept = exchanges[Math.floor(exchanges.length / 2)];
    if (!firstKept || exchanges.length < 2) return false;
    const older = this.#entries.splice(0, this.#entries.indexOf(firstKept));
    const lines = older.flatMap(summarise);
    while (lines.length > 1 && estimateTokens(lines.join('\n')) > summaryTokens) lines.shift();
    const words = older.flatMap((entry): TranscriptEntry[] => {
      if (entry.kind !== 'exchange') return entry.kind === 'person' ? [entry] : [];
      const answers = entry.results.flatMap((result) => result.answers ?? []);
      return answers.map((each) => ({ kind: 'person', text: fromPerson(each) }));
    });
    this.#entries.unshift(...words, { kind: 'summary', lines });
    return true;
  }
}
