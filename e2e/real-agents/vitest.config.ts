import { defineConfig } from 'vitest/config';
import usual from '../../vitest.config.ts';

export default defineConfig({
  ...usual,
  test: { ...usual.test, include: ['e2e/real-agents/*.check.ts'], testTimeout: 300_000, retry: 0 },
});
