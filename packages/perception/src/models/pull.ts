import { copyFile, mkdir, rename } from 'node:fs/promises';
import path from 'node:path';
import { ChaperoneError } from '@chaperone/core';
import { downloadFile, isIntact, statOf } from './download.ts';
import { MODEL_FILES, type ModelFile } from './manifest.ts';

interface PullProgress {
  file: string;
  /** Over all files. */
  receivedBytes: number;
  totalBytes: number;
}

export interface Pull {
  folder: string;
  /** A folder to copy from instead of downloading: another models folder, or the bare files. */
  from?: string | undefined;
  onProgress?: ((progress: PullProgress) => void) | undefined;
  signal?: AbortSignal | undefined;
}

async function copyFrom(from: string, wanted: ModelFile, target: string): Promise<void> {
  const name = path.basename(wanted.path);
  for (const source of [path.join(from, wanted.path), path.join(from, name)]) {
    if (!(await isIntact(source, wanted))) continue;
    await mkdir(path.dirname(target), { recursive: true });
    await copyFile(source, `${target}.part`);
    return rename(`${target}.part`, target);
  }
  throw new ChaperoneError(
    'bad-input',
    `${from} holds no ${name} with the expected SHA-256. Save ${wanted.url} there and try again.`,
  );
}

/** How much a pull has to fetch. It looks at sizes only, so it is quick. */
export async function missingModelBytes(folder: string): Promise<number> {
  const stats = await Promise.all(MODEL_FILES.map((file) => statOf(path.join(folder, file.path))));
  return MODEL_FILES.reduce((sum, { size }, at) => sum + (stats[at]?.size === size ? 0 : size), 0);
}

/** Puts the default models into `folder`. Files that are already right are left alone. */
export async function pullModels({ folder, from, onProgress, signal }: Pull): Promise<void> {
  const totalBytes = MODEL_FILES.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  for (const wanted of MODEL_FILES) {
    const file = path.join(folder, wanted.path);
    const report = (received: number): void =>
      onProgress?.({ file: wanted.path, receivedBytes: done + received, totalBytes });
    if (from === undefined) await downloadFile({ ...wanted, file, onProgress: report, signal });
    else if (!(await isIntact(file, wanted))) await copyFrom(from, wanted, file);
    report(wanted.size);
    done += wanted.size;
  }
}
