// Checked by `npm run typecheck` and never run. Each marked line fails that check if it ever compiles.
import type { Raw, Safe } from '@chaperone/core';
import type { Model, Prompt } from '@chaperone/providers';
import type { CallResult, Transcript } from './transcript.ts';

declare const raw: Raw;
declare const masked: Safe;
declare const prompt: Prompt;
declare const result: CallResult;
declare const model: Model;
declare const transcript: Transcript;

export async function onlyMaskedTextReachesAModel(): Promise<void> {
  transcript.add('person', masked);
  // @ts-expect-error page text as the person's words
  transcript.add('person', raw);
  // @ts-expect-error page text as a tool's result
  transcript.addExchange({ text: masked, calls: [] }, [{ ...result, text: raw }]);
  // @ts-expect-error a prompt that has not been masked afresh
  await model.reply(prompt);
}
