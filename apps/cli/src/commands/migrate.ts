import { Command } from 'commander';
import { reportingFailure } from '../api/failure.js';

export function migrateCommand(): Command {
  return new Command('migrate')
    .description('bring the database up to date, and exit; every start does the same')
    .addHelpText('after', '\nIt needs only DATABASE_URL, or the private database of this folder.')
    .action(() => reportingFailure(async () => (await import('../upkeep/migrate.js')).migrateDatabase()));
}
