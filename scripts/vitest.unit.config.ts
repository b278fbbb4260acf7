import { defaultExclude, defineConfig } from 'vitest/config';
import all from '../vitest.config.ts';

// The tests beside the code that need no browser, build or model. `npm test` runs them too.
export default defineConfig({
  plugins: all.plugins,
  test: {
    include: ['{apps,packages,scripts,bench}/**/*.test.{ts,tsx}'],
    exclude: [...defaultExclude, 'packages/perception/src/{pixels,models}/**'],
    testTimeout: all.test?.testTimeout,
    maxWorkers: '100%',
    // Most of the time would go on loading the same packages again for each file.
    isolate: false,
  },
});
