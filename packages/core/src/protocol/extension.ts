import { z } from 'zod';

/** What the window may do about the extension. What the extension may do is in `panel.ts`. */
export const extensionCommands = {
  'extension.status': z.object({}),
  /** Answers a request to pair. */
  'extension.pair': z.object({ id: z.string(), allow: z.boolean() }),
  'extension.revoke': z.object({ id: z.string() }),
};

export interface ExtensionStatus {
  paired: { id: string; browser: string; pairedAt: string; connected: boolean }[];
  /** Each shows its `code` in the panel too. */
  asking: { id: string; browser: string; code: string }[];
}

export interface ExtensionResults {
  'extension.status': ExtensionStatus;
}

export const WantedScreen = z.enum(['chrome', 'providers', 'approvals', 'vault', 'privacy']);

export type ExtensionEvent =
  | { type: 'extension.changed' }
  /** The panel sends the person to the window, for what can be done only there. */
  | { type: 'extension.wantsWindow'; screen: z.infer<typeof WantedScreen> };
