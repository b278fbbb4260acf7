import { literalPattern, type Safe, type SafeParts, type Screenshot } from '@chaperone/core';
import {
  estimateTokens,
  type Message,
  type Model,
  type Prompt,
  type ToolCall,
} from '@chaperone/providers';
import { joinSafe, jsonOfSafe, replaceInSafe, safe, shorten } from '@chaperone/tools';
import { besides, inBrief } from './brief-results.ts';
import { fence } from './fence.ts';

// Compacting well below the limit leaves the prefix, and so the provider's cache, alone for many steps.
const SHARE_AFTER_COMPACTING = 0.5;
const SHORT_RESULT_LENGTH = 240;
const SUMMARY_LINE_LENGTH = 160;
const REF = /(?<=\[)e\d+(?=\])/g;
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
  /** What it made the page send. */
  change?: { outcome: 'accepted' | 'sent' | 'failed'; isPurchase: boolean } | undefined;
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

/** What only the next request holds. */
export interface Present {
  pageMap: Safe | undefined;
  image: Safe<Screenshot> | undefined;
  notes: Safe[];
  remarks: Safe[];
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

function presentMessage({ pageMap, image, notes, remarks }: Present): SafeMessage {
  const parts = [
    notes.length > 0 && safe`Your notes:\n${fence(joinSafe(notes))}`,
    pageMap !== undefined && safe`The page now:\n${fence(pageMap)}`,
    ...remarks,
  ];
  return { role: 'user', text: joinSafe(parts, '\n\n'), image, fleeting: true };
}

/** One conversation as the model sees it, kept within a budget. The person's words are never dropped. */
export class Transcript {
  readonly #entries: TranscriptEntry[];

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
    for (const result of this.#lastExchangeResults()) {
      if (LOOK_TOOLS.includes(result.call.name) && !result.failed) {
        Object.assign(result, { text: safe`An earlier look, now dropped.`, untrusted: false });
      }
    }
    this.#entries.push({ kind: 'exchange', said: { role: 'assistant', ...said }, results });
  }

  compose(frame: Frame, present: Present, room: Room): SafePrompt {
    for (const result of this.#lastExchangeResults())
      if (result.isAction)
        Object.assign(result, {
          text: inBrief(result.text, present.pageMap, result.call.name),
          isAction: false,
        });
    const last = this.#lastExchangeResults().at(-1);
    if (last?.call.name === 'snapshot' && !last.failed)
      last.text = besides(last.text, present.pageMap);
    const prompt = this.#fit(frame, present, room);
    const inView = [present.pageMap, ...this.#lastExchangeResults().map(({ text }) => text)].join(
      '\n',
    );
    const refs = [...new Set(inView.match(REF))].map((ref) => safe`e${Number(ref.slice(1))}`);
    return { ...prompt, choices: { ref: refs } };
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
