import type { Command } from 'commander';
import { apiCommand, examples, type ApiOptions } from '../api/api-command.js';
import { reportingFailure } from '../api/failure.js';

export function openCommand(): Command {
  return apiCommand('open')
    .description('print a one-time link that signs in to the dashboard with your key')
    .option('--json', 'print the link and when it expires as JSON')
    .addHelpText('after', examples('hookline open', 'hookline open --tenant acme'))
    .action((options: ApiOptions & { json?: boolean }) =>
      reportingFailure(async () => {
        const { Api } = await import('../api/api.js');
        const api = new Api(options);
        const { path, expiresAt } = (await api.call('POST', '/v1/sign-in/links')).value as Record<string, string>;
        const url = api.url + path;
        process.stdout.write(`${options.json ? JSON.stringify({ url, expiresAt }) : url}\n`);
      }),
    );
}
