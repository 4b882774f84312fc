const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const JITTER = 0.1;

export const DEFAULT_RETRY_DELAYS_MS: readonly number[] = [
  5 * SECOND,
  5 * MINUTE,
  30 * MINUTE,
  ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR),
];

/** The delay before the next attempt, with jitter. Undefined when the schedule is used up. */
export function retryDelayMs(
  delaysMs: readonly number[],
  retryIndex: number,
  retryAfterMs = 0,
  random: () => number = Math.random,
): number | undefined {
  const delay = delaysMs[retryIndex];
  return delay === undefined ? undefined : Math.max(Math.round(delay * (1 + JITTER * random())), retryAfterMs);
}
