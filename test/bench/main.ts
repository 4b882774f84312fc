import { hasRedis } from '../support/redis.js';
import { CASES } from './cases/index.js';
import { prepareMachine, runCommand } from './command.js';
import { type Case, type Figure, summarise, table } from './figures.js';
import { type Options, readOptions } from './options.js';
import { Rig } from './rig.js';

const MAX_MEMORY_MB = 400;

async function runCase(run: Case, options: Options, postgresUrl: string): Promise<Figure[]> {
  const rig = new Rig(options);
  try {
    await rig.start(postgresUrl);
    const figures = await run(rig);
    rig.ledger.check();
    for (const each of rig.processes) {
      const target = { atMost: MAX_MEMORY_MB };
      figures.push({ name: `peak memory of ${each.name}`, unit: 'MB', value: each.peakMemory(), target });
    }
    figures.push({ name: 'events accepted and accounted for', unit: '', value: rig.totals.accepted });
    figures.push({ name: 'events refused with 429 or 503', unit: '', value: rig.totals.refused });
    return figures;
  } finally {
    await rig.stop();
  }
}

async function main(): Promise<void> {
  const options = readOptions();
  if (options.queue === 'redis' && !hasRedis) throw new Error('Install redis-server, or pass --queue postgres');
  const { postgres, machine } = await prepareMachine();
  const rounds = new Map<string, Figure[][]>();
  const failures: { case: string; round: number; error: string }[] = [];
  for (let round = 1; round <= options.rounds; round++) {
    for (const name of options.case) {
      const startedAt = performance.now();
      try {
        const figures = await runCase(CASES[name]!, options, postgres.url);
        rounds.set(name, [...(rounds.get(name) ?? []), figures]);
        console.error(`Round ${round}: ${name} took ${Math.round((performance.now() - startedAt) / 1000)} s`);
      } catch (error) {
        failures.push({ case: name, round, error: (error as Error).message });
        console.error(`Round ${round}: ${name} failed.`, error);
      }
    }
  }
  await postgres.remove();

  const cases = Object.fromEntries([...rounds].map(([name, figures]) => [name, summarise(figures)]));
  if (options.json) {
    console.log(JSON.stringify({ machine, options, cases, failures }, null, 2));
  } else {
    const shape = options.split ? 'an api and both workers' : 'one process';
    console.log(`\n${machine}\n${shape}, queues in ${options.queue}, scale ${options.scale}, rounds ${options.rounds}`);
    for (const [name, results] of Object.entries(cases)) console.log(`\n${name}\n${table(results)}`);
    for (const failure of failures) console.log(`\n${failure.case} FAILED in round ${failure.round}: ${failure.error}`);
  }
  if (failures.length > 0) process.exitCode = 1;
}

await runCommand(main);
