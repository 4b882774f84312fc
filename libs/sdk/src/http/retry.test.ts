import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { HooklineError, isTransient } from './errors.js';
import { type ReconnectPolicy, retryDuringOutage } from './retry.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const refusal = (status: number, retryAfterMs?: number) =>
  new HooklineError('unexpected_response', 'refused', { status, retryAfterMs });

/** Fails with each error in turn and then succeeds. Returns the outcome, and when each try was made. */
async function retryThrough(errors: Error[], policy: Partial<ReconnectPolicy> = {}) {
  const start = performance.now();
  const times: number[] = [];
  const outcome = retryDuringOutage(
    { backoff: { firstMs: 100, maxMs: 400 }, giveUpMs: 1000, isRetryable: isTransient, ...policy },
    async () => {
      const error = errors[times.push(performance.now() - start) - 1];
      if (error) throw error;
      return 'answered';
    },
  ).catch(() => 'gave up');
  await vi.runAllTimersAsync();
  return { outcome: await outcome, times };
}

test('retries back off, and the last one is made when the time is up', async () => {
  expect(await retryThrough(Array(9).fill(refusal(503)))).toEqual({
    outcome: 'gave up',
    times: [0, 100, 300, 700, 1000],
  });
});

test('Retry-After is added to the delay, unless it is past the time that is left', async () => {
  expect(await retryThrough([refusal(429, 500)])).toEqual({ outcome: 'answered', times: [0, 600] });
  expect(await retryThrough([refusal(429, 5000)])).toEqual({ outcome: 'gave up', times: [0] });
});

test('an error that is not retryable is thrown at once', async () => {
  expect(await retryThrough([refusal(404)])).toEqual({ outcome: 'gave up', times: [0] });
});

test('errors that restart the clock are waited out, as one outage', async () => {
  const onRetry = vi.fn();
  const { outcome } = await retryThrough(Array(9).fill(refusal(429)), { restartsClock: () => true, onRetry });
  expect(outcome).toBe('answered');
  expect(onRetry.mock.calls.filter(([isFirst]) => isFirst)).toHaveLength(1);
});
