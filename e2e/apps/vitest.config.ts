import { defineConfig } from 'vitest/config';
import { pageScript } from '../../scripts/page-script-plugin.ts';

// These drive web apps that we did not write. See `npm run test:apps`, which installs them.
export default defineConfig({
  plugins: [pageScript()],
  test: {
    include: ['e2e/apps/*.check.ts'],
    testTimeout: 300_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: 2,
  },
});
