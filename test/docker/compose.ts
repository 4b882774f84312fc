import { execFileSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeScratch, scratchFolder } from '../support/scratch.js';

/** The services as Compose reads them with this `.env` file. `config` needs no engine. */
export function composeServices(variables: Record<string, string>): Record<string, any> {
  const cwd = scratchFolder('compose');
  copyFileSync(new URL('../../docker/compose.yaml', import.meta.url), join(cwd, 'compose.yaml'));
  const lines = Object.entries(variables).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(join(cwd, '.env'), lines.join(''));
  try {
    const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd }, stdio: 'pipe', encoding: 'utf8' } as const;
    return JSON.parse(execFileSync('docker-compose', ['config', '--format=json'], options)).services;
  } finally {
    removeScratch(cwd);
  }
}
