import react from '@vitejs/plugin-react';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vite';
import { manifest } from './manifest.ts';

const here = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

const ICONS = { 16: 'tray.png', 32: 'tray@2x.png', 128: 'extension.png' };

const manifestAndIcons: Plugin = {
  name: 'manifest-and-icons',
  generateBundle() {
    const source = JSON.stringify(manifest, null, 2);
    this.emitFile({ type: 'asset', fileName: 'manifest.json', source });
    for (const [size, name] of Object.entries(ICONS)) {
      const icon = readFileSync(here(`../../resources/icons/${name}`));
      this.emitFile({ type: 'asset', fileName: `icon-${size}.png`, source: icon });
    }
  },
};

export default defineConfig({
  root: here('src'),
  plugins: [react(), manifestAndIcons],
  build: {
    outDir: here('../../dist/extension'),
    emptyOutDir: true,
    target: 'chrome130',
    assetsInlineLimit: 0,
    modulePreload: false,
    chunkSizeWarningLimit: 2000,
    rolldownOptions: {
      input: {
        panel: here('src/panel.html'),
        devtools: here('src/devtools.html'),
        worker: here('src/worker/main.ts'),
      },
      output: { entryFileNames: '[name].js' },
    },
  },
});
