import { resolve } from 'node:path';
import type { TestPostgres } from '../../support/postgres.js';
import { hasRedis } from '../../support/redis.js';
import { benchmarkCommand, prepareMachine, runCommand, type SharedOptions, someOf } from '../command.js';
import { shellCommand } from '../compare/contestant.js';
import { sideBySide } from '../compare/report.js';
import { runRounds } from '../compare/rounds.js';
import { type Figure, table } from '../figures.js';
import { HOOKLINE } from '../product.js';
import { direct, hookline, litellm, portkey, relay } from './contestants.js';
import { judge, resultsOf } from './report.js';
import { Scenarios } from './scenarios.js';
import { type Contestant, ProxyTrial } from './trial.js';

interface Options extends SharedOptions {
  only?: string[];
  scenario: string[];
  other?: string;
  litellm?: string;
  portkey?: string;
  profile?: string;
}

const NAMES = ['direct', 'relay', 'hookline', 'other', 'portkey', 'litellm'];

function readOptions(): Options {
  const scenarios = [...Scenarios.NAMES];
  return benchmarkCommand('bench:proxy')
    .option('--only <names>', 'the contestants to run, with commas between', someOf(NAMES))
    .option('--scenario <names>', 'the scenarios to run, with commas between', someOf(scenarios), scenarios)
    .option('--other <command>', 'the hookline command of another build')
    .option('--litellm <command>', "LiteLLM's litellm")
    .option('--portkey <command>', "Portkey's gateway")
    .option('--profile <folder>', "write a CPU profile of each of Hookline's loads there", (path) => resolve(path))
    .parse()
    .opts<Options>();
}

function chooseContestants(options: Options): [name: string, Contestant][] {
  const given: Record<string, (() => Contestant) | undefined> = {
    direct: () => direct,
    relay: () => relay,
    hookline: () => hookline(HOOKLINE, options.queue, options.profile),
    other: options.other ? () => hookline(shellCommand(options.other!), options.queue) : undefined,
    portkey: options.portkey ? () => portkey(options.portkey!) : undefined,
    litellm: options.litellm ? () => litellm(options.litellm!) : undefined,
  };
  return (options.only ?? NAMES.filter((name) => given[name])).map((name) => {
    if (!given[name]) throw new Error(`Give --${name} to run ${name}`);
    return [name, given[name]()];
  });
}

async function runTrial(contestant: Contestant, options: Options, postgres: TestPostgres): Promise<Figure[]> {
  const trial = new ProxyTrial(contestant, postgres);
  try {
    await trial.start();
    const scenarios = new Scenarios(trial, options.scale);
    const figures: Figure[] = [];
    for (const name of Scenarios.NAMES)
      if (options.scenario.includes(name)) figures.push(...(await scenarios.run(name)));
    await trial.audit();
    return figures;
  } finally {
    await trial.stop();
  }
}

async function main(): Promise<void> {
  const options = readOptions();
  const contestants = chooseContestants(options);
  if (options.queue === 'redis' && !hasRedis) throw new Error('Install redis-server, or give --queue postgres');
  const { postgres, machine } = await prepareMachine();
  const { rounds, failures } = await runRounds(options.rounds, contestants, (each) =>
    runTrial(each, options, postgres),
  );
  await postgres.remove();

  const results = Object.fromEntries(contestants.map(([name]) => [name, resultsOf(rounds, name)]));
  const redacts = Object.fromEntries(contestants.map(([name, contestant]) => [name, contestant.redacts]));
  const targets = judge(rounds);
  if (options.json) {
    console.log(JSON.stringify({ machine, options, results, redacts, targets, failures }, null, 2));
  } else {
    console.log(`\n${machine}\nqueues in ${options.queue}, scale ${options.scale}, rounds ${options.rounds}`);
    console.log(`\nMedians\n${sideBySide(results)}\n`);
    for (const [name, places] of Object.entries(redacts)) {
      if (places.length > 0 && results[name]!.length > 0) console.log(`${name} redacted ${places.join(', ')}`);
    }
    if (targets.length > 0) console.log(`\nTargets\n${table(targets)}`);
    for (const failure of failures) console.log(`\n${failure}`);
  }
  if (failures.length > 0) process.exitCode = 1;
}

await runCommand(main);
