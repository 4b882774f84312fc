import { Argument, Command } from 'commander';
import type { Service } from '#platform';
import type { DemoOptions } from '../demo/demo.js';
import type { DoctorOptions } from '../doctor/doctor.js';
import { tuneV8ForStarting } from '../start/v8-flags.js';
import { listenForStop } from '../stop-signal.js';
import { apiCommand, type ApiOptions, examplesHelp, parseDurationArgument, pipeableCommand } from './options.js';

const SERVICES: Service[] = ['api', 'hook-worker', 'agent-worker'];

export function startCommand(): Command {
  return new Command('start')
    .description('run all of Hookline, or one service of it')
    .addArgument(new Argument('[service]', 'the one service to run').choices(SERVICES))
    .addHelpText('after', '\nSettings are environment variables, such as PORT, DATABASE_URL and REDIS_URL.')
    .action(async (service: Service | undefined) => {
      // First, because loading the server takes long enough to be interrupted.
      const stop = listenForStop();
      tuneV8ForStarting();
      const { runServer } = await import('../start/run-server.js');
      process.exit(await runServer(service, stop));
    });
}

export function openCommand(): Command {
  return apiCommand('open')
    .description('print a one-time link that signs in to the dashboard with your key')
    .option('--json', 'print the link and when it expires as JSON')
    .addHelpText('after', examplesHelp('hookline open', 'hookline open --tenant acme'))
    .action(async (options: ApiOptions & { json?: boolean }) => {
      const { ApiClient } = await import('../api/api-client.js');
      const api = new ApiClient(options);
      const { path, expiresAt } = await api.post('/v1/sign-in/links');
      const url = api.url + path;
      process.stdout.write(`${options.json ? JSON.stringify({ url, expiresAt }) : url}\n`);
    });
}

export function demoCommand(): Command {
  return pipeableCommand('demo')
    .description('fill a new tenant with live traffic, and print a link to its dashboard')
    .option(
      '--duration <time>',
      'stop this long after it is filled, such as 5m (default: at Ctrl-C)',
      parseDurationArgument,
    )
    .option('--json', 'print the tenant, its key and the link as JSON')
    .addHelpText(
      'after',
      '\nRun it in the folder where Hookline is running, or set HOOKLINE_URL and HOOKLINE_ADMIN_KEY.\n' +
        'It serves the receivers and a scripted model itself, on loopback, and calls nothing outside.',
    )
    .addHelpText('after', examplesHelp('hookline demo', 'hookline demo --duration 10m'))
    .action(async (options: DemoOptions) => (await import('../demo/demo.js')).runDemo(options));
}

export function doctorCommand(): Command {
  return apiCommand('doctor')
    .description(
      'check the settings, the server, the hooks and the coding agents, and say what to mend; it changes nothing',
    )
    .option('--dir <folder>', 'the project whose coding agents are checked', '.')
    .option('--json', 'print the findings as JSON')
    .addHelpText('after', examplesHelp('hookline doctor', 'hookline doctor --tenant acme --json'))
    .action(async (options: DoctorOptions) => (await import('../doctor/doctor.js')).runDoctor(options));
}
