import type { EngineEvent, VaultEntry, VaultStatus } from '@chaperone/core';
import type { ApprovalQueue, History, Runs, SavedSettings } from '@chaperone/runs';
import type { SessionOptions } from '@chaperone/tools';

/** What workflows need from the engine. */
export interface WorkflowParts {
  home: string;
  resourcesFolder: string;
  settings: SavedSettings;
  runs: Runs;
  history: History;
  queue: ApprovalQueue;
  chrome: { get: SessionOptions['chrome'] };
  vault: {
    status(): Promise<VaultStatus>;
    entries(): Promise<VaultEntry[]>;
    kept(name: string): Promise<string | undefined>;
    keep(name: string, text: string | undefined): Promise<void>;
  };
  emit: (event: EngineEvent) => void;
}
