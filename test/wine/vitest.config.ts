import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

/** Runs the desktop agent's Windows side under wine, which `npm test` leaves out. */
export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ['test/wine/*.run.ts'],
    fileParallelism: false,
    reporters: 'verbose',
    testTimeout: 60_000,
    hookTimeout: 180_000,
    expect: base.test?.expect,
  },
});
