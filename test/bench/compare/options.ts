import { benchmarkCommand, type SharedOptions, someOf } from '../command.js';
import { HOOKLINE } from '../product.js';
import { type Contestant, shellCommand } from './contestant.js';
import { design, hookline } from './contestants/hookline.js';
import { SCENARIOS } from './scenarios.js';

export const PEERS = [] as const;

export interface Options extends SharedOptions {
  only?: string[];
  scenario: string[];
  other?: string;
}

const NAMES = ['hookline', 'split', 'other', 'other-split', 'textbook', 'relay', ...PEERS];
const SCENARIO_NAMES = Object.keys(SCENARIOS);

export function readOptions(): Options {
  return benchmarkCommand('bench:compare')
    .option('--only <names>', 'the contestants to run, with commas between', someOf(NAMES))
    .option('--scenario <names>', 'the scenarios to run, with commas between', someOf(SCENARIO_NAMES), SCENARIO_NAMES)
    .option('--other <command>', 'the hookline command of another build')
    .parse()
    .opts<Options>();
}

export function chooseContestants(options: Options): [name: string, Contestant][] {
  const { only, queue, other } = options;
  const given: Record<string, (() => Contestant) | undefined> = {
    hookline: () => hookline(HOOKLINE, queue, false),
    split: () => hookline(HOOKLINE, queue, true),
    other: other ? () => hookline(shellCommand(other), queue, false) : undefined,
    'other-split': other ? () => hookline(shellCommand(other), queue, true) : undefined,
    textbook: () => design('textbook'),
    relay: () => design('relay'),
  };
  return (only ?? NAMES.filter((name) => given[name])).map((name) => {
    if (!given[name]) throw new Error(`Give --${name.replace('-split', '')} to run ${name}`);
    return [name, given[name]()];
  });
}
