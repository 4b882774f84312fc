import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

process.env.FUZZ_SEED ||= String(1 + Math.floor(Math.random() * 1e9));
process.env.FUZZ_COUNT ||= '20';

export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ['test/fuzz/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    expect: base.test?.expect,
    testTimeout: 600_000,
    hookTimeout: 60_000,
  },
});
