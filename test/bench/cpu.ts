import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** The unit of /proc/<pid>/stat on every architecture that Node runs on. */
const TICKS_PER_SECOND = 100;

function statOf(pid: number): number[] {
  return readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ').map(Number);
}

export function parentOf(pid: number): number {
  return statOf(pid)[1]!;
}

/** Of all its threads, and of its children that have ended. */
export function cpuSeconds(pid: number): number {
  const ticks = statOf(pid).slice(11, 15);
  return ticks.reduce((sum, each) => sum + each) / TICKS_PER_SECOND;
}

/** Leaves a process alone for a time, and gives the share of a core that it used. */
export async function idleCpuPercent(pid: number, seconds: number): Promise<number> {
  const before = cpuSeconds(pid);
  await sleep(seconds * 1000);
  return ((cpuSeconds(pid) - before) / seconds) * 100;
}
