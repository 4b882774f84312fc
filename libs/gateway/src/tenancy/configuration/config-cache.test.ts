import { expect, test } from 'vitest';
import { ConfigCacheStore } from './config-cache.store.js';

const rule = (id: string) => ({ id, revision: 1, kind: 'rule', config: '{}', filter: null, events: ['*'] });

test('hooks that are replaced while they are read are not taken half old and half new', async () => {
  let rows = [rule('hk_old')];
  const database = {
    async query() {
      const listed = rows;
      rows = [rule('hk_new')];
      return listed;
    },
    prisma: { hook: { findMany: async ({ where }) => rows.filter(({ id }) => where.id.in.includes(id)) } },
  };
  const hooks = await new ConfigCacheStore(database, { decryptText: (text) => text }).readHooks('one');
  expect(hooks.map(({ id }) => id)).toEqual(['hk_new']);
});
