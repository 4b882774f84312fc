import { Command } from 'commander';
import { examples } from '../api/api-command.js';
import { duration } from '../api/arguments.js';
import { reportingFailure } from '../api/failure.js';
import type { DemoOptions } from '../demo/demo.js';

export function demoCommand(): Command {
  return new Command('demo')
    .description('fill a new tenant with live traffic, and print a link to its dashboard')
    .option('--duration <time>', 'stop this long after it is filled, such as 5m (default: at Ctrl-C)', duration)
    .option('--json', 'print the tenant, its key and the link as JSON')
    .addHelpText(
      'after',
      '\nRun it in the folder where Hookline is running, or set HOOKLINE_URL and HOOKLINE_ADMIN_KEY.\n' +
        'It serves the receivers and a scripted model itself, on loopback, and calls nothing outside.',
    )
    .addHelpText('after', examples('hookline demo', 'hookline demo --duration 10m'))
    .action((options: DemoOptions) => reportingFailure(async () => (await import('../demo/demo.js')).demo(options)));
}
