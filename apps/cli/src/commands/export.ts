import type { Command } from 'commander';
import { apiCommand, examples, type ApiOptions } from '../api/api-command.js';
import { reportingFailure } from '../api/failure.js';

export function exportCommand(): Command {
  return apiCommand('export')
    .description('print the hooks, connections and agents as a file for apply, with secrets hidden')
    .option('--json', 'print JSON, not YAML')
    .addHelpText('after', examples('hookline export > hookline.yaml'))
    .action((options: ApiOptions & { json?: boolean }) =>
      reportingFailure(async () => {
        const [{ Api }, { writeManifest }] = await Promise.all([
          import('../api/api.js'),
          import('#contracts/manifest'),
        ]);
        const manifest = await new Api(options).call('GET', '/v1/manifest');
        process.stdout.write(writeManifest(manifest, options.json ? 'json' : 'yaml'));
      }),
    );
}
