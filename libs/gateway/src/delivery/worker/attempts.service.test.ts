import fc from 'fast-check';
import { expect, test } from 'vitest';
import { retry } from '#hooks';
import { settlementOf } from './attempts.service.js';

test('a failed probe gives no delivery up, and brings its retry no sooner than it was due or was asked for', () => {
  const waits = fc.integer({ min: 60_000, max: 86_400_000 });
  fc.assert(
    fc.property(fc.array(waits), fc.nat(12), waits, fc.option(waits), (delaysMs, retryIndex, dueInMs, afterMs) => {
      const retryAt = Date.now() + dueInMs;
      const failure = retry('it answered 500', { afterMs: afterMs ?? undefined });
      const { status, probe, retryInMs = 0 } = settlementOf(failure, delaysMs, { retryIndex, retryAt });
      expect([status, probe]).toEqual([undefined, true]);
      expect(Date.now() + retryInMs).toBeGreaterThanOrEqual(retryAt);
      expect(retryInMs).toBeGreaterThanOrEqual(afterMs ?? 0);
      expect(retryInMs).toBeLessThanOrEqual(Math.max(dueInMs, afterMs ?? 0));
    }),
    { seed: 1 },
  );
});

test('a probe that ends after its retry was due counts as that retry', () => {
  expect(settlementOf(retry('it answered 500'), [1000], { retryIndex: 1, retryAt: Date.now() - 1 }).status).toBe(
    'failed',
  );
});

test('a kind may give a delivery fewer attempts than its schedule has', () => {
  const failure = { result: 'retry', error: 'the chat refused it', maxAttempts: 2 } as const;
  const statuses = [0, 1].map((retryIndex) => settlementOf(failure, [1000, 1000, 1000], { retryIndex }).status);
  expect(statuses).toEqual([undefined, 'failed']);
});
