import { build, type BuildOptions } from 'esbuild';
import type { Plugin } from 'vite';

async function bundle(file: string, options: BuildOptions): Promise<string> {
  const { outputFiles = [] } = await build({
    entryPoints: [file],
    bundle: true,
    write: false,
    ...options,
  });
  return outputFiles.map(({ text }) => text).join('');
}

/**
 * `import source from './entry.ts?page-script'` gives that module, bundled, as a script whose value is
 * its exports. Code that runs inside a page is thus checked TypeScript like the rest. `?thread-script`
 * does the same for a worker thread, which then needs no file of its own in any build.
 */
export function pageScript(): Plugin {
  return {
    name: 'page-script',
    enforce: 'pre',
    async load(id) {
      const [file = '', kind] = id.split('?');
      if (kind === 'thread-script') {
        const script = await bundle(file, { platform: 'node', format: 'cjs', target: 'node20' });
        return `export default ${JSON.stringify(script)};`;
      }
      if (kind !== 'page-script') return undefined;
      const code = await bundle(file, {
        format: 'iife',
        globalName: 'exported',
        target: 'chrome120',
        // Each page that is opened is sent the script, and compiles it.
        minify: true,
      });
      return `export default ${JSON.stringify(`(() => {${code}; return exported;})()`)};`;
    },
  };
}
