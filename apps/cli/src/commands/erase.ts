import { Command } from 'commander';
import { apiCommand, examples } from '../api/api-command.js';
import { reportingFailure } from '../api/failure.js';
import type { EraseOptions, Erasable } from '../erase/erase.js';

export function eraseCommand(): Command {
  return new Command('erase')
    .description('erase a user, a session or an event, for good')
    .addCommand(part('user', "erase a user's events, runs, messages and memories", 'their metadata.userId', '42'))
    .addCommand(part('session', 'erase a session, with what was learnt in it', 'its sessionKey or id', 'web:42'))
    .addCommand(part('event', 'erase one event, with what hooks made of it', "the event's id", 'evt_…'))
    .addHelpText('after', examples('hookline erase user ann@example.com', 'hookline erase session web:42 --yes'));
}

function part(what: Erasable, description: string, argument: string, sample: string): Command {
  return apiCommand(what)
    .description(description)
    .argument('<id>', `${argument}; put -- before one that starts with a dash`)
    .option('-y, --yes', 'do not ask first; only a terminal is asked')
    .option('--json', 'print JSON')
    .addHelpText('after', examples(`hookline erase ${what} ${sample}`))
    .action((id: string, options: EraseOptions) =>
      reportingFailure(async () => (await import('../erase/erase.js')).erase(what, id, options)),
    );
}
