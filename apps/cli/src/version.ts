import { readFileSync } from 'node:fs';

export function version(): string {
  // Relative to the built file, in dist/apps/cli/src.
  const manifest = readFileSync(new URL('../../../../package.json', import.meta.url), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}
