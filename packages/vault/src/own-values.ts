import { AboutYou, type OwnValue, type TextKind, type VaultEntry } from '@chaperone/core';
import type { Contents } from './contents.ts';

const kindOfHandle = (handle: string): TextKind =>
  /^\S+@\S+$/.test(handle) ? 'EMAIL' : 'USERNAME';
const kindOfNumber = (number: string): TextKind => (/^[+(]/.test(number) ? 'PHONE' : 'ID');

function valuesOf(entry: VaultEntry): [string, TextKind][] {
  switch (entry.kind) {
    case 'login':
      return [[entry.username, kindOfHandle(entry.username)]];
    case 'card':
      return [
        [entry.holder, 'NAME'],
        [entry.number, 'CARD'],
      ];
    case 'identity':
      return [
        [entry.fullName, 'NAME'],
        [entry.email, 'EMAIL'],
        [entry.phone, 'PHONE'],
        [entry.birthDate, 'DOB'],
      ];
    case 'address':
      return [
        [entry.fullName, 'NAME'],
        [entry.street, 'ADDRESS'],
        [entry.phone, 'PHONE'],
      ];
  }
}

/** What the person listed about themselves, and what their entries say of them. */
export function ownValuesIn({ aboutYou, entries }: Contents): OwnValue[] {
  const { names, family, addresses, numbers, handles } = aboutYou;
  const listed = (values: string[], kindOf: (value: string) => TextKind): OwnValue[] =>
    values.map((value) => ({ value, kind: kindOf(value), listed: true }));
  return [
    ...listed([...names, ...family], () => 'NAME'),
    ...listed(addresses, () => 'ADDRESS'),
    ...listed(numbers, kindOfNumber),
    ...listed(handles, kindOfHandle),
    ...entries
      .flatMap(valuesOf)
      .flatMap(([value, kind]) => (value ? { value, kind, listed: false } : [])),
  ];
}

export function mergeAboutYou(into: AboutYou, more: AboutYou): void {
  for (const list of AboutYou.keyof().options) {
    into[list] = [...new Set([...into[list], ...more[list]])];
  }
}
