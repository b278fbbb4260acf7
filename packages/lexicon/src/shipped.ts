import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * Where some data of the package is, given its path from the package's root. This code runs from its
 * source and from several bundles, each at its own depth under that root.
 */
export function shippedPath(fromRoot: string): string {
  let folder = path.dirname(fileURLToPath(import.meta.url));
  while (!existsSync(path.join(folder, fromRoot)) && folder !== path.dirname(folder))
    folder = path.dirname(folder);
  return path.join(folder, fromRoot);
}
