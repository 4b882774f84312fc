import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Figure } from './figures.js';
import type { Rig } from './rig.js';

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

/** A process and all that descend from it. */
export function treeOf(root: number): number[] {
  const all = readdirSync('/proc').map(Number).filter(Boolean);
  const parents = new Map(all.map((pid) => [pid, unlessEnded(parentOf, pid)]));
  const from = (pid: number): number[] => [pid, ...all.filter((each) => parents.get(each) === pid).flatMap(from)];
  return from(root);
}

export function sumOverTree(root: number, measure: (pid: number) => number): number {
  return treeOf(root).reduce((total, pid) => total + unlessEnded(measure, pid), 0);
}

/** A process that is killed cannot stop its workers. */
export function killTree(root: number): void {
  for (const pid of treeOf(root)) unlessEnded((each) => Number(process.kill(each, 'SIGKILL')), pid);
}

function unlessEnded(measure: (pid: number) => number, pid: number): number {
  try {
    return measure(pid);
  } catch {
    return 0;
  }
}

/** The most that a process has had resident since it started, in MB. */
export function peakMemory(pid: number): number {
  const [, kibibytes] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))!;
  return (Number(kibibytes) * 1024) / 1e6;
}

/** Leaves a process alone for a time, and gives the share of a core that it used. */
export async function idleCpuPercent(pid: number, seconds: number): Promise<number> {
  const before = cpuSeconds(pid);
  await sleep(seconds * 1000);
  return ((cpuSeconds(pid) - before) / seconds) * 100;
}

/** The CPU time that PostgreSQL and each of Hookline's processes have used, for a caller to divide by its count of `unit`. */
export async function cpuSoFar(rig: Rig, unit: string): Promise<Figure[]> {
  const [backends] = await rig.sql<{ own: number; pids: number[] }>(
    'SELECT pg_backend_pid() AS own, ARRAY(SELECT pid FROM pg_stat_activity) AS pids',
  );
  const cpu = (name: string, pids: number[]): Figure => ({
    name: `CPU of ${name}, ${unit}`,
    unit: 'µs',
    // The time of a backend that has just ended is its parent's.
    value: pids.reduce((sum, pid) => sum + (existsSync(`/proc/${pid}`) ? cpuSeconds(pid) : 0), 0) * 1e6,
  });
  const postgres = cpu('PostgreSQL', [...backends!.pids, parentOf(backends!.own)]);
  return [postgres, ...rig.processes.map(({ name, pid }) => cpu(name, [pid]))];
}
