import { BOUNDS_MS } from './histogram.js';

/** Where each number sits in a bucket's `counts`. They are stored, so add only at the end. */
export const AT = {
  allow: 0,
  mute: 1,
  ask: 2,
  block: 3,
  delivered: 4,
  givenUp: 5,
  failedAttempts: 6,
  inputTokens: 7,
  outputTokens: 8,
  blockingBins: 9,
  attemptBins: 9 + BOUNDS_MS.length,
} as const;

export interface Bucket {
  counts: number[];
  /** The highest that was seen. */
  backlog: number;
}

/** A tenant has at most `slots` rows of each width: a new bucket takes the place of the oldest. */
export const RINGS = {
  minutes: { seconds: 60, slots: 60 },
  hours: { seconds: 3600, slots: 720 },
} as const;

export const RANGES = {
  hour: { ring: RINGS.minutes, seconds: 60, points: 60 },
  day: { ring: RINGS.hours, seconds: 3600, points: 24 },
  week: { ring: RINGS.hours, seconds: 4 * 3600, points: 42 },
  month: { ring: RINGS.hours, seconds: 24 * 3600, points: 30 },
} as const;

export type Range = keyof typeof RANGES;

export function emptyBucket(): Bucket {
  return { counts: Array.from({ length: AT.attemptBins + BOUNDS_MS.length }, () => 0), backlog: 0 };
}

export function add({ counts }: Bucket, at: number, amount = 1): void {
  counts[at] = (counts[at] ?? 0) + amount;
}

export function merge(into: Bucket, { counts, backlog }: Bucket): void {
  counts.forEach((amount, at) => add(into, at, amount));
  into.backlog = Math.max(into.backlog, backlog);
}
