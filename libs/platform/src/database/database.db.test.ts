import { expect, onTestFinished, test } from 'vitest';
import { createDatabase } from '../../../../test/support/postgres.js';
import { createLog } from '../observability/log.js';
import { PostgresClient } from './client.js';
import { Database } from './database.js';
import { readTarget } from './target.js';

test.each([
  ['before it starts', (stop: AbortController) => stop.abort()],
  ['while it connects', (stop: AbortController) => queueMicrotask(() => stop.abort())],
  ['while its statement runs', (stop: AbortController) => setTimeout(() => stop.abort(), 200)],
])('maintenance ends when it is stopped %s', async (_, abort) => {
  const empty = await createDatabase();
  const database = new Database(empty.url, 1, createLog('silent'));
  onTestFinished(async () => {
    await database.close();
    await empty.drop();
  });
  const stop = new AbortController();
  abort(stop);
  await expect(database.maintain('SELECT pg_sleep(600)', stop.signal)).rejects.toThrow(/aborted|terminated/);
});

test('a connection that breaks after its listeners were removed does not end the process', () => {
  const target = readTarget(process.env.TEST_POSTGRES_URL!);
  const client = new PostgresClient({ target, session: null, connectionTimeoutMillis: 1000 });
  expect(() => client.removeAllListeners().emit('error', new Error('terminated'))).not.toThrow();
});
