import { Command, Option } from 'commander';
import { reportingFailure } from '../api/failure.js';
import type { RotateOptions } from '../upkeep/rotate-key.js';

const HELP = `
A key in the data folder is replaced in one step. With HOOKLINE_SECRET_KEY there are three:
  1. Run this with HOOKLINE_NEW_SECRET_KEY set too. Both keys then fit.
  2. Set HOOKLINE_SECRET_KEY to the new key, and restart the services.
  3. Run this with --finish.`;

export function rotateKeyCommand(): Command {
  return new Command('rotate-key')
    .description('change the secret key, which protects stored secrets')
    .option('--finish', 'with the new key: stop accepting the old one')
    .addOption(new Option('--cancel', 'with the old key: stop accepting the new one').conflicts('finish'))
    .addHelpText('after', HELP)
    .action((options: RotateOptions) =>
      reportingFailure(async () => (await import('../upkeep/rotate-key.js')).rotateKey(options)),
    );
}
