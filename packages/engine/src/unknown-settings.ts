import { isRecord } from '@chaperone/core';

/** A list's items are matched by their id, because a change may have moved them. */
function counterpart(list: unknown, item: unknown): unknown {
  if (!Array.isArray(list) || !isRecord(item)) return undefined;
  return list.find((other) => isRecord(other) && other.id === item.id);
}

const bare = (name: string): string => name.toLowerCase().replace(/[^a-z]|s$/g, '');

/** A warning for each name that is in the file as written, and that reading it left out. */
export function unknownSettings(written: unknown, read: unknown, at = ''): string[] {
  if (Array.isArray(written)) {
    return written.flatMap((item, index) =>
      unknownSettings(item, counterpart(read, item), `${at}${index}.`),
    );
  }
  if (!isRecord(written) || !isRecord(read)) return [];
  return Object.entries(written).flatMap(([name, value]) => {
    if (Object.hasOwn(read, name)) return unknownSettings(value, read[name], `${at}${name}.`);
    const meant = Object.keys(read).find((known) => bare(known) === bare(name));
    const advice = meant ? `Did you mean ${at}${meant}?` : 'Correct or remove it.';
    return [`settings.json has ${at}${name}, which is not a setting and has no effect. ${advice}`];
  });
}

/** The settings to save, with the unknown names put back, so that the person can still correct them. */
export function keepingUnknown(next: unknown, written: unknown, read: unknown): unknown {
  if (Array.isArray(next)) {
    return next.map((item) =>
      keepingUnknown(item, counterpart(written, item), counterpart(read, item)),
    );
  }
  if (!isRecord(next) || !isRecord(written) || !isRecord(read)) return next;
  return Object.fromEntries([
    ...Object.entries(next).map(([name, value]) => [
      name,
      keepingUnknown(value, written[name], read[name]),
    ]),
    ...Object.entries(written).filter(([name]) => !Object.hasOwn(read, name)),
  ]);
}
