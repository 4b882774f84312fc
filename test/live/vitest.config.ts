import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

/** Runs against a real model, which `npm test` leaves out. */
export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ['test/live/*.run.ts'],
    globalSetup: 'test/support/global-setup.ts',
    // This one prints why a test was skipped.
    reporters: 'verbose',
    testTimeout: 600_000,
    hookTimeout: 120_000,
    expect: base.test?.expect,
  },
});
