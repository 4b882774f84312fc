import { afterAll, vi } from 'vitest';

// A worker goes on to other files, which must not inherit this one's stubs.
afterAll(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});
