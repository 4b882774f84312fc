// Compares prisma/schema.prisma with what prisma/migrations builds in a throwaway PostgreSQL.
//   npm run migration -- <name>    writes the difference as the next migration
//   npm run migration -- --check   fails if there is a difference
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { createJiti } from 'jiti';
import { collateBytewise } from './lib/collate.mjs';
import { inProject } from './lib/project.mjs';
import { sqlToReach } from './lib/schema-engine.mjs';

// From source, because the project seldom compiles between a change of schema and its migration.
const jiti = createJiti(import.meta.url, { fsCache: false });
const { migrate } = await jiti.import('../libs/platform/src/database/migrate.ts');
const { startPrivatePostgres } = await jiti.import('../libs/platform/src/local/private-postgres.ts');

const MIGRATIONS = inProject('prisma/migrations');

async function difference() {
  const folder = mkdtempSync(join(tmpdir(), 'hookline-schema-'));
  // PostgreSQL is out of Ctrl-C's reach, so the few seconds of work must run to their clean-up.
  process.once('SIGINT', () => (process.exitCode = 130));
  let postgres;
  try {
    postgres = await startPrivatePostgres(folder, { settings: { fsync: 'off' } });
    await migrate(postgres.url);
    const sql = await sqlToReach(inProject('prisma/schema.prisma'), postgres.url);
    return sql && `${collateBytewise(sql).trim()}\n`;
  } finally {
    await postgres?.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}

function write(name, sql) {
  const folder = join(MIGRATIONS, `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`);
  mkdirSync(folder);
  writeFileSync(join(folder, 'migration.sql'), sql);
  writeFileSync(join(MIGRATIONS, 'migration_lock.toml'), 'provider = "postgresql"\n');
  console.log(`Wrote ${relative('.', join(folder, 'migration.sql'))}`);
}

const words = process.argv.slice(2).join(' ');
const check = words === '--check';
if (!check && !/^\w[\w -]*$/.test(words)) {
  console.error('Usage: npm run migration -- <name of letters, digits and underscores> | --check');
  process.exit(1);
}

mkdirSync(MIGRATIONS, { recursive: true });
const sql = await difference().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
if (process.exitCode) process.exit();
if (!sql) {
  console.log('The migrations match the schema.');
} else if (check) {
  console.error(`${sql}\nThe schema has the changes above and no migration; run "npm run migration -- <name>".`);
  process.exitCode = 1;
} else {
  write(words.toLowerCase().replace(/[ -]+/g, '_'), sql);
}
