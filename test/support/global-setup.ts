import { migrate } from '../../libs/platform/src/database/migrate.js';
import { query, startPostgres, TEMPLATE, withDatabase } from './postgres.js';
import { removeScratch, scratchFolder } from './scratch.js';

/** One PostgreSQL for the whole run, with a migrated template that `createDatabase` clones. */
export default async function setup() {
  const scratch = scratchFolder('tests');
  process.env.TEST_SCRATCH = scratch;
  // Unlike the teardown, this also runs after a failed setup and after Ctrl-C.
  process.once('exit', () => removeScratch(scratch));

  // Nothing here need outlive a power cut; suites about crashes start a server of their own.
  const postgres = await startPostgres({ max_connections: 600, fsync: 'off', full_page_writes: 'off' });
  await query(postgres.url, `CREATE DATABASE ${TEMPLATE}`);
  await migrate(withDatabase(postgres.url, TEMPLATE));
  process.env.TEST_POSTGRES_URL = postgres.url;
  return () => postgres.remove();
}
