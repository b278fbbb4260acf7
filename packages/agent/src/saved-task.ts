// What a journal holds of a task, as it is read back.
import { ModelChoice, Purpose, vouchFor, type SafeParts } from '@chaperone/core';
import type { SavedRun } from '@chaperone/runs';
import type { PageAddress } from '@chaperone/tools';
import { z } from 'zod';
import { GoalCheck } from './goal-checks.ts';
import type { GoalState } from './goal.ts';
import type { TranscriptEntry } from './transcript.ts';

/** For what was masked before it was written. */
function masked<Value>(schema: z.ZodType<Value>): z.ZodType<SafeParts<Value>> {
  return schema.transform((value) =>
    vouchFor<Value>(value as Parameters<typeof vouchFor<Value>>[0]),
  );
}

const Text = masked(z.string());
const Fields = z.record(z.string(), z.unknown());
const providerData = z.record(z.string(), Fields).optional();
const ToolCall = masked(
  z.looseObject({ id: z.string(), name: z.string(), input: Fields, providerData }),
);

const Entry: z.ZodType<TranscriptEntry> = z.discriminatedUnion('kind', [
  z.looseObject({ kind: z.enum(['person', 'remark']), text: Text }),
  z.looseObject({ kind: z.literal('summary'), lines: z.array(Text) }),
  z.looseObject({
    kind: z.literal('exchange'),
    said: z.looseObject({
      role: z.literal('assistant'),
      text: Text,
      calls: z.array(ToolCall),
      reasoning: z.array(masked(z.looseObject({ text: z.string(), providerData }))).optional(),
    }),
    results: z.array(
      z.looseObject({
        call: ToolCall,
        text: Text,
        failed: z.boolean(),
        untrusted: z.boolean(),
        answers: z.array(Text).optional(),
        isAction: z.boolean().optional(),
        change: z
          .object({ outcome: z.enum(['accepted', 'sent', 'failed']), isPurchase: z.boolean() })
          .optional(),
      }),
    ),
  }),
]);

const Progress = z.looseObject({
  checks: z.array(masked(z.object(GoalCheck.shape))).optional(),
  failedClaims: z.number(),
  hasWrongForecast: z.boolean().optional(),
  movedGoalposts: z.boolean().optional(),
  isExcused: z.boolean().optional(),
  lastWrite: z.object({ number: z.number(), isAccepted: z.boolean() }).optional(),
});

const StartPage = z.looseObject({
  url: z.string(),
  title: z.string(),
  text: z.string(),
  elements: z.array(
    z.looseObject({
      role: z.string(),
      name: z.string(),
      value: z.string().optional(),
      states: z.array(z.string()).optional(),
    }),
  ),
  inPart: z.boolean().optional(),
});

/** The page at the start is long and never changes, so it is an item of its own. */
const GoalPart = z.union([Progress, StartPage.transform((start) => ({ start }))]);

const PageRead = z.union([
  z.object({ real: z.string(), masked: Text }),
  // Version 0.1 kept the masked address alone.
  Text.transform((address) => ({ real: address, masked: address })),
]);

/** What a journal holds of a task, beside its conversation. */
const TaskState = z.object({
  purpose: masked(Purpose),
  choice: ModelChoice.omit({ key: true }),
  /** The person's notes that the model has not had yet. */
  messages: z.array(Text),
  /** What the model wrote down with the `note` tool. */
  notes: z.array(Text),
});
export type TaskState = z.infer<typeof TaskState>;

export function taskStateIn(saved: SavedRun): TaskState | undefined {
  return saved.list('task', TaskState)[0];
}

interface SavedConversation {
  transcript: TranscriptEntry[];
  goal: GoalState;
  pagesRead: PageAddress[];
  rows: SafeParts<Record<string, unknown>>[];
}

/** An empty one where there is no journal. */
export function conversationIn(saved: SavedRun | undefined): SavedConversation {
  const goalParts = saved?.list('goal', GoalPart) ?? [];
  return {
    transcript: saved?.list('transcript', Entry) ?? [],
    goal: goalParts.reduce<GoalState>((goal, part) => ({ ...goal, ...part }), { failedClaims: 0 }),
    pagesRead: saved?.list('pages read', PageRead) ?? [],
    rows: saved?.list('rows', masked(Fields)) ?? [],
  };
}
