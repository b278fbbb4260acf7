import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import {
  ApprovalMode,
  ChaperoneError,
  decodeText,
  hasCode,
  messageOf,
  PrivacyLevel,
  type PrivacySettings,
} from '@chaperone/core';
import { normaliseSiteRule, type Rules } from '@chaperone/policy';

const SiteRules = z.array(z.string().transform((rule) => normaliseSiteRule(rule)));

// Strict, because a misspelt key would otherwise loosen the policy without a word.
const PolicyFile = z.strictObject({
  version: z.literal(1),
  blockedSites: SiteRules.default([]),
  onlySites: SiteRules.optional(),
  loosestMode: ApprovalMode.optional(),
  leastPrivacy: PrivacyLevel.optional(),
  toolsOff: z.array(z.string()).default([]),
});
type PolicyFile = z.infer<typeof PolicyFile>;

/** The options of both enums are listed strictest first. */
function stricter<T>(options: readonly T[], chosen: T, limit: T | undefined): T {
  return limit !== undefined && options.indexOf(limit) < options.indexOf(chosen) ? limit : chosen;
}

/** An administrator's limits. Each method tightens what the person chose, and never loosens it. */
export class AdminPolicy {
  /** Undefined where nobody has set a policy. */
  readonly file: string | undefined;
  readonly #limits: PolicyFile;

  constructor(file?: string, limits: PolicyFile = PolicyFile.parse({ version: 1 })) {
    this.file = file;
    this.#limits = limits;
  }

  mode(chosen: ApprovalMode): ApprovalMode {
    return stricter(ApprovalMode.options, chosen, this.#limits.loosestMode);
  }

  rules(chosen: Rules): Rules {
    const { blockedSites, onlySites, loosestMode } = this.#limits;
    const blocked = [...chosen.blocked, ...blockedSites];
    // Allowing changes ahead would loosen the mode by another door.
    const allowedChanges =
      loosestMode && loosestMode !== 'hands-off' ? undefined : chosen.allowedChanges;
    return {
      ...chosen,
      mode: this.mode(chosen.mode),
      blocked,
      onlyAllowed: onlySites,
      allowedChanges,
    };
  }

  privacy(chosen: PrivacySettings): PrivacySettings {
    const { leastPrivacy } = this.#limits;
    if (!leastPrivacy) return chosen;
    const raised = (level: PrivacyLevel): PrivacyLevel =>
      stricter(PrivacyLevel.options, level, leastPrivacy);
    const siteLevels = Object.fromEntries(
      Object.entries(chosen.siteLevels).map(([site, level]) => [site, raised(level)]),
    );
    return { ...chosen, level: raised(chosen.level), siteLevels, kindsOff: [], neverMask: [] };
  }

  switches(chosen: Record<string, boolean>): Record<string, boolean> {
    const { toolsOff, leastPrivacy } = this.#limits;
    // Unmasking a value is a "never mask" term for one run.
    const off = leastPrivacy ? [...toolsOff, 'unmask'] : toolsOff;
    return { ...chosen, ...Object.fromEntries(off.map((name) => [name, false])) };
  }
}

// Fixed paths: the person's own environment must not be able to point these elsewhere.
function systemPolicyFile(): string {
  if (process.platform === 'win32') return path.join('C:\\ProgramData', 'Chaperone', 'policy.json');
  if (process.platform === 'darwin') return '/Library/Application Support/Chaperone/policy.json';
  return '/etc/chaperone/policy.json';
}

async function readPolicyFile(file: string, mustExist: boolean): Promise<AdminPolicy | undefined> {
  try {
    const text = decodeText(await readFile(file));
    return new AdminPolicy(file, PolicyFile.parse(JSON.parse(text)));
  } catch (error) {
    if (!mustExist && hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new ChaperoneError(
      'bad-input',
      `The policy file ${file} cannot be read, so nothing runs until the administrator mends it. ${cause}`,
    );
  }
}

/** The system's policy. Only where there is none, `CHAPERONE_POLICY` may name one to try out. */
export async function readAdminPolicy(
  systemFile = systemPolicyFile(),
  trialFile = process.env.CHAPERONE_POLICY,
): Promise<AdminPolicy> {
  const system = await readPolicyFile(systemFile, false);
  return (
    system ?? (trialFile ? await readPolicyFile(trialFile, true) : undefined) ?? new AdminPolicy()
  );
}
