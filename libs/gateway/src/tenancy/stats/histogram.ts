/** Each bin's upper bound in milliseconds. The last also takes whatever is longer. Stored counts depend on these. */
export const BOUNDS_MS = [
  1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000, 3000, 5000, 7000, 10_000,
  15_000, 20_000, 30_000, 60_000, 120_000, 300_000,
];

export function binOf(ms: number): number {
  let bin = 0;
  while (bin < BOUNDS_MS.length - 1 && ms > (BOUNDS_MS[bin] as number)) bin++;
  return bin;
}

/** Takes a bin's values to be spread evenly over it. Null when there are none at all. */
export function percentile(bins: readonly number[], percent: number): number | null {
  let rank = Math.ceil((bins.reduce((sum, count) => sum + count, 0) * percent) / 100);
  if (rank === 0) return null;
  let bin = 0;
  while (rank > (bins[bin] as number)) rank -= bins[bin++] as number;
  const [low, high] = [BOUNDS_MS[bin - 1] ?? 0, BOUNDS_MS[bin] as number];
  return Math.round((low + ((high - low) * (rank - 0.5)) / (bins[bin] as number)) * 10) / 10;
}
