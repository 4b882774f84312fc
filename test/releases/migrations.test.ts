import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readBackup } from '../../libs/platform/src/backup/backup-file.js';
import { readMigrations } from '../../libs/platform/src/database/migrate.js';
import { FIXTURES } from './fixture.js';
import { migrationBreaks } from './migration-breaks.js';

test.each(readdirSync(FIXTURES))(
  'release %s: its migrations are unedited, and later ones only add',
  async (release) => {
    const { migrations: released, tables } = await readBackup(join(FIXTURES, release, 'database.backup'));
    const migrations = readMigrations();
    const checksums = (list: { name: string; checksum: string }[]) =>
      Object.fromEntries(list.map(({ name, checksum }) => [name, checksum]));
    expect(checksums(migrations.slice(0, released.length))).toEqual(checksums(released));
    for (const { name, sql } of migrations.slice(released.length))
      expect(migrationBreaks(sql, tables), name).toEqual([]);
  },
);

const TABLES = [{ name: 'hooks', columns: ['id', 'name'] }];

test.each([
  'DROP TABLE "hooks"',
  'ALTER TABLE "hookline"."hooks" RENAME COLUMN "name" TO "title"',
  'ALTER TABLE "hooks" ADD COLUMN "a" TEXT, DROP COLUMN "name"',
  'ALTER TABLE "hooks" ALTER COLUMN "name" SET NOT NULL',
  'ALTER TABLE "hooks" ADD COLUMN "a" INTEGER DEFAULT 0, ADD COLUMN "b" TEXT NOT NULL',
  'ALTER TABLE "hooks" ADD CONSTRAINT "short" CHECK (length("name") < 9)',
  'CREATE UNIQUE INDEX "one" ON "hooks"("name")',
  'ALTER TABLE "notes" ADD CONSTRAINT "of" FOREIGN KEY ("hook_id") REFERENCES "hooks"("id") ON DELETE RESTRICT',
  'DELETE FROM "hooks"',
  'DROP INDEX "hooks_name_idx"',
  'DO $$ BEGIN DELETE FROM "hooks" END $$',
])('%s does more than add', (statement) => {
  expect(migrationBreaks(`-- A note; no more\n${statement};\n`, TABLES)).toEqual([statement]);
});

test('a new table, and a new column of an old one, may be constrained', () => {
  const sql = `
    ALTER TABLE "hooks" ADD COLUMN "slug" TEXT, ADD COLUMN "mark" TEXT NOT NULL DEFAULT ';';
    CREATE UNIQUE INDEX "slugs" ON "hooks"("id", "slug");
    ALTER TABLE "notes" DROP COLUMN "draft";`;
  expect(migrationBreaks(sql, TABLES)).toEqual([]);
});

test('a plain index may be rebuilt under its name, and a unique one may not', () => {
  const rebuild = (name) => migrationBreaks(`DROP INDEX "${name}"; CREATE INDEX "${name}" ON "hooks"("id");`, TABLES);
  expect(rebuild('hooks_name_idx')).toEqual([]);
  expect(rebuild('hooks_name_key')).toEqual(['DROP INDEX "hooks_name_key"']);
});
