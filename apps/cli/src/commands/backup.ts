import { Command } from 'commander';
import { examples } from '../api/api-command.js';
import { reportingFailure } from '../api/failure.js';

export function backupCommand(): Command {
  return new Command('backup')
    .description('write a snapshot of the database to a file, while Hookline runs or is stopped')
    .argument('<file>', 'the file to write, or - for standard output')
    .addHelpText(
      'after',
      '\nIt reads DATABASE_URL, or the private database of this folder. The secret key is not in it.',
    )
    .addHelpText('after', examples('hookline backup hookline.backup'))
    .action((file: string) => reportingFailure(async () => (await import('../upkeep/backup.js')).backUpTo(file)));
}
