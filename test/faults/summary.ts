import type { Summary } from './run.js';

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

export function printSummary(title: string, { recoveries, events, arrivals, repeats, takeovers }: Summary): void {
  const slowestFirst = recoveries.toSorted((a, b) => b.ms - a.ms);
  const rows = [...new Set(slowestFirst.map(({ fault }) => fault))].map((name) => {
    const own = slowestFirst.filter(({ fault }) => fault === name);
    return `  ${name.padEnd(32)}${String(own.length).padStart(4)} ×   slowest ${seconds(own[0]!.ms)}`;
  });
  const lines = [
    `${title}: ${recoveries.length} faults, nothing lost`,
    `  ${events} events, ${arrivals} requests received, ${takeovers} deliveries taken over, ${repeats} repeated`,
    ...rows,
    `  Slowest recovery: ${seconds(slowestFirst[0]!.ms)} (${slowestFirst[0]!.fault})`,
  ];
  process.stdout.write(`\n${lines.join('\n')}\n`);
}
