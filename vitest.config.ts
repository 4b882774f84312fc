import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { LongFirst } from './test/support/long-first.js';

const libs = fileURLToPath(new URL('libs', import.meta.url));
const DATABASE_TESTS = '{apps,libs}/**/*.db.test.ts';
const FAULT_RUN = 'test/faults/short.test.ts';
/** One looks at which modules its process has loaded, and the other moves the clock that ids remember. */
const NEED_NEW_PROCESS = ['libs/platform/src/observability/tracing.test.ts', 'libs/contracts/src/ids.test.ts'];
/** These test a library against Chromium, Redis or stand-in servers, so `npm run test:unit` leaves them out. */
const INTEGRATION_TESTS = '{apps,libs}/**/*.integration.test.ts';
const globalSetup = 'test/support/global-setup.ts';
/**
 * V8 flags for Vitest's own workers, never for the product. With the defaults, much of their time goes into optimising
 * code that runs only briefly, and into collecting a heap that is still being filled.
 */
const WORKER_FLAGS = [
  '--min-semi-space-size=16',
  '--initial-old-space-size=200',
  '--wasm-tiering-budget=200000000',
  // Later versions of V8 do not know these, and have a cheaper compiler for the first step.
  ...(process.version.startsWith('v20.')
    ? ['--ticks-before-optimization=100', '--max-bytecode-size-for-early-opt=0']
    : []),
];

export default defineConfig({
  resolve: { alias: [{ find: /^#(\w+)(\/\w+)?$/, replacement: `${libs}/$1/src$2/index.ts` }] },
  test: {
    // Tests wait for conditions, so generous limits cost nothing unless one fails.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 20 } },
    // More than there are cores, since tests often wait; no more than the shared PostgreSQL has connections for.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    sequence: { sequencer: LongFirst },
    // Starting a worker and loading the libraries again would take longer than most files' tests.
    isolate: false,
    execArgv: WORKER_FLAGS,
    setupFiles: 'test/support/file-setup.ts',
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{apps,libs}/**/*.test.ts'],
          exclude: [DATABASE_TESTS, ...NEED_NEW_PROCESS, INTEGRATION_TESTS],
        },
      },
      { extends: true, test: { name: 'integration', include: [INTEGRATION_TESTS] } },
      { extends: true, test: { name: 'isolated', include: NEED_NEW_PROCESS, isolate: true } },
      {
        extends: true,
        test: {
          name: 'database',
          include: ['test/**/*.test.ts', DATABASE_TESTS],
          exclude: [FAULT_RUN],
          // Here a poll is often a request, which takes CPU from the work that it waits for.
          expect: { poll: { interval: 60 } },
          globalSetup,
        },
      },
      // Alone and last: a process that is starved of CPU loses its leases, which the ledger takes for a fault.
      { extends: true, test: { name: 'faults', include: [FAULT_RUN], sequence: { groupOrder: 1 }, globalSetup } },
    ],
  },
});
