import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { isAlive } from '../../libs/platform/src/local/postmaster-file.js';
import { query, startPostgres, type TestPostgres } from '../support/postgres.js';
import { scratchFolder } from '../support/scratch.js';
import { canFillDisk, smallDisk } from '../support/small-disk.js';
import { startStandby } from '../support/standby.js';

const SETTINGS = { shared_buffers: '32MB' };
const POLL_MS = 20;

const newFolder = async () => (canFillDisk() ? smallDisk() : scratchFolder('postgres'));

/** A cluster's PostgreSQL, with fsync, on a disk that can be filled if this user may mount one. Its URL never changes. */
export async function startDatabase() {
  let server = await startPostgres(SETTINGS, await newFolder());
  let standby: TestPostgres | undefined;
  let snapshot: pg.Client | undefined;
  const { url } = server;
  const pool = new pg.Pool({ connectionString: url, max: 1 }).on('error', () => {});
  return {
    url,
    /** On a connection that is kept, since making one costs more than most of these statements. */
    rows: async <Row extends pg.QueryResultRow>(sql: string) => (await pool.query<Row>(sql)).rows,
    /** The one that the URL leads to. */
    get server() {
      return server;
    },

    /** From its return on, the standby has every commit that was acknowledged. */
    async addSynchronousStandby() {
      standby = await startStandby(server, SETTINGS, await newFolder());
      await query(url, `ALTER SYSTEM SET synchronous_standby_names = '*'`);
      await query(url, 'SELECT pg_reload_conf()');
      while ((await query(url, `SELECT FROM pg_stat_replication WHERE sync_state = 'sync'`)).length === 0) {
        await sleep(POLL_MS);
      }
      // This commit waits for the standby, which then has the earlier ones too.
      await query(url, `SELECT pg_logical_emit_message(true, '', '')`);
    },

    /** The primary crashes and its data is gone. The URL then leads to the standby, which is not yet promoted. */
    async losePrimary() {
      process.kill(server.pid, 'SIGQUIT');
      await server.remove();
      [server, standby] = [standby!, undefined];
      await server.restart(Number(new URL(url).port));
    },

    /** What a supervisor would do for a server that may have crashed. */
    async revive() {
      while (!(await query(url, 'SELECT').catch(() => false))) {
        await (isAlive(server.pid) ? sleep(POLL_MS) : server.restart());
      }
    },

    /** Holds a snapshot and a lock on every table, as pg_dump does, until the next one or until a fault ends it. */
    async openSnapshot() {
      await snapshot?.end();
      snapshot = new pg.Client(url).on('error', () => {});
      await snapshot.connect();
      await snapshot.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
      const { rows } = await snapshot.query(
        `SELECT string_agg(format('%I.%I', schemaname, tablename), ',') AS names FROM pg_tables
         WHERE schemaname LIKE 'hookline%'`,
      );
      await snapshot.query(`LOCK ${rows[0].names} IN ACCESS SHARE MODE`);
    },

    remove: () => Promise.all([pool.end(), server.remove(), standby?.remove()]),
  };
}
