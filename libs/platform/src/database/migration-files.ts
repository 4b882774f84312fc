import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../local/package-root.js';

export interface Migration {
  name: string;
  sql: string;
  checksum: string;
  /** What Prisma records for the same file in a checkout with Windows line ends. */
  crlfChecksum: string;
}

export function readMigrations(folder = join(packageRoot(), 'prisma', 'migrations')): Migration[] {
  const file = (name: string): string => join(folder, name, 'migration.sql');
  const names = readdirSync(folder).filter((name) => existsSync(file(name)));
  return names.sort().map((name) => {
    const sql = readFileSync(file(name), 'utf8').replaceAll('\r\n', '\n');
    return { name, sql, checksum: sha256(sql), crlfChecksum: sha256(sql.replaceAll('\n', '\r\n')) };
  });
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
