import type { Command } from 'commander';
import { apiCommand, examples } from '../api/api-command.js';
import { reportingFailure } from '../api/failure.js';
import type { DoctorOptions } from '../doctor/doctor.js';

export function doctorCommand(): Command {
  return apiCommand('doctor')
    .description(
      'check the settings, the server, the hooks and the coding agents, and say what to mend; it changes nothing',
    )
    .option('--dir <folder>', 'the project whose coding agents are checked', '.')
    .option('--json', 'print the findings as JSON')
    .addHelpText('after', examples('hookline doctor', 'hookline doctor --tenant acme --json'))
    .action((options: DoctorOptions) =>
      reportingFailure(async () => (await import('../doctor/doctor.js')).doctor(options)),
    );
}
