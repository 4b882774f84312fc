import { Command } from 'commander';
import { examples } from '../api/api-command.js';
import { reportingFailure } from '../api/failure.js';

export function restoreCommand(): Command {
  return new Command('restore')
    .description('load a backup into an empty database, and bring it up to date')
    .argument('<file>', 'a file that "hookline backup" wrote')
    .option('--check', 'only check the file and the secret key')
    .addHelpText('after', "\nIt needs the backup's secret key: HOOKLINE_SECRET_KEY, or secret-key in the data folder.")
    .addHelpText(
      'after',
      examples('DATABASE_URL=postgres://user:password@db/hookline hookline restore hookline.backup'),
    )
    .action((file: string, options: { check?: boolean }) =>
      reportingFailure(async () => (await import('../upkeep/backup.js')).restoreFrom(file, options)),
    );
}
