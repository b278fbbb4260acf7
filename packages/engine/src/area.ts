import type {
  CommandName,
  CommandResult,
  ParsedInput,
  EngineEvent,
  Perceiver,
  StartHelper,
} from '@chaperone/core';
import type { Connectors } from '@chaperone/mcp/connectors';
import type { ChatRuntime, GgufFiles, LocalModelProcess } from '@chaperone/providers';
import type { ApprovalQueue, History, Runs } from '@chaperone/runs';
import type { Vault } from '@chaperone/vault';
import type { ChromeConnection } from './setup/chrome-connection.ts';
import type { SettingsFile } from './settings-file.ts';

/** What the engine lends to each area of its protocol. */
export interface EngineParts {
  home: string;
  resourcesFolder: string;
  startHelper: StartHelper;
  settings: SettingsFile;
  history: History;
  vault: Vault;
  chrome: ChromeConnection;
  perceiver: Perceiver;
  ggufs: GgufFiles;
  chatRuntime: ChatRuntime;
  localModel: LocalModelProcess;
  connectors: Connectors;
  /** Where the engine itself listens just now. No run may go there. */
  ownOrigins: Set<string>;
  queue: ApprovalQueue;
  runs: Runs;
  emit: (event: EngineEvent) => void;
}

export type { ParsedInput as Input };

export type Handlers<Names extends CommandName> = {
  [Name in Names]: (input: ParsedInput<Name>) => CommandResult<Name> | Promise<CommandResult<Name>>;
};

/** The handlers of one file in `core/src/protocol`. */
export interface Area<Commands> {
  handlers: Handlers<keyof Commands & CommandName>;
  /** Called when the engine closes, after its runs have ended. */
  close?(): void | Promise<void>;
}
