import { Argument, Command } from 'commander';
import type { Service } from '#platform';
import { tuneV8ForStarting } from '../start/v8-flags.js';
import { stopSignal } from '../stop-signal.js';

const SERVICES: Service[] = ['api', 'hook-worker', 'agent-worker'];

export function startCommand(): Command {
  return new Command('start')
    .description('run all of Hookline, or one service of it')
    .addArgument(new Argument('[service]', 'the one service to run').choices(SERVICES))
    .addHelpText('after', '\nSettings are environment variables, such as PORT, DATABASE_URL and REDIS_URL.')
    .action(async (service: Service | undefined) => {
      // First, because loading the server takes long enough to be interrupted.
      const stop = stopSignal();
      tuneV8ForStarting();
      const { run } = await import('../start/run.js');
      process.exit(await run(service, stop));
    });
}
