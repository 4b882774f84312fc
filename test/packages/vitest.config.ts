import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

/** Builds and installs the packages for real, which takes minutes and a registry, so `npm test` leaves it out. */
export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ['test/packages/*.run.ts'],
    reporters: 'verbose',
    testTimeout: 900_000,
    hookTimeout: 900_000,
    expect: base.test?.expect,
  },
});
