import path from 'node:path';
import { messageOf } from '@chaperone/core';
import { statOf } from './download.ts';
import { MODEL_FILES } from './manifest.ts';
import type { NameModel } from './name-model.ts';
import { RuntimeUnavailableError } from './runtime.ts';

export interface NameModelProblem {
  /** Completes "The name model …". */
  problem: string;
  isInstalled: boolean;
  isMendedByPull: boolean;
}

type Outcome = NameModel | NameModelProblem;

/** The name model of a folder. Until one has loaded, each call looks whether a download has finished. */
export class InstalledNameModel {
  readonly #folder: string;
  #loaded: NameModel | undefined;
  #attempt: { files: string; outcome: Promise<Outcome> } | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async get(): Promise<Outcome> {
    if (this.#loaded) return this.#loaded;
    try {
      const stats = await Promise.all(
        MODEL_FILES.map((file) => statOf(path.join(this.#folder, file.path))),
      );
      if (stats.includes(undefined))
        return { problem: 'is not installed', isInstalled: false, isMendedByPull: true };
      const files = stats.map((stat) => `${stat?.ino} ${stat?.mtimeMs}`).join();
      if (this.#attempt?.files !== files) this.#attempt = { files, outcome: this.#load() };
      return await this.#attempt.outcome;
    } catch (error) {
      const isMendedByPull = !(error instanceof RuntimeUnavailableError);
      return { problem: `did not load (${messageOf(error)})`, isInstalled: true, isMendedByPull };
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#attempt?.outcome]);
    await this.#loaded?.close();
  }

  async #load(): Promise<NameModel> {
    const { loadNameModel } = await import('./name-model.ts');
    return (this.#loaded = await loadNameModel(this.#folder));
  }
}
