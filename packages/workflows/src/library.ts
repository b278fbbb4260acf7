import { rm } from 'node:fs/promises';
import path from 'node:path';
import { ChaperoneError, oneAtATime, WorkflowSchedule } from '@chaperone/core';
import { namesIn, readTextIfPresent, writeAtomically } from '@chaperone/runs/files';
import { z } from 'zod';
import { MOST_YAML_BYTES } from './reading/source.ts';
import { readTextFile } from './reading/text-file.ts';

const IS_WORKFLOW = /^[^./\\][^/\\]*\.ya?ml$/i;

/** What the person decided about a workflow. It is kept apart, so that no imported file can bring it along. */
const Arrangement = z.object({
  schedule: WorkflowSchedule.optional(),
  /** The schedule's times up to here have been run or skipped. */
  handledUpTo: z.iso.datetime().optional(),
  approvedDigest: z.string().optional(),
});
export type Arrangement = z.infer<typeof Arrangement>;
const ArrangementsFile = z.object({
  version: z.literal(1),
  workflows: z.record(z.string(), Arrangement),
});

/** The vault's name for the inputs of a workflow's schedule. */
export const scheduledInputsName = (id: string): string => `schedule ${id}`;

/** The `workflows` folder. A workflow's id is the name of its file. */
export class Library {
  readonly #folder: string;
  readonly #arrangementsFile: string;
  readonly #inTurn = oneAtATime();

  constructor(home: string) {
    this.#folder = path.resolve(home, 'workflows');
    this.#arrangementsFile = path.join(this.#folder, 'arrangements.json');
  }

  async ids(): Promise<string[]> {
    return (await namesIn(this.#folder)).filter((name) => IS_WORKFLOW.test(name)).sort();
  }

  fileOf(id: string): string {
    if (!IS_WORKFLOW.test(id))
      throw new ChaperoneError('bad-input', 'That is not the id of a workflow.');
    return path.join(this.#folder, id);
  }

  /** Undefined for a file outside the library. */
  idOf(file: string): string | undefined {
    const { dir, base } = path.parse(path.resolve(file));
    return dir === this.#folder && IS_WORKFLOW.test(base) ? base : undefined;
  }

  read(id: string): Promise<string> {
    return readTextFile(this.fileOf(id), MOST_YAML_BYTES);
  }

  async write(id: string, text: string): Promise<void> {
    if (Buffer.byteLength(text) > MOST_YAML_BYTES) {
      throw new ChaperoneError(
        'bad-input',
        `A workflow may have ${MOST_YAML_BYTES / 1000} kB. Split this one up.`,
      );
    }
    await writeAtomically(this.fileOf(id), text);
  }

  /** Adds a file under a free id, and returns that. */
  add(name: string, text: string): Promise<string> {
    return this.#inTurn(async () => {
      const stem =
        name
          .toLowerCase()
          .match(/[\p{L}\p{M}\p{N}]+/gu)
          ?.join('-')
          .slice(0, 50) ?? 'workflow';
      // A file that was deleted by hand may have left its schedule behind.
      const taken = [...(await this.ids()), ...Object.keys(await this.arrangements())].map((id) =>
        id.toLowerCase(),
      );
      let id = `${stem}.yaml`;
      for (let number = 2; taken.includes(id); number++) id = `${stem}-${number}.yaml`;
      await this.write(id, text);
      return id;
    });
  }

  #unsavedFileOf(id: string): string {
    return path.join(this.#folder, 'unsaved', path.basename(this.fileOf(id)));
  }

  /** The editor's text, if it was left without saving. */
  unsaved(id: string): Promise<string | undefined> {
    return this.#inTurn(() => readTextIfPresent(this.#unsavedFileOf(id)));
  }

  keepUnsaved(id: string, text: string | undefined): Promise<void> {
    const file = this.#unsavedFileOf(id);
    return this.#inTurn(() =>
      text === undefined ? rm(file, { force: true }) : writeAtomically(file, text),
    );
  }

  async remove(id: string): Promise<void> {
    await this.keepUnsaved(id, undefined);
    await this.arrange(id, undefined);
    await rm(this.fileOf(id), { force: true });
  }

  /** Rejects while the file cannot be read, so that nothing replaces it. */
  async arrangements(): Promise<Record<string, Arrangement>> {
    const text = await readTextIfPresent(this.#arrangementsFile);
    try {
      return text === undefined ? {} : ArrangementsFile.parse(JSON.parse(text)).workflows;
    } catch (error) {
      const problem = `${this.#arrangementsFile} is damaged or from a newer version, so no schedule or approval given ahead is in force. Mend it or move it away.`;
      throw new ChaperoneError('failed', problem, { cause: error });
    }
  }

  /** With no changes, forgets the workflow. */
  arrange(id: string, changes: Arrangement | undefined): Promise<void> {
    return this.#inTurn(async () => {
      const { [id]: before, ...others } = await this.arrangements();
      const workflows = changes ? { ...others, [id]: { ...before, ...changes } } : others;
      await writeAtomically(
        this.#arrangementsFile,
        `${JSON.stringify({ version: 1, workflows }, undefined, 2)}\n`,
      );
    });
  }
}
