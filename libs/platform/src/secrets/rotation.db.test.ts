import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase, query } from '../../../../test/support/postgres.js';
import { withMigrationLock } from '../database/migrate.js';
import { unwrapDataKey, wrapDataKey } from './cipher.js';
import { KeyRotation, readWrappedKeys } from './rotation.js';

async function installation() {
  const database = await createDatabase();
  onTestFinished(() => database.drop());
  const dataKey = randomBytes(32);
  await query(database.url, 'INSERT INTO hookline.installation (id, wrapped_key) VALUES (1, $1)', [
    wrapDataKey('old', dataKey),
  ]);
  return {
    as: (key: string, step: (rotation: KeyRotation) => Promise<void>) =>
      withMigrationLock(database.url, async (client) => step(await KeyRotation.open(client, key))),
    fitting: async () => {
      const wrapped = await withMigrationLock(database.url, readWrappedKeys);
      return ['old', 'new', 'other'].filter((key) => unwrapDataKey(key, wrapped)?.equals(dataKey));
    },
  };
}

test('both keys fit until a rotation ends, and a step with the wrong key changes nothing', async () => {
  const { as, fitting } = await installation();
  await expect(as('other', (rotation) => rotation.begin('new'))).rejects.toThrow('does not fit');
  await as('old', (rotation) => rotation.begin('other'));
  await as('old', (rotation) => rotation.cancel());
  expect(await fitting()).toEqual(['old']);
  for (const _ of ['once', 'again']) await as('old', (rotation) => rotation.begin('new'));
  await expect(as('old', (rotation) => rotation.begin('other'))).rejects.toThrow('under way');
  await expect(as('old', (rotation) => rotation.finish())).rejects.toThrow('to the new key');
  await expect(as('new', (rotation) => rotation.cancel())).rejects.toThrow('to the old key');
  expect(await fitting()).toEqual(['old', 'new']);
  for (const _ of ['once', 'again']) await as('new', (rotation) => rotation.finish());
  expect(await fitting()).toEqual(['new']);
});

test.each(['old', 'new'])(
  'after a crash that left the %s key in its file, that fits and can be rotated',
  async (kept) => {
    const { as, fitting } = await installation();
    const crash = () => {
      throw new Error('crash');
    };
    await expect(as('old', (rotation) => rotation.replace('new', crash))).rejects.toThrow('crash');
    expect(await fitting()).toEqual(['old', 'new']);
    await expect(as(kept, (rotation) => rotation.replace('other', crash))).rejects.toThrow('crash');
    expect(await fitting()).toEqual([kept, 'other']);
    await as(kept, (rotation) => rotation.replace('other', () => {}));
    expect(await fitting()).toEqual(['other']);
  },
);
