import { defineConfig } from 'vitest/config';
import { pageScript } from '../../scripts/page-script-plugin.ts';

// These need the app and a Chromium with a window at once. See `npm run test:extension`.
export default defineConfig({
  plugins: [pageScript()],
  test: {
    include: ['e2e/extension/*.check.ts'],
    fileParallelism: false,
    testTimeout: 240_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000, interval: 200 } },
  },
});
