import { type Command, Option } from 'commander';
import type { RotateOptions } from '../database/rotate-key.js';
import { examplesHelp, pipeableCommand } from './options.js';

export function migrateCommand(): Command {
  return pipeableCommand('migrate')
    .description('bring the database up to date, and exit; every start does the same')
    .addHelpText('after', '\nIt needs only DATABASE_URL, or the private database of this folder.')
    .action(async () => (await import('../database/maintenance.js')).migrateDatabase());
}

export function backupCommand(): Command {
  return pipeableCommand('backup')
    .description('write a snapshot of the database to a file, while Hookline runs or is stopped')
    .argument('<file>', 'the file to write, or - for standard output')
    .addHelpText(
      'after',
      '\nIt reads DATABASE_URL, or the private database of this folder. The secret key is not in it.',
    )
    .addHelpText('after', examplesHelp('hookline backup hookline.backup'))
    .action(async (file: string) => (await import('../database/backup.js')).backUpTo(file));
}

export function restoreCommand(): Command {
  return pipeableCommand('restore')
    .description('load a backup into an empty database, and bring it up to date')
    .argument('<file>', 'a file that "hookline backup" wrote')
    .option('--check', 'only check the file and the secret key')
    .addHelpText('after', "\nIt needs the backup's secret key: HOOKLINE_SECRET_KEY, or secret-key in the data folder.")
    .addHelpText(
      'after',
      examplesHelp('DATABASE_URL=postgres://user:password@db/hookline hookline restore hookline.backup'),
    )
    .action(async (file: string, options: { check?: boolean }) =>
      (await import('../database/backup.js')).restoreFrom(file, options),
    );
}

const HELP = `
A key in the data folder is replaced in one step. With HOOKLINE_SECRET_KEY there are three:
  1. Run this with HOOKLINE_NEW_SECRET_KEY set too. Both keys then fit.
  2. Set HOOKLINE_SECRET_KEY to the new key, and restart the services.
  3. Run this with --finish.`;

export function rotateKeyCommand(): Command {
  return pipeableCommand('rotate-key')
    .description('change the secret key, which protects stored secrets')
    .option('--finish', 'with the new key: stop accepting the old one')
    .addOption(new Option('--cancel', 'with the old key: stop accepting the new one').conflicts('finish'))
    .addHelpText('after', HELP)
    .action(async (options: RotateOptions) => (await import('../database/rotate-key.js')).rotateKey(options));
}
