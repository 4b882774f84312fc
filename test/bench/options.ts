import { CASES } from './cases/index.js';
import { benchmarkCommand, type SharedOptions, someOf } from './command.js';

export interface Options extends SharedOptions {
  case: string[];
  split: boolean;
}

const NAMES = Object.keys(CASES);

export function readOptions(): Options {
  return benchmarkCommand('bench')
    .option('--case <names>', 'the cases to run, with commas between', someOf(NAMES), NAMES)
    .option('--split', 'run an api and both workers instead of one process', false)
    .parse()
    .opts<Options>();
}
