// Which kinds are masked where.
import {
  OPTIONAL_KINDS,
  type Kind,
  type PrivacyLevel,
  type PrivacySettings,
} from '@chaperone/core';
import { hostAndParents, hostOf } from './hosts.ts';

const SHOWN_WHEN_SECRETS_ONLY: Kind[] = ['NAME', 'ADDRESS', 'FACE'];

export function levelAt(
  { level, siteLevels }: PrivacySettings,
  url: string | undefined,
): PrivacyLevel {
  const site = hostAndParents(hostOf(url) ?? '').find((host) => Object.hasOwn(siteLevels, host));
  return (site === undefined ? undefined : siteLevels[site]) ?? level;
}

export function kindsSkippedAt(settings: PrivacySettings, url: string | undefined): Kind[] {
  const [level, { kindsOff, kindsOn }] = [levelAt(settings, url), settings];
  return [
    // What was not scanned has no switch.
    ...kindsOff.filter((kind) => kind !== 'UNREAD'),
    ...(level === 'secrets-only' ? SHOWN_WHEN_SECRETS_ONLY : []),
    ...(level === 'strict' ? [] : OPTIONAL_KINDS.filter((kind) => !kindsOn.includes(kind))),
  ];
}
