import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

/** Installs from the registry and builds from nothing, so `npm test` leaves it out. */
export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ['test/docker/*.run.ts'],
    testTimeout: 1_200_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
