import { type Command, Option } from 'commander';
import { apiCommand, examples } from '../api/api-command.js';
import { wholeNumber } from '../api/arguments.js';
import { reportingFailure } from '../api/failure.js';
import type { TailOptions } from '../events/tail.js';

export function tailCommand(): Command {
  return apiCommand('tail')
    .description('print events as they are accepted')
    .option('--type <patterns>', 'such as "message.*,tool.*"; notices come only when named')
    .option('--session <key>', 'one session only')
    .addOption(new Option('--verdict <verdict>', 'one verdict only').choices(['allow', 'mute', 'ask', 'block']))
    .option('--from-start', 'begin with the oldest event that is kept')
    .option('--count <n>', 'stop after this many events', wholeNumber(1, 1_000_000_000))
    .option('--json', 'print each event with its trace as one line of JSON')
    .addHelpText('after', examples('hookline tail', `hookline tail --type "tool.*" --verdict block --json`))
    .action((options: TailOptions) => reportingFailure(async () => (await import('../events/tail.js')).tail(options)));
}
