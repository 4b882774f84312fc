import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

/** The real programs, which `npm test` leaves out. */
export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ['test/coding-agents/*.run.ts'],
    globalSetup: 'test/support/global-setup.ts',
    testTimeout: 300_000,
    hookTimeout: 900_000,
    expect: base.test?.expect,
  },
});
