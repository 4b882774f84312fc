// Statistics are counts in time buckets. A bucket is one array of numbers: plain counters first, then two histograms of
// durations, from which percentiles are estimated.

/** Each bin's upper bound in milliseconds. The last also takes whatever is longer. Stored counts depend on these. */
export const BIN_BOUNDS_MS = [
  1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000, 3000, 5000, 7000, 10_000,
  15_000, 20_000, 30_000, 60_000, 120_000, 300_000,
];

/** Where each number sits in a bucket's `counts`. They are stored, so add only at the end. */
export const COUNT_INDEX = {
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
  attemptBins: 9 + BIN_BOUNDS_MS.length,
} as const;

export interface Bucket {
  counts: number[];
  /** The most pending deliveries that a sample found. */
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
  return { counts: Array.from({ length: COUNT_INDEX.attemptBins + BIN_BOUNDS_MS.length }, () => 0), backlog: 0 };
}

export function increment({ counts }: Bucket, at: number, amount = 1): void {
  counts[at] = (counts[at] ?? 0) + amount;
}

export function mergeBucket(into: Bucket, { counts, backlog }: Bucket): void {
  counts.forEach((amount, at) => increment(into, at, amount));
  into.backlog = Math.max(into.backlog, backlog);
}

export function binIndex(ms: number): number {
  let bin = 0;
  while (bin < BIN_BOUNDS_MS.length - 1 && ms > (BIN_BOUNDS_MS[bin] as number)) bin++;
  return bin;
}

/** Assumes that a bin's values are spread evenly over it. Null when all bins are empty. */
export function percentile(bins: readonly number[], percent: number): number | null {
  let rank = Math.ceil((bins.reduce((sum, count) => sum + count, 0) * percent) / 100);
  if (rank === 0) return null;
  let bin = 0;
  while (rank > (bins[bin] as number)) rank -= bins[bin++] as number;
  const [low, high] = [BIN_BOUNDS_MS[bin - 1] ?? 0, BIN_BOUNDS_MS[bin] as number];
  return Math.round((low + ((high - low) * (rank - 0.5)) / (bins[bin] as number)) * 10) / 10;
}
