import type { TestPostgres } from '../../support/postgres.js';
import { hasRedis } from '../../support/redis.js';
import { prepareMachine, runCommand } from '../command.js';
import { type Figure, table } from '../figures.js';
import type { Contestant } from './contestant.js';
import { CUSTOMERS_SCENARIO, runCustomersScenario } from './customers-scenario.js';
import { chooseContestants, type Options, PEERS, readOptions } from './options.js';
import { judge, resultsOf, sideBySide } from './report.js';
import { runRounds } from './rounds.js';
import { runScenario, SCENARIOS } from './scenarios.js';
import { Trial } from './trial.js';

async function runTrial(contestant: Contestant, options: Options, postgres: TestPostgres): Promise<Figure[]> {
  const scenarios = Object.keys(SCENARIOS).filter(
    (name) => options.scenario.includes(name) && (contestant.hasBlockingHooks || SCENARIOS[name]!.mode !== 'blocking'),
  );
  const hasCustomers = options.scenario.includes(CUSTOMERS_SCENARIO);
  if (scenarios.length === 0 && !hasCustomers) return [];
  const trial = new Trial(contestant, postgres);
  try {
    const figures = await trial.start();
    for (const name of scenarios)
      figures.push(...(await runScenario(trial, name, options.scale, name === scenarios[0])));
    if (hasCustomers) figures.push(...(await runCustomersScenario(trial, options.scale)));
    return [...figures, ...trial.memory('end')];
  } finally {
    await trial.stop();
  }
}

async function main(): Promise<void> {
  const options = readOptions();
  const contestants = chooseContestants(options);
  if (!hasRedis) throw new Error('Install redis-server');
  const { postgres, machine } = await prepareMachine();
  const { rounds, failures } = await runRounds(options.rounds, contestants, (each) =>
    runTrial(each, options, postgres),
  );
  await postgres.remove();

  const results = Object.fromEntries(contestants.map(([name]) => [name, resultsOf(rounds, name)]));
  const targets = judge(rounds, Object.keys(PEERS));
  if (options.json) {
    console.log(JSON.stringify({ machine, options, results, targets, failures }, null, 2));
  } else {
    console.log(`\n${machine}\nqueues in ${options.queue}, scale ${options.scale}, rounds ${options.rounds}`);
    console.log(`\nMedians, with ratios to the textbook design\n${sideBySide(results)}`);
    if (targets.length > 0) console.log(`\nTargets\n${table(targets)}`);
    for (const failure of failures) console.log(`\n${failure}`);
  }
  if (failures.length > 0) process.exitCode = 1;
}

await runCommand(main);
