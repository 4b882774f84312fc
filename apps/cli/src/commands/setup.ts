import { Argument, Command, Option } from 'commander';
import { DEFAULT_URL } from '../api/api-command.js';
import type { SetupOptions } from '../setup/run.js';

export function setupCommand(): Command {
  return new Command('setup')
    .description("send a project's coding agent through Hookline, and check that it loads the hooks")
    .addArgument(new Argument('<program>', 'the coding agent').choices(['claude-code', 'opencode']))
    .option('--dir <folder>', "the project's folder", '.')
    .addOption(new Option('--url <url>', "Hookline's address").env('HOOKLINE_URL').default(DEFAULT_URL))
    .option('--dry-run', 'print the file as it would be, and write nothing')
    .addHelpText('after', '\nNo key is written: the coding agent reads HOOKLINE_API_KEY when it runs.')
    .action(async (program: 'claude-code' | 'opencode', options: SetupOptions) => {
      const { run } = await import('../setup/run.js');
      process.exitCode = await run(program, options);
    });
}
