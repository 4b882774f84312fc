import { type Command, Option } from 'commander';
import { apiCommand, examples } from '../api/api-command.js';
import { reportingFailure } from '../api/failure.js';
import type { RunOptions } from '../run/start-run.js';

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
    .option('--json', "print the run's events, one JSON object a line")
    .addHelpText('after', examples('hookline run --agent support Where is order 1042?'))
    .action((words: string[], options: RunOptions) =>
      reportingFailure(async () => (await import('../run/run-task.js')).runTask(words.join(' '), options)),
    );
}
