import { z } from 'zod';

export const AttachWay = z.discriminatedUnion('way', [
  /** The everyday profile. With no folder: the first browser whose switch is on. */
  z.object({ way: z.literal('everyday'), dataFolder: z.string().optional() }),
  z.object({
    way: z.literal('dedicated'),
    executable: z.string().optional(),
    headless: z.boolean().optional(),
  }),
  z.object({ way: z.literal('endpoint'), url: z.string() }),
]);
export type AttachWay = z.infer<typeof AttachWay>;

export interface InstalledBrowser {
  name: string;
  executable: string | undefined;
  dataFolder: string;
  /** `stale`: the port file is there, and nothing listens behind it. */
  /** `denied`: the system will not let Chaperone read the browser's folder, so the state is unknown. */
  debugging: 'on' | 'off' | 'stale' | 'denied';
  /** Where its remote-debugging switch is. */
  switchUrl: string;
}

export interface ChromeProfile {
  id: string;
  name: string;
  inUse: boolean;
}

export type ChromeStatus =
  /** `problem` says why the last attempt failed or the connection was lost, and what to do. */
  | { state: 'detached'; problem?: string }
  | { state: 'connecting' }
  | { state: 'waiting-for-allow' }
  | { state: 'attached'; way: AttachWay['way']; product: string; profiles: ChromeProfile[] };
