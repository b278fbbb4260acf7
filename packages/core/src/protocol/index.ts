import type { z } from 'zod';
import { dashboardCommands, type DashboardEvent, type DashboardResults } from './dashboard.ts';
import { extensionCommands, type ExtensionEvent, type ExtensionResults } from './extension.ts';
import { runCommands, type RunEvent, type RunResults } from './runs.ts';
import { setupCommands, type SetupEvent, type SetupResults } from './setup.ts';
import { vaultCommands, type VaultEvent, type VaultResults } from './vault.ts';
import { workflowCommands, type WorkflowEvent, type WorkflowResults } from './workflows.ts';

export * from './dashboard.ts';
export * from './extension.ts';
export * from './runs.ts';
export * from './setup.ts';
export * from './vault.ts';
export * from './workflows.ts';

/** Every command that the engine takes, with the schema that its input must pass. */
export const commands = {
  ...setupCommands,
  ...runCommands,
  ...dashboardCommands,
  ...vaultCommands,
  ...workflowCommands,
  ...extensionCommands,
};

type Results = SetupResults &
  RunResults &
  DashboardResults &
  VaultResults &
  WorkflowResults &
  ExtensionResults;

export type CommandName = keyof typeof commands;
export type CommandInput<Name extends CommandName> = z.input<(typeof commands)[Name]>;
/** A command's input, once it has passed its schema. */
export type ParsedInput<Name extends CommandName> = z.output<(typeof commands)[Name]>;
export type CommandResult<Name extends CommandName> = Name extends keyof Results
  ? Results[Name]
  : void;
export type EngineEvent =
  SetupEvent | RunEvent | DashboardEvent | VaultEvent | WorkflowEvent | ExtensionEvent;

/** The engine as the dashboard, the CLI and the tests see it. */
export interface EngineClient {
  send<Name extends CommandName>(
    name: Name,
    input: CommandInput<Name>,
  ): Promise<CommandResult<Name>>;
  /** Returns the function that ends the subscription. */
  subscribe(listener: (event: EngineEvent) => void): () => void;
}
