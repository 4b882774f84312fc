import { readFileSync } from 'node:fs';
import { attempt } from '#contracts';

// A process that gets too little processor time misses its lease or a hook's timeout, and a repeat follows that is no
// fault of Hookline's. Linux counts how long each thread has waited for a processor, so the suite can tell this from a
// process that was merely slow or stuck: those do not wait for one.

const SAMPLE_MS = 200;
const WINDOW_MS = 2000;
/** A lease of 2 s that is renewed every 0.4 s, and trusted for 1.7 s, outlasts a shorter wait. */
const STARVED_MS = 1200;

/** In milliseconds since it started; 0 on other systems. */
function waitedMs(pid: number): number {
  return Number(attempt(() => readFileSync(`/proc/${pid}/schedstat`, 'utf8'))?.split(' ')[1] ?? 0) / 1e6;
}

/** Notes when one of the processes, or this one, which is the receivers, was starved. */
export function watchStarvation(pids: () => number[]) {
  const spells: { from: number; to: number }[] = [];
  let samples: { at: number; waited: Map<number, number> }[] = [];
  const timer = setInterval(() => {
    const at = Date.now();
    const waited = new Map([process.pid, ...pids()].map((pid) => [pid, waitedMs(pid)]));
    const previousAt = samples.at(-1)?.at ?? at;
    samples = [...samples.filter((sample) => at - sample.at <= WINDOW_MS), { at, waited }];
    const first = samples[0]!;
    const wasStarved = [...waited].some(([pid, ms]) => ms - (first.waited.get(pid) ?? ms) > STARVED_MS);
    // No thread counts a pause of the whole machine, but this timer is late after one.
    if (wasStarved || at - previousAt > STARVED_MS) spells.push({ from: previousAt - WINDOW_MS, to: at });
  }, SAMPLE_MS);
  return { spells, stop: () => clearInterval(timer) };
}
