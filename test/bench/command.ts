import { existsSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { query, startPostgres } from '../support/postgres.js';
import { CLI } from '../support/processes.js';

export interface SharedOptions {
  rounds: number;
  queue: 'redis' | 'postgres';
  scale: number;
  json: boolean;
}

/** Reads some of these names, with commas between. */
export function someOf(known: string[]): (text: string) => string[] {
  return (text) => {
    const names = text.split(',').map((name) => name.trim());
    if (names.every((name) => known.includes(name))) return [...new Set(names)];
    throw new InvalidArgumentError(`Choose from ${known.join(', ')}.`);
  };
}

function rounds(text: string): number {
  if (/^\d+$/.test(text) && +text >= 1 && +text <= 20) return +text;
  throw new InvalidArgumentError('Give a whole number from 1 to 20.');
}

function scale(text: string): number {
  if (+text >= 0.01 && +text <= 10) return +text;
  throw new InvalidArgumentError('Give a number from 0.01 to 10.');
}

/** The command line of an npm script, with the options that all benchmarks have. */
export function benchmarkCommand(script: string): Command {
  return new Command(`npm run ${script} --`)
    .option('--rounds <count>', 'how often to run each; medians are reported', rounds, 1)
    .addOption(new Option('--queue <store>', 'where queues live').choices(['redis', 'postgres']).default('redis'))
    .option('--scale <factor>', 'multiplies the sizes; below 1, the figures are only a smoke test', scale, 1)
    .option('--json', 'print the results as JSON', false);
}

/** A durable PostgreSQL for the whole run, and a line that describes the machine. */
export async function prepareMachine() {
  if (process.platform !== 'linux') throw new Error('The benchmark reads memory from /proc, so it needs Linux');
  if (!existsSync(CLI)) throw new Error('Hookline is not built; run "npm run build"');
  const postgres = await startPostgres({ fsync: 'on', synchronous_commit: 'on' });
  const [row] = await query<{ server_version: string }>(postgres.url, 'SHOW server_version');
  const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return { postgres, machine: `${hardware}, Node ${process.versions.node}, PostgreSQL ${row!.server_version}` };
}

export async function runCommand(main: () => Promise<void>): Promise<void> {
  // Exiting, unlike dying of the signal, runs the handlers that end the servers and remove their folders.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(130));
  await main().catch((error: Error) => {
    console.error(error.message);
    process.exit(1);
  });
}
