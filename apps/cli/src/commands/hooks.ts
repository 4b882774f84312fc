import { Command } from 'commander';
import { apiCommand, type ApiOptions, examples } from '../api/api-command.js';
import { duration, moment } from '../api/arguments.js';
import { reportingFailure } from '../api/failure.js';
import type * as Hooks from '../inspect/hooks.js';

const load = (): Promise<typeof Hooks> => import('../inspect/hooks.js');

export function hooksCommand(): Command {
  const list = apiCommand('list')
    .description('list the hooks, with their health and backlog')
    .option('--json', 'print one hook a line, as JSON')
    .addHelpText('after', examples('hookline hooks'))
    .action((options: ApiOptions) => reportingFailure(async () => (await load()).list(options)));
  return new Command('hooks')
    .description('list, test, pause and otherwise manage hooks, by name or id')
    .addCommand(list, { isDefault: true })
    .addCommand(onHook('show', 'show its settings and health'))
    .addCommand(
      onHook('test', 'send it a sample event, and store nothing', `--type order.created --data '{"id":7}'`)
        .option('--type <type>', "the sample's type")
        .option('--data <json>', "the sample's data")
        .option('--metadata <json>', "the sample's metadata")
        .option('--session <key>', "the sample's session"),
    )
    .addCommand(onHook('pause', 'let its deliveries wait'))
    .addCommand(onHook('resume', 'send what has waited, and go on'))
    .addCommand(onHook('disable', 'stop calling it, and make no deliveries for it'))
    .addCommand(onHook('enable', 'call it again'))
    .addCommand(
      onHook('rotate', 'print a new signing secret', '--overlap 0').option(
        '--overlap <time>',
        'how long the old one also signs (default: 24h)',
        duration,
      ),
    )
    .addCommand(
      onHook('replay', 'deliver past events to it', '--since 2h')
        .requiredOption('--since <time>', 'such as 2h, or 2026-12-01T09:00Z', moment)
        .option('--until <time>', 'likewise', moment)
        .option('--type <pattern>', 'these events only')
        .option('--session <key>', 'one session only'),
    )
    .addCommand(
      onHook('delete', 'delete it, and cancel its waiting deliveries', '--yes').option('--yes', 'confirm that'),
    )
    .addHelpText('after', examples('hookline hooks', 'hookline hooks test billing', 'hookline hooks pause billing'));
}

function onHook(action: keyof typeof Hooks.ACTIONS, description: string, more = ''): Command {
  return apiCommand(action)
    .description(description)
    .argument('<hook>', 'its name or id')
    .option('--json', 'print the answer as JSON')
    .addHelpText('after', examples(`hookline hooks ${action} billing ${more}`.trim()))
    .action((hook: string, options: Hooks.HookOptions) =>
      reportingFailure(async () => (await load()).act(action, hook, options)),
    );
}
