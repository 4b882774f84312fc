import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase, query } from '../../../../test/support/postgres.js';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { migrate, readMigrations } from '../database/migrate.js';
import { backUp, checkBackup, restore, saveBackup } from './index.js';

async function database(options?: string) {
  const made = await createDatabase(options);
  onTestFinished(() => made.drop());
  return made.url;
}

const addTenant = (url: string, id: string) =>
  query(url, 'INSERT INTO hookline.tenants (id, name) VALUES ($1, $1)', [id]);
const newFile = () => join(scratchFolder('backup'), 'file');
const load = async (url: string, file: string) => restore(url, file, await checkBackup(file, undefined, ''));

test('a backup is of one moment, finds every table, and makes a migration wait without holding up writers', async () => {
  const [source, target, file] = [await database(), await database(), newFile()];
  await addTenant(source, 'before \t\n\\. 张三');
  await query(source, 'CREATE TABLE hookline."odd ""name" AS SELECT 1 AS n');
  const bytes = backUp(source);
  const first = (await bytes.next()).value;
  const next = { name: '9_next', sql: 'ALTER TABLE tenants ADD more int', checksum: '', crlfChecksum: '' };
  const migrating = migrate(source, undefined, [...readMigrations(), next]);
  const waits = 'SELECT wait_event FROM pg_stat_activity WHERE datname = current_database()';
  await expect.poll(() => query(source, waits)).toContainEqual({ wait_event: 'advisory' });
  await addTenant(source, 'after');
  writeFileSync(file, Buffer.concat([first, await buffer(bytes)]));
  await migrating;

  expect(await load(target, file)).toEqual({ rows: 1, migrated: [], skipped: ['odd "name'] });
  expect(await query(target, 'SELECT id FROM hookline.tenants')).toEqual([{ id: 'before \t\n\\. 张三' }]);
  const keys = `SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f' ORDER BY 1`;
  expect(await query(target, keys)).toEqual(await query(source, keys));

  await saveBackup(file, backUp(source));
  await expect(load(target, file)).rejects.toThrow(/backup is newer than this Hookline.*9_next/);
});

test('a restore that fails midway leaves nothing, and a backup that does leaves the earlier one', async () => {
  const [source, target, file] = [await database(), await database('TEMPLATE template0'), newFile()];
  await query(source, 'ALTER TABLE hookline.tenants ADD added_by_hand int');
  await saveBackup(file, backUp(source));
  await expect(load(target, file)).rejects.toThrow(/Cannot load the table tenants.*added_by_hand/);
  expect(await query(target, `SELECT FROM pg_namespace WHERE nspname = 'hookline'`)).toEqual([]);

  const earlier = readFileSync(file);
  async function* cutOff() {
    for await (const chunk of backUp(source)) {
      yield chunk;
      await query(
        source,
        'SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()',
      );
    }
  }
  await expect(saveBackup(file, cutOff())).rejects.toThrow(/terminat|not queryable/);
  expect(readFileSync(file)).toEqual(earlier);
  expect(readdirSync(join(file, '..'))).toEqual(['file']);
});
