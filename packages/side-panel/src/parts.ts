import type { Chrome } from '@chaperone/browser';
import type { ChromeStatus, EngineEvent, Settings } from '@chaperone/core';
import type { ApprovalQueue, Runs } from '@chaperone/runs';

/** What the engine lends to the side panel. */
export interface PanelParts {
  chrome: {
    readonly status: ChromeStatus;
    get(): Promise<Chrome>;
    addressOf(tabId: string): Promise<string>;
  };
  settings: {
    load(): Promise<unknown>;
    update(change: (settings: Settings) => Partial<Settings>): Promise<unknown>;
  };
  queue: ApprovalQueue;
  runs: Runs;
  emit: (event: EngineEvent) => void;
}
