import type { Command } from 'commander';
import { apiCommand, examples } from '../api/api-command.js';
import { reportingFailure } from '../api/failure.js';
import type { ApplyOptions } from '../manifest/apply-file.js';

export function applyCommand(): Command {
  return apiCommand('apply')
    .description('make the hooks, connections and agents match a file: all of it, or nothing')
    .argument('<file>', 'YAML or JSON; - for standard input')
    .option('--dry-run', 'show the difference, and change nothing')
    .option('--prune', "also delete what the file's sections do not name")
    .option('--json', 'print the plan or the errors as JSON')
    .addHelpText('after', examples('hookline apply hookline.yaml --dry-run'))
    .action((file: string, options: ApplyOptions) =>
      reportingFailure(async () => (await import('../manifest/apply-file.js')).applyFile(file, options)),
    );
}
