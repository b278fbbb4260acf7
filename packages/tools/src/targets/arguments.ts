// Wherever a tool takes a ref, a model may give a target. Tools themselves only ever get refs.
import { ChaperoneError, isRecord, MaskedError } from '@chaperone/core';
import { safe } from '@chaperone/privacy';
import { z } from 'zod';
import { Ref, takesRef } from '../ref.ts';
import { ModelTarget } from './finding.ts';
import { Description } from './matching.ts';

type Find = (target: ModelTarget) => Promise<string>;

const OnlyRow = Description.pick({ near: true });

async function refOf(given: unknown, find: Find): Promise<unknown> {
  // Code passes on what `elements` gave it.
  if (isRecord(given) && 'ref' in given) return given.ref;
  if (!isRecord(given)) return given;
  const stated = Object.entries(given).filter(([, value]) => value !== null && value !== '');
  const parsed = ModelTarget.safeParse(Object.fromEntries(stated));
  if (parsed.success) return find(parsed.data);
  throw new ChaperoneError(
    'bad-input',
    'A target needs a role, name, label or text, each a short string. It may add near, and nth from 1, and takes nothing else.',
  );
}

/** For a choice that names no menu, or only its row. */
function menuByOption({ ref, target, option }: Record<string, unknown>): ModelTarget | undefined {
  const parsed = OnlyRow.safeParse(target ?? {});
  const isWritten = typeof option === 'string' || typeof option === 'number';
  return !ref && isWritten && parsed.success
    ? { ...parsed.data, option: String(option) }
    : undefined;
}

/** A copy of a tool's arguments in which each target has become the ref that `find` gives for it. */
export async function withRefs(
  schema: z.core.$ZodType,
  given: unknown,
  find: Find,
): Promise<unknown> {
  if (takesRef(schema)) return refOf(given, find);
  if (schema instanceof z.ZodOptional) return withRefs(schema.unwrap(), given, find);
  if (schema instanceof z.ZodArray && Array.isArray(given)) {
    const items: unknown[] = [];
    for (const item of given) {
      const inList: Find = (target) =>
        find(target).catch((error: unknown) => {
          if (!(error instanceof MaskedError) || error.detail !== 'lost-target') throw error;
          const which = safe`Nothing was done, because of number ${items.length + 1} in the list.`;
          throw new MaskedError('failed', safe`${which} ${error.masked}`, {
            detail: 'lost-target',
          });
        });
      items.push(await withRefs(schema.element, item, inList));
    }
    return items;
  }
  if (!(schema instanceof z.ZodObject) || !isRecord(given)) return given;
  const copy = { ...given };
  const byOption = takesRef(schema.shape.ref) && 'option' in schema.shape && menuByOption(copy);
  if (byOption) Object.assign(copy, { ref: await find(byOption), target: undefined });
  if (takesRef(schema.shape.ref) && 'target' in copy) {
    const { target } = copy;
    const isWords = typeof target === 'string' && !Ref.safeParse(target).success;
    const isEmpty = !target || (isRecord(target) && Object.keys(target).length === 0);
    if (!copy.ref && !isEmpty) copy.ref = isWords ? { text: target } : target;
    delete copy.target;
  }
  for (const [key, field] of Object.entries<z.ZodType>(schema.shape))
    if (key in copy) copy[key] = await withRefs(field, copy[key], find);
  return copy;
}
