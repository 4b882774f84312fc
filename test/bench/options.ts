import { Command, InvalidArgumentError, Option } from 'commander';
import { CASES } from './cases/index.js';
import type { RigOptions } from './rig.js';

export interface Options extends RigOptions {
  case: string[];
  rounds: number;
  json: boolean;
}

const NAMES = Object.keys(CASES);

function caseNames(text: string): string[] {
  const names = text.split(',').map((name) => name.trim());
  if (names.every((name) => NAMES.includes(name))) return [...new Set(names)];
  throw new InvalidArgumentError(`The cases are ${NAMES.join(', ')}.`);
}

function rounds(text: string): number {
  if (/^\d+$/.test(text) && +text >= 1 && +text <= 20) return +text;
  throw new InvalidArgumentError('Give a whole number from 1 to 20.');
}

function scale(text: string): number {
  if (+text >= 0.01 && +text <= 10) return +text;
  throw new InvalidArgumentError('Give a number from 0.01 to 10.');
}

export function readOptions(): Options {
  return new Command('npm run bench --')
    .option('--case <names>', 'the cases to run, with commas between', caseNames, NAMES)
    .option('--rounds <count>', 'how often to run each; medians are reported', rounds, 1)
    .addOption(new Option('--queue <store>', 'where queues live').choices(['redis', 'postgres']).default('redis'))
    .option('--split', 'run an api and both workers instead of one process', false)
    .option('--scale <factor>', 'multiplies the sizes; below 1, it shortens the loads too', scale, 1)
    .option('--json', 'print the results as JSON', false)
    .parse()
    .opts<Options>();
}
