import { ChaperoneError, type KnownValue, type TextKind } from '@chaperone/core';
import { joinSafe, safe } from '@chaperone/privacy';
import { z } from 'zod';
import { askOutright } from '../asking.ts';
import type { Call } from '../call.ts';
import { defineTool } from '../tool.ts';

/** Models leave the brackets out. */
const Placeholder = z.string().transform((text) => `[${text.trim().replace(/^\[|\]$/g, '')}]`);

/** These are found by a checksum or a secret's own shape, and are no detector's mistake to ask about. */
const NEVER_UNMASKED: TextKind[] = ['SECRET', 'CARD', 'IBAN', 'TERM'];

function valueOf(call: Call, placeholder: string): KnownValue {
  if (call.masker.knows(placeholder)) {
    const [value] = call.masker.resolve(placeholder).values;
    if (value) return value;
  }
  throw new ChaperoneError(
    'bad-input',
    'That is not a known placeholder. Use one from the task or a page.',
  );
}

export const parts = defineTool({
  name: 'parts',
  description: 'List the parts of a placeholder that can be typed alone, such as .first or .city.',
  input: z.object({ placeholder: Placeholder }),
  effect: 'reads',
  async run(call, { placeholder }) {
    call.summarise(safe`List a value's parts`);
    const found = call.masker.partsOf(placeholder);
    if (!found) valueOf(call, placeholder);
    return found?.length
      ? safe`Its parts are ${joinSafe(found, ', ')}. No other part could be told for certain.`
      : safe`No part of it could be told for certain. Use it whole, or ask the person.`;
  },
});

export const unmask = defineTool({
  name: 'unmask',
  description: 'Ask the person to unmask a value that is not personal.',
  input: z.object({ placeholder: Placeholder }),
  effect: 'reads',
  async run(call, { placeholder }) {
    const { masker } = call;
    const { kind, value } = valueOf(call, placeholder);
    const name = await masker.mask(placeholder);
    call.summarise(safe`Ask you to unmask ${name}`);
    if (
      NEVER_UNMASKED.includes(kind) ||
      masker
        .knownIn(value)
        .some(
          (inner) =>
            inner.value !== value && !inner.placeholder.startsWith(placeholder.slice(0, -1)),
        )
    )
      throw new ChaperoneError('refused', `${name} is never unmasked. Use its placeholder.`);
    const isGranted = await askOutright(call, {
      title: safe`Unmask ${name} for the rest of this run`,
      reason: safe`The model says that it is not personal. It would then read the real value.`,
      values: [{ placeholder, value }],
      needsValues: true,
    });
    if (!isGranted)
      throw new ChaperoneError(
        'needs-person',
        `The person did not unmask ${name}. Use its placeholder.`,
      );
    return safe`${name} is now unmasked, and reads: ${masker.unmask(placeholder)}`;
  },
});
