import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 100;
const PATIENCE_MS = 60_000;

/** Waits for a count to reach zero, for as long as it keeps falling. Says whether it did. */
export async function reachesZero(count: () => number | Promise<number>): Promise<boolean> {
  let lowest = Infinity;
  let fellAt = performance.now();
  while (performance.now() - fellAt < PATIENCE_MS) {
    const left = await count();
    if (left === 0) return true;
    if (left < lowest) [lowest, fellAt] = [left, performance.now()];
    await sleep(POLL_MS);
  }
  return false;
}

export async function waitUntil(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  if (await reachesZero(async () => ((await holds()) ? 0 : 1))) return;
  throw new Error(`Waited ${PATIENCE_MS / 1000} s in vain until ${what}`);
}
