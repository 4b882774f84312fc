// This has an entry of its own, `#contracts/backoff`, because the SDK and the dashboard use it. It may not need Node.

export interface Backoff {
  /** The delay before the first retry. */
  firstMs: number;
  /** The delay stops growing here. Jitter is applied afterwards. */
  maxMs: number;
  /** How much longer each delay is than the one before. The default is 2. */
  factor?: number;
  /** The delay is multiplied by a random number in this range, so that clients do not all retry at the same moment. */
  jitter?: readonly [min: number, max: number];
}

/** Keeps the power finite: a `firstMs` of 0 times Infinity would be NaN. */
const MAX_EXPONENT = 100;

/** Exponential backoff: how long to wait before the next retry, when `retries` have been made so far. */
export function backoffMs(backoff: Backoff, retries: number, random: number = Math.random()): number {
  const { firstMs, maxMs, factor = 2, jitter: [min, max] = [1, 1] } = backoff;
  return Math.min(firstMs * factor ** Math.min(retries, MAX_EXPONENT), maxMs) * (min + (max - min) * random);
}
