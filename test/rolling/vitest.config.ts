import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

/** The rolling restart, which `npm test` leaves out. */
export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ['test/rolling/*.run.ts'],
    globalSetup: 'test/support/global-setup.ts',
    testTimeout: 600_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
  },
});
