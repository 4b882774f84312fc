import { Argument, Command, Option } from 'commander';
import { DEFAULT_URL } from '#contracts/command';
import type { RunOptions } from '../run/run-task.js';
import type { CodingAgentName, SetupOptions } from '../setup/setup.js';
import { apiCommand, customerOption, examplesHelp } from './options.js';

export function runCommand(): Command {
  return apiCommand('run')
    .description('give an agent a task, and follow it; Ctrl-C cancels it')
    .argument('<task...>', 'what to do')
    .option('--agent <name>', 'may be left out if there is only one')
    .option('--session <key>', 'runs of one session take turns and see its history')
    .addOption(
      new Option('--mode <mode>', 'ask only looks things up; plan shows a plan first')
        .choices(['agent', 'ask', 'plan'])
        .default('agent'),
    )
    .option('--device <id>', 'the device whose context and tools the run gets')
    .option('--user <id>', 'whose memory the run has')
    .addOption(customerOption('whose session, user and tokens they are'))
    .option('--json', "print the run's events, one JSON object a line")
    .addHelpText('after', examplesHelp('hookline run --agent support Where is order 1042?'))
    .action(async (words: string[], options: RunOptions) =>
      (await import('../run/run-task.js')).runTask(words.join(' '), options),
    );
}

export function setupCommand(): Command {
  return new Command('setup')
    .description("send a project's coding agent through Hookline, and check that it loads the hooks")
    .addArgument(
      new Argument('<program>', 'the coding agent').choices(['claude-code', 'opencode', 'codex', 'gemini', 'copilot']),
    )
    .option('--dir <folder>', "the project's folder", '.')
    .addOption(new Option('--url <url>', "Hookline's address").env('HOOKLINE_URL').default(DEFAULT_URL))
    .option('--dry-run', 'print the file as it would be, and write nothing')
    .addHelpText('after', '\nNo key is written: the coding agent reads HOOKLINE_API_KEY when it runs.')
    .action(async (program: CodingAgentName, options: SetupOptions) => {
      const { runSetup } = await import('../setup/setup.js');
      process.exitCode = await runSetup(program, options);
    });
}
