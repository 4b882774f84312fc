import type { Command } from 'commander';
import type { ApplyOptions } from '../manifest/apply-file.js';
import { apiCommand, type ApiOptions, examplesHelp } from './options.js';

export function applyCommand(): Command {
  return apiCommand('apply')
    .description('make the hooks, connections and agents match a file: all of it, or nothing')
    .argument('<file>', 'YAML or JSON; - for standard input')
    .option('--dry-run', 'show the difference, and change nothing')
    .option('--prune', "also delete what the file's sections do not name")
    .option('--json', 'print the plan or the errors as JSON')
    .addHelpText('after', examplesHelp('hookline apply hookline.yaml --dry-run'))
    .action(async (file: string, options: ApplyOptions) =>
      (await import('../manifest/apply-file.js')).applyFile(file, options),
    );
}

export function exportCommand(): Command {
  return apiCommand('export')
    .description('print the hooks, connections and agents as a file for apply, with secrets hidden')
    .option('--json', 'print JSON, not YAML')
    .addHelpText('after', examplesHelp('hookline export > hookline.yaml'))
    .action(async (options: ApiOptions & { json?: boolean }) => {
      const [{ ApiClient }, { writeManifest }] = await Promise.all([
        import('../api/api-client.js'),
        import('#contracts/manifest'),
      ]);
      const manifest = await new ApiClient(options).call('GET', '/v1/manifest');
      process.stdout.write(writeManifest(manifest, options.json ? 'json' : 'yaml'));
    });
}
