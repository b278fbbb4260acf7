import { defineConfig } from 'vitest/config';
import { pageScript } from './scripts/page-script-plugin.ts';

export default defineConfig({
  plugins: [pageScript()],
  test: {
    include: ['{apps,packages,e2e,scripts,bench}/**/*.test.{ts,tsx}'],

    // Generous, because no test may depend on how fast the machine is.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: 2,
  },
});
