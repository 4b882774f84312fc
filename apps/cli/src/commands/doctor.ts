import type { Command } from 'commander';
import { apiCommand, examples } from '../api/api-command.js';
import { reportingFailure } from '../api/failure.js';
import type { DoctorOptions } from '../doctor/doctor.js';

export function doctorCommand(): Command {
  return apiCommand('doctor')
    .description('check the settings, the server and the hooks, and say what to mend; it changes nothing')
    .option('--json', 'print the findings as JSON')
    .addHelpText('after', examples('hookline doctor', 'hookline doctor --tenant acme --json'))
    .action((options: DoctorOptions) =>
      reportingFailure(async () => (await import('../doctor/doctor.js')).doctor(options)),
    );
}
