import type pg from 'pg';
import type { Database, Sql } from './database.js';
import { MIGRATION_LOCK } from './migrate.js';
import type { Routine } from './routine.js';

// A routine's name holds a hash of its text, so every release that changes one leaves the old function behind. This
// file installs the routines of this release, and drops those that no running release uses.
//
// Every process stamps its own routines with today's date, in the function's comment. It does so whether or not it has
// called them. A function whose stamp is 30 days old is dropped. A stamp outlasts an outage and needs no connection of
// its own, which a session lock would, and a pooler cannot hide it.
//
// Three rules cover the processes that have not stamped:
// - Release 0.1.0 never does. While one of its processes is connected, the others stamp every function.
// - After a long outage all stamps are old. So a process drops nothing until it has itself reached the database for ten
//   minutes without a break, which gives all the others time to reconnect.
// - A process that comes back later still finds its routines missing, and installs them again.

const KEEP_DAYS = 30;
const OBSERVE_MS = 10 * 60_000;
/** How often to call `maintain`. */
export const MAINTAIN_ROUTINES_MS = 60_000;
/** A longer time between two calls counts as a break. */
const MAX_GAP_MS = 3 * MAINTAIN_ROUTINES_MS;
const DAY_MS = 24 * 60 * 60_000;
const STAMP = /^last used \d{4}-\d\d-\d\d$/;

/** A function that a migration or an operator made has neither the hash nor these parameters. */
const INSTALLED = `
  SELECT 'hookline.' || proname AS name, coalesce(obj_description(oid, 'pg_proc'), '') AS stamp,
    pg_has_role(proowner, 'USAGE') AS owned
  FROM pg_proc WHERE pronamespace = 'hookline'::regnamespace AND proname ~ '^[a-z0-9_]+_[0-9a-f]{12}$'
    AND pg_get_function_identity_arguments(oid) = 'input jsonb, blob bytea'
  ORDER BY proname`;

/**
 * Release 0.1.0 keeps one connection on which it sends only `SELECT 1`, four times a second, and later ones never send
 * that text. A session of Hookline's whose statement is hidden may be such a one too.
 */
const SESSIONS_THAT_NEVER_STAMP = `
  SELECT FROM pg_stat_activity WHERE datname = current_database()
    AND (usename = current_user OR application_name = 'hookline')
    AND (query IN ('SELECT 1', '<insufficient privilege>') OR state = 'disabled')`;

interface Installed {
  name: string;
  stamp: string;
  /** Only its owner may stamp or drop it. */
  owned: boolean;
}

type AnyRoutine = Pick<Routine<unknown, unknown>, 'name' | 'definition'>;

/** Call it at start, under the migration lock. It drops nothing. */
export async function installRoutines(client: pg.Client, routines: AnyRoutine[]): Promise<void> {
  const sql = { query: async <Row>(text: string): Promise<Row[]> => (await client.query(text)).rows as Row[] };
  const { installed, now } = await installMissing(sql, routines);
  const own = installed.filter((each) => isAmong(routines, each));
  // No reason not to start: `maintain` tries again, and logs the error.
  await stamp(sql, own, now).catch(() => {});
}

/** Keeps this process's routines installed and stamped, and drops those that nobody has stamped for long. */
export class RoutineRegistry {
  private observedSince = 0;
  private maintainedAt = 0;

  constructor(
    private readonly database: Database,
    private readonly routines: AnyRoutine[],
  ) {}

  /** A function that cannot be dropped does not save the others: its error is thrown at the end. */
  async maintain(): Promise<void> {
    const { database, routines } = this;
    const { installed, now } = await installMissing(database, routines);
    const keepsAll = (await database.query(SESSIONS_THAT_NEVER_STAMP)).length > 0;
    // A function without a stamp gets its first, from which its age is counted.
    const kept = installed.filter((each) => keepsAll || isAmong(routines, each) || !STAMP.test(each.stamp));
    await stamp(database, kept, now);
    if (Math.abs(now - this.maintainedAt) > MAX_GAP_MS) this.observedSince = now;
    this.maintainedAt = now;
    if (now - this.observedSince < OBSERVE_MS) return;
    const oldest = stampAt(now - KEEP_DAYS * DAY_MS);
    const unused = installed.filter((each) => each.owned && !kept.includes(each) && each.stamp < oldest);
    const errors: unknown[] = [];
    for (const each of unused) await this.drop(each).catch((error: unknown) => errors.push(error));
    if (errors.length > 0) throw errors[0];
  }

  /** Under the migration lock, so that a process which is starting either stamps the function or finds it gone. */
  private drop(unused: Installed): Promise<void> {
    return this.database.transaction(async (sql) => {
      const [lock] = await sql.query<{ taken: boolean }>(
        `SELECT pg_try_advisory_xact_lock(${MIGRATION_LOCK}) AS taken`,
      );
      if (!lock?.taken) return;
      const installed = await sql.query<Installed>(INSTALLED);
      if (installed.some((each) => each.name === unused.name && each.stamp === unused.stamp))
        await sql.query(`DROP FUNCTION ${unused.name}(jsonb, bytea)`);
    });
  }
}

/** Gives all that is installed afterwards, and the time by the database's clock, on which all processes agree. */
async function installMissing(sql: Sql, routines: AnyRoutine[]): Promise<{ installed: Installed[]; now: number }> {
  let installed = await sql.query<Installed>(INSTALLED);
  const missing = routines.filter((routine) => !isAmong(installed, routine));
  if (missing.length > 0) {
    await sql.query(missing.map(({ name, definition }) => `CREATE FUNCTION ${name}${definition}`).join(';'));
    installed = await sql.query<Installed>(INSTALLED);
  }
  const [{ now }] = (await sql.query('SELECT now()')) as [{ now: Date }];
  return { installed, now: now.getTime() };
}

async function stamp(sql: Sql, functions: Installed[], now: number): Promise<void> {
  const today = stampAt(now);
  const due = functions.filter((each) => each.owned && each.stamp !== today);
  if (due.length > 0)
    await sql.query(due.map(({ name }) => `COMMENT ON FUNCTION ${name}(jsonb, bytea) IS '${today}'`).join(';'));
}

function isAmong(list: { name: string }[], { name }: { name: string }): boolean {
  return list.some((each) => each.name === name);
}

function stampAt(time: number): string {
  return `last used ${new Date(time).toISOString().slice(0, 10)}`;
}
