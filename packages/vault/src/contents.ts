import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import {
  AboutYou,
  ChaperoneError,
  VaultDraft,
  VaultEntry,
  withScheme,
  type ImportReport,
  type VaultListing,
} from '@chaperone/core';
import { oneTimeCode } from './one-time-codes.ts';

/** What the vault file holds once it is decrypted. */
export const Contents = z.object({
  entries: z.array(VaultEntry),
  providerKeys: z.record(z.string(), z.string()),
  aboutYou: AboutYou.prefault({}),
  /** What other parts must store and may not store in clear, such as a paused workflow's inputs. */
  kept: z.record(z.string(), z.string()).default({}),
});
export type Contents = z.infer<typeof Contents>;

export function emptyContents(): Contents {
  return Contents.parse({ entries: [], providerKeys: {} });
}

export function originOf(site: string): string {
  const address = withScheme(site);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.hostname.includes('*')) return url.origin;
  const message = `“${site}” is not a website. Write its origin, as in https://shop.example.`;
  throw new ChaperoneError('bad-input', message);
}

function detailOf(entry: VaultDraft): string {
  switch (entry.kind) {
    case 'login':
      return entry.username;
    case 'card':
      return `•••• ${entry.number.replace(/\D/g, '').slice(-4)}`;
    case 'identity':
      return entry.fullName;
    case 'address':
      return entry.city || entry.street;
  }
}

function describe(entry: VaultDraft): Omit<VaultListing, 'id'> {
  const origin = entry.kind === 'login' ? { origin: entry.origin } : {};
  return { name: entry.name, kind: entry.kind, detail: detailOf(entry), ...origin };
}

export function listingOf(entry: VaultEntry): VaultListing {
  const { id, lastUsedAt } = entry;
  return { id, ...describe(entry), ...(lastUsedAt ? { lastUsedAt } : {}) };
}

export function entryWithId({ entries }: Contents, id: string): VaultEntry {
  const entry = entries.find((each) => each.id === id);
  if (entry) return entry;
  throw new ChaperoneError('bad-input', 'That entry is no longer in the vault. List it again.');
}

function checked(draft: VaultDraft): VaultDraft {
  if (draft.kind !== 'login') return draft;
  if (draft.totp) oneTimeCode(draft.totp);
  const others = (draft.otherSites ?? '')
    .split(/,?\s+|,$/)
    .filter(Boolean)
    .map(originOf);
  return { ...draft, origin: originOf(draft.origin), otherSites: others.join(' ') || undefined };
}

function stamped(draft: VaultDraft, id: string = randomUUID()): VaultEntry {
  return { ...draft, id, updatedAt: new Date().toISOString() };
}

export function saveEntry(contents: Contents, draft: VaultDraft, id?: string): VaultEntry {
  const old = id === undefined ? undefined : entryWithId(contents, id);
  const others = contents.entries.filter((entry) => entry !== old);
  if (others.some(({ name }) => name.toLowerCase() === draft.name.toLowerCase())) {
    const message = `The vault already has an entry named “${draft.name}”. Choose another name, or remove that one first.`;
    throw new ChaperoneError('bad-input', message);
  }
  const isRenamed = old !== undefined && old.name !== draft.name;
  const formerNames = isRenamed ? [...(old.formerNames ?? []), old.name] : old?.formerNames;
  const entry = { ...stamped(checked(draft), id), lastUsedAt: old?.lastUsedAt, formerNames };
  contents.entries = [...others, entry];
  return entry;
}

/** Equal for two entries that differ in nothing but their names. */
function substanceOf(entry: VaultDraft): string {
  return JSON.stringify(VaultDraft.parse({ ...entry, name: '-' }));
}

/** Adds what the vault lacks and overwrites nothing. A name that is taken gets a number. */
export function mergeEntries(contents: Contents, drafts: VaultDraft[]): ImportReport {
  const report: ImportReport = { added: [], skipped: [] };
  const held = new Set(contents.entries.map(substanceOf));
  const names = new Set(contents.entries.map(({ name }) => name.toLowerCase()));
  for (const draft of drafts) {
    const substance = substanceOf(draft);
    if (held.has(substance)) {
      report.skipped.push({ name: draft.name, reason: 'It is in the vault already.' });
      continue;
    }
    let name = draft.name;
    for (let number = 2; names.has(name.toLowerCase()); number++) {
      name = `${draft.name.slice(0, 190)} (${number})`;
    }
    held.add(substance);
    names.add(name.toLowerCase());
    contents.entries.push(stamped({ ...draft, name }));
    report.added.push(describe({ ...draft, name }));
  }
  return report;
}
