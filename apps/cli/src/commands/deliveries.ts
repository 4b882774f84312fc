import { Command, Option } from 'commander';
import { apiCommand, examples } from '../api/api-command.js';
import { moment, wholeNumber } from '../api/arguments.js';
import { reportingFailure } from '../api/failure.js';
import type * as Deliveries from '../inspect/deliveries.js';

type Options = Deliveries.DeliveryOptions;

const load = (): Promise<typeof Deliveries> => import('../inspect/deliveries.js');

export function deliveriesCommand(): Command {
  const list = matching(part('list', 'list deliveries, newest first', '--status failed --hook billing'))
    .addOption(
      new Option('--status <status>', 'one status only').choices([
        'held',
        'pending',
        'delivered',
        'failed',
        'cancelled',
      ]),
    )
    .option('--limit <n>', 'how many', wholeNumber(1, 10_000), 50)
    .action((options: Options) => reportingFailure(async () => (await load()).list(options)));
  const show = part('show', 'show one, with its attempts', 'dlv_…')
    .argument('<id>')
    .action((id: string, options: Options) => reportingFailure(async () => (await load()).show(id, options)));
  const retry = matching(
    part('retry', 'try again: those named, or all that match', 'dlv_…', '--hook billing --since 2h', '--all'),
  )
    .argument('[id...]')
    .option('--all', 'all that have failed')
    .option('--since <time>', 'those that failed since then: 2h, or 2026-12-01T09:00Z', moment)
    .option('--until <time>', 'and before then', moment)
    .addOption(
      new Option('--status <status>', 'only those that were given up, or that wait for a retry').choices([
        'failed',
        'pending',
      ]),
    )
    .action((ids: string[], options: Options) => reportingFailure(async () => (await load()).retry(ids, options)));
  const cancel = part('cancel', 'end deliveries that wait', 'dlv_…')
    .argument('<id...>')
    .action((ids: string[], options: Options) =>
      reportingFailure(async () => (await load()).each('cancel', ids, options)),
    );
  return new Command('deliveries')
    .description('list, show, retry and cancel deliveries')
    .addCommand(list, { isDefault: true })
    .addCommand(show)
    .addCommand(retry)
    .addCommand(cancel)
    .addHelpText('after', examples('hookline deliveries --status failed', 'hookline deliveries retry --hook billing'));
}

function part(name: string, description: string, ...samples: string[]): Command {
  return apiCommand(name)
    .description(description)
    .option('--json', 'print JSON, one object a line')
    .addHelpText('after', examples(...samples.map((sample) => `hookline deliveries ${name} ${sample}`)));
}

function matching(command: Command): Command {
  return command.option('--hook <hook>', "one hook's, by name or id").option('--event <id>', "one event's");
}
