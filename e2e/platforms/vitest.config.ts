import { defineConfig } from 'vitest/config';

// The few checks that are written for macOS and Windows too. See `npm run test:platform`.
export default defineConfig({
  test: {
    include: ['e2e/platforms/*.check.ts'],
    testTimeout: 1_200_000,
    hookTimeout: 1_200_000,
    expect: { poll: { timeout: 60_000 } },
    maxWorkers: 1,
  },
});
