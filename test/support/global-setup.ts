import { migrate } from '../../libs/platform/src/database/migrate.js';
import { query, startPostgres, TEMPLATE, withDatabase } from './postgres.js';

/** One PostgreSQL for the whole run, with a migrated template that `createDatabase` clones. */
export default async function setup() {
  // Nothing here outlives a power cut; suites about crashes start a server of their own.
  const postgres = await startPostgres({ max_connections: 600, fsync: 'off', full_page_writes: 'off' });
  try {
    await query(postgres.url, `CREATE DATABASE ${TEMPLATE}`);
    await migrate(withDatabase(postgres.url, TEMPLATE));
  } catch (error) {
    await postgres.remove();
    throw error;
  }
  process.env.TEST_POSTGRES_URL = postgres.url;
  return () => postgres.remove();
}
