import type { Command } from 'commander';

const USER_DATA_DIR = [
  '--user-data-dir <dir>',
  "one browser's user data folder, instead of the browsers found",
] as const;

export function addExtensionCommand(program: Command): void {
  const extension = program.command('extension').description('set up the side panel in Chrome');
  extension
    .command('install')
    .description('register the native host, through which the extension reaches the app')
    .option(...USER_DATA_DIR)
    .action(async (flags) => (await import('./commands/extension.ts')).install(flags));
  extension
    .command('uninstall')
    .description('remove the native host')
    .option(...USER_DATA_DIR)
    .action(async (flags) => (await import('./commands/extension.ts')).uninstall(flags));
  // Only a browser starts this one.
  extension
    .command('host', { hidden: true })
    .argument('<origin>')
    .action(async (origin) => (await import('./commands/extension.ts')).host(origin));
}
