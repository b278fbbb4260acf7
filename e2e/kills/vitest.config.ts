import { defineConfig } from 'vitest/config';
import { pageScript } from '../../scripts/page-script-plugin.ts';

// This starts the command some seventy times, which takes minutes. See `npm run test:kills`.
export default defineConfig({
  plugins: [pageScript()],
  test: {
    include: ['e2e/kills/*.check.ts'],
    testTimeout: 1_200_000,
    hookTimeout: 120_000,
    maxWorkers: 1,
  },
});
