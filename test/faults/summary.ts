import type { Summary } from './run.js';

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

export function printSummary(title: string, summaries: Summary[]): void {
  const recoveries = summaries.flatMap((summary) => summary.recoveries);
  const total = (name: Exclude<keyof Summary, 'recoveries'>) => summaries.reduce((sum, each) => sum + each[name], 0);
  const slowestFirst = recoveries.toSorted((a, b) => b.ms - a.ms);
  const rows = [...new Set(slowestFirst.map(({ fault }) => fault))].map((name) => {
    const own = slowestFirst.filter(({ fault }) => fault === name);
    return `  ${name.padEnd(32)}${String(own.length).padStart(4)} ×   slowest ${seconds(own[0]!.ms)}`;
  });
  const lines = [
    `${title}: ${recoveries.length} faults in ${seconds(Math.max(...summaries.map(({ ms }) => ms)))}, nothing lost`,
    `  ${total('events')} events, ${total('arrivals')} requests received, ${total('takeovers')} deliveries taken over`,
    `  ${total('repeats')} repeated, ${total('starvedRepeats')} of them with no fault but a lack of processor time`,
    ...rows,
    `  Slowest recovery: ${seconds(slowestFirst[0]!.ms)} (${slowestFirst[0]!.fault})`,
  ];
  process.stdout.write(`\n${lines.join('\n')}\n`);
}
