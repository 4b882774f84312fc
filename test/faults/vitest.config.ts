import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

/** The long run, which `npm test` leaves out. */
export default defineConfig({
  resolve: base.resolve,
  test: { include: ['test/faults/long.run.ts'], hookTimeout: 60_000, execArgv: base.test?.execArgv },
});
