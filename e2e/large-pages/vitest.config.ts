import { defineConfig } from 'vitest/config';
import { pageScript } from '../../scripts/page-script-plugin.ts';

// These read pages of half a million nodes, which takes minutes. See `npm run test:large`.
export default defineConfig({
  plugins: [pageScript()],
  test: {
    include: ['e2e/large-pages/*.check.ts'],
    testTimeout: 1_200_000,
    hookTimeout: 1_200_000,
    expect: { poll: { timeout: 300_000 } },
    maxWorkers: 1,
  },
});
