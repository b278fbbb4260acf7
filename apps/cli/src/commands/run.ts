import path from 'node:path';
import { ChaperoneError, messageOf, type CommandInput, type Purpose } from '@chaperone/core';
import { withEngine } from '../engine.ts';
import { runOptionsOf, type BrowserFlags } from '../flags.ts';
import { followTask, reportRun, type RunReport } from '../follow-run.ts';
import { providerOf, type ProviderFlags } from '../provider-flags.ts';
import { makeFolder, readText, saveFile } from '../user-files.ts';

interface RunFlags extends BrowserFlags, ProviderFlags {
  url?: string;
  vision?: boolean;
  research?: boolean;
  extract?: string;
  columns?: string;
  schema?: string;
  keepTab?: boolean;
  json?: boolean;
}

type Format = CommandInput<'run.export'>['format'];
const FORMATS: Record<string, Format> = { '.csv': 'csv', '.json': 'json', '.md': 'markdown' };

const badInput = (message: string): ChaperoneError => new ChaperoneError('bad-input', message);

async function readSchema(file: string): Promise<Record<string, unknown>> {
  const text = await readText(file);
  try {
    return JSON.parse(text) as Record<string, unknown>;
  } catch (error) {
    throw badInput(`${file} is not a JSON Schema: ${messageOf(error)}`);
  }
}

async function purposeOf({ research, extract, columns, schema }: RunFlags): Promise<Purpose> {
  if (extract === undefined) {
    if (columns ?? schema) throw badInput('--columns and --schema go with --extract FILE.');
    return { kind: research ? 'research' : 'task' };
  }
  await makeFolder(path.dirname(extract));
  return {
    kind: 'extract',
    columns: columns?.split(','),
    schema: schema ? await readSchema(schema) : undefined,
  };
}

function formatOf(file: string): Format {
  const format = FORMATS[path.extname(file).toLowerCase()];
  if (!format) throw badInput('The file for --extract must end in .csv, .json or .md.');
  return format;
}

async function carryOut(task: string, flags: RunFlags): Promise<RunReport> {
  if (!task.trim()) throw badInput('The task is empty. Say what to do, in quotes.');
  const table =
    flags.extract === undefined
      ? undefined
      : { file: flags.extract, format: formatOf(flags.extract) };
  const input: CommandInput<'run.start'> = {
    ...runOptionsOf(flags),
    task,
    url: flags.url,
    provider: providerOf(flags),
    key: process.env.CHAPERONE_API_KEY || undefined,
    vision: flags.vision,
    purpose: await purposeOf(flags),
    closeTabs: !flags.keepTab,
  };
  return withEngine(flags, async (engine) => {
    const report = await followTask(engine, () => engine.send('run.start', input));
    if (!table) return report;
    // A run that found nothing must not replace what an earlier one saved.
    if (report.rows === 0) console.error(`No rows were found, so ${table.file} was not written.`);
    else
      await saveFile(
        table.file,
        await engine.send('run.export', { runId: report.runId, format: table.format }),
      );
    return report;
  });
}

export function run(task: string, flags: RunFlags): Promise<void> {
  return reportRun(carryOut(task, flags), flags);
}
