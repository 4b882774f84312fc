import type { Command } from 'commander';
import { apiCommand, examples } from '../api/api-command.js';
import { wholeNumber } from '../api/arguments.js';
import { reportingFailure } from '../api/failure.js';
import type { ListenOptions } from '../events/listen.js';

export function listenCommand(): Command {
  return apiCommand('listen')
    .description('forward events to your own machine as signed webhooks, in order, with no tunnel')
    .argument('<target>', 'a port, such as 3000 or 3000/webhook, or a URL')
    .option('--type <patterns>', 'such as "message.*,tool.*"; notices come only when named', '*')
    .option('--session <key>', 'one session only')
    .option('--blocked', 'also forward blocked events')
    .option('--secret <whsec>', 'signs them (default: WEBHOOK_SECRET, or a new one that is printed)')
    .option('--state <file>', 'keep the place and a new secret here, and go on from there next time')
    .option('--from-start', 'begin with the oldest event that is kept')
    .option('--attempts <n>', 'skip an event after this many refusals (default: never)', wholeNumber(1, 1_000_000))
    .option('--json', 'print the secret, then each attempt, as lines of JSON')
    .addHelpText(
      'after',
      examples(
        'hookline listen 3000/webhook',
        'hookline listen http://localhost:8080/in --type "message.*" --state .listen.json',
      ),
    )
    .action((target: string, options: ListenOptions) =>
      reportingFailure(async () => (await import('../events/listen.js')).listen(target, options)),
    );
}
