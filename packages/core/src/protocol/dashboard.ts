import { z } from 'zod';
import type { Safe } from '../brands.ts';
import type { LedgerEntry } from '../gate.ts';
import type { Point, Rect } from '../geometry.ts';
import type { Look, Manifest } from '../masking.ts';
import type { LiveFrame } from '../watching.ts';
import { OneRun, type RunSummary, type TimelineEntry } from './runs.ts';

/** `shown` is the entry's main text, with the real values put back where they can be had. */
export interface ShownEntry {
  entry: TimelineEntry;
  shown: string;
}

export interface PastRun {
  summary: RunSummary;
  entries: ShownEntry[];
  /** The numbers of the steps after which a masked screenshot was taken. */
  screenshots: number[];
  /** `shown`: they are in memory or in its journal, so a task can go on. `locked`: the vault is. */
  values: 'shown' | 'locked' | 'gone';
  problems: string[];
}

export interface LedgerHeading extends Omit<LedgerEntry, 'version' | 'body'> {
  bytes: number;
}

export const dashboardCommands = {
  /** Frames are sent for one run at a time, and for none with no id. They are at most `width` wide. */
  'view.watch': z.object({ runId: z.string().optional(), width: z.int().min(16).default(1440) }),
  /** Adds the value behind a placeholder to the person's "always mask" or "never mask" terms. */
  'view.makeRule': OneRun.extend({ placeholder: z.string(), rule: z.enum(['always', 'never']) }),
  'demo.start': z.object({}),
  /** What a model would get of one of the person's tabs. Nothing is sent anywhere. */
  'privacy.test': z.object({ tabId: z.string() }),
  /** Newest first. Every word of `search` must be in a run's masked history. */
  'history.list': z.object({ search: z.string().default(''), limit: z.int().positive() }),
  'history.read': OneRun,
  'history.screenshot': OneRun.extend({ step: z.int().nonnegative() }),
  'history.ledger': OneRun,
  /** The exact body of one entry of `history.ledger`. */
  'history.sent': OneRun.extend({ index: z.int().nonnegative() }),
  /** The run as Markdown, masked as it is stored. */
  'history.export': OneRun,
  'history.remove': OneRun,
};

export interface DashboardResults {
  'demo.start': { runId: string };
  'privacy.test': Look;
  'history.list': { runs: RunSummary[]; total: number; problems: string[] };
  'history.read': PastRun;
  /** A JPEG in base64. */
  'history.screenshot': string;
  'history.ledger': LedgerHeading[];
  'history.sent': Safe;
  'history.export': string;
}

export type DashboardEvent =
  | { type: 'view.frame'; runId: string; frame: LiveFrame }
  | { type: 'view.look'; runId: string; look: Look }
  /** What is masked in the tab now. Absent when that cannot be told. */
  | { type: 'view.regions'; runId: string; manifest: Manifest | undefined }
  | { type: 'view.aim'; runId: string; bounds: Rect; point: Point; glideMs: number };
