import { setTimeout as sleep } from 'node:timers/promises';

const HOUR_MS = 3_600_000;
/** Longer than the tests that use it take, and shorter than their timeout. */
const MARGIN_MS = 30_000;

/**
 * For a test that waits for a lease to run out. A lease is renewed after a third of its time, so the processes that
 * should keep theirs may stall for 4 seconds.
 */
export const SHORT_LEASE_MS = 6000;
export const SHORT_LEASE = { HOOKLINE_LEASE_MS: `${SHORT_LEASE_MS}` };

async function avoidEndOf(periodMs: number) {
  const leftMs = () => periodMs - (Date.now() % periodMs);
  while (leftMs() < MARGIN_MS) await sleep(leftMs());
}

/** For a test that must stay within one UTC day: if the day is about to end, waits for the next. */
export const avoidMidnight = () => avoidEndOf(24 * HOUR_MS);

/** The same for a test that must stay within one hour. */
export const avoidEndOfHour = () => avoidEndOf(HOUR_MS);
