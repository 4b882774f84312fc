import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

/** Checks against outside programs that are too large for `npm test` to need. */
export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ['test/real/**/*.run.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: base.test?.setupFiles,
    // This one prints why a test was skipped.
    reporters: 'verbose',
    // A model or a Python server takes every core that there is.
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 300_000,
    expect: base.test?.expect,
  },
});
