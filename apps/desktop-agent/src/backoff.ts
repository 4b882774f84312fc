const FIRST_MS = 500;
const LONGEST_MS = 30_000;
/** Doubling would keep a device away for longer than a call waits, after a restart of a few seconds. */
const GROWTH = 1.4;

/** How long to wait after so many failures in a row. Jitter keeps a gateway's devices from coming back all at once. */
export function backoffMs(failures: number, random = Math.random()): number {
  return Math.min(LONGEST_MS, FIRST_MS * GROWTH ** (failures - 1)) * (0.5 + random / 2);
}
