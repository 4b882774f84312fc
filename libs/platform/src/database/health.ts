import pg from 'pg';
import { PeriodicTask } from '../concurrency/periodic-task.js';
import { type Log, occasionalWarning } from '../observability/log.js';
import type { ClientOptions } from './client.js';
import { ConnectError } from './connect-error.js';
import { DATABASE_FAULTS, type DatabaseFault, faultError, faultOf } from './errors.js';
import { PostgresPool } from './postgres-pool.js';

// A process learns the state of its database in two ways: by a ping on a connection of its own, and from the errors
// that its other connections meet.
//
// When pings go unanswered, are refused or find the database read-only, that is an outage. All connections are cut and
// all work is refused at once, with the cause, until a ping succeeds.
//
// A full disk still answers pings. An error that names one starts a probe, which writes a temporary file, and the disk
// counts as full for as long as the probe fails. The error alone would not do, since one large statement can fill the
// disk and free it again. Statements are still tried meanwhile: reads work, and so may the deletions that make room.

const PING_EVERY_MS = 250;
const PING_TIMEOUT_MS = 1500;
/** One missed ping may be a cut connection or a pause of this process. */
const PINGS_TO_OUTAGE = 2;
const PROBE_EVERY_MS = 1000;

/** Not `SELECT 1`, by which routine-registry.ts recognises a process of release 0.1.0. */
const PING = `SELECT current_setting('transaction_read_only') = 'on' AS "readOnly"`;
/** Spills a megabyte to a file beside the tables. That needs no privilege, writes no log and leaves nothing behind. */
const ROOM_PROBE = `SET LOCAL work_mem = '64kB'; SET LOCAL temp_tablespaces = '';
  SELECT count(*) FROM unnest(array_fill(repeat('x', 1000), ARRAY[1000]))`;

export interface HealthOptions {
  /** Told of each ping, connection or statement that a fault made fail. */
  onFault?(fault: DatabaseFault): void;
  /** For a database on this machine. A server whose log has no room stops, and then cannot say why. */
  isDiskFull?(): boolean;
}

/** Throws if the database's disk is full. */
export async function checkRoom(client: pg.ClientBase): Promise<void> {
  await client.query(ROOM_PROBE).catch((cause: Error) => {
    if (faultOf(cause) === 'disk_full') {
      const message = `The disk of PostgreSQL is full (${cause.message}); make room on it, or enlarge it`;
      throw new ConnectError(message, { cause, fault: 'disk_full' });
    }
    // Any other refusal, such as a limit on temporary files, says nothing about the disk. Class 57 is a server that stops.
    if (!(cause instanceof pg.DatabaseError) || cause.code?.startsWith('57')) throw cause;
  });
}

export class DatabaseHealth {
  /** Why the database cannot be used: the cause of an outage, or a full disk. */
  fault?: DatabaseFault;
  private readonly pool: pg.Pool;
  private readonly pings: PeriodicTask;
  private readonly warnings = new Map<DatabaseFault, (error: unknown) => void>();
  private missedPings = 0;
  private suspectsFullDisk = false;
  private probedAt = -Infinity;

  constructor(
    connection: ClientOptions,
    private readonly log: Log,
    private readonly options: HealthOptions & { cutConnections(): void },
  ) {
    this.pool = new PostgresPool({
      ...connection,
      // However long the URL allows, an outage must be seen at once.
      target: { ...connection.target, connectTimeoutMs: undefined },
      max: 1,
      connectionTimeoutMillis: PING_TIMEOUT_MS,
      query_timeout: PING_TIMEOUT_MS,
    });
    this.pings = new PeriodicTask({
      pauseMs: PING_EVERY_MS,
      task: (): Promise<void> => this.ping(),
      onError: (error): void => this.missedPing(error),
    }).start(0);
  }

  /** The cause of the present outage, if there is one. */
  get outage(): DatabaseFault | undefined {
    return this.missedPings >= PINGS_TO_OUTAGE ? this.fault : undefined;
  }

  /** Takes the errors of the process's other connections. */
  readonly noteError = (error: unknown): void => {
    const fault = faultOf(error);
    if (!fault || fault === 'not_answering') return;
    this.options.onFault?.(fault);
    if (fault === 'disk_full') this.suspectsFullDisk = true;
    if (fault === this.fault) return;
    if (!this.warnings.has(fault)) {
      this.warnings.set(fault, occasionalWarning(this.log, DATABASE_FAULTS[fault].description));
    }
    this.warnings.get(fault)!(error);
  };

  async close(): Promise<void> {
    await this.pings.stop();
    await this.pool.end();
  }

  private async ping(): Promise<void> {
    const { rows } = await this.pool.query<{ readOnly: boolean }>(PING);
    if (rows[0]!.readOnly) throw faultError('read_only');
    if (!this.suspectsFullDisk && !this.options.isDiskFull?.()) this.setFault(undefined);
    else if (this.outage || performance.now() - this.probedAt >= PROBE_EVERY_MS) await this.probe();
    this.missedPings = 0;
  }

  private async probe(): Promise<void> {
    this.probedAt = performance.now();
    // Not `pool.query`, which closes the connection after an error: a server with a full disk may refuse the next.
    const client = await this.pool.connect();
    try {
      await checkRoom(client);
      this.suspectsFullDisk = false;
      this.setFault(undefined);
    } catch (error) {
      if (faultOf(error) !== 'disk_full') throw error;
      this.suspectsFullDisk = true;
      this.options.onFault?.('disk_full');
      this.setFault('disk_full', error);
    } finally {
      client.release();
    }
  }

  private missedPing(error: unknown): void {
    let fault = faultOf(error) ?? 'not_answering';
    if (fault === 'not_answering' && (this.options.isDiskFull?.() ?? this.suspectsFullDisk)) fault = 'disk_full';
    this.options.onFault?.(fault);
    if (++this.missedPings < PINGS_TO_OUTAGE) return;
    this.setFault(fault, error);
    // Every time, since those who waited for a place in a pool open new connections as the old ones go.
    this.options.cutConnections();
  }

  private setFault(fault: DatabaseFault | undefined, error?: unknown): void {
    if (fault === this.fault) return;
    this.fault = fault;
    if (!fault) return this.log.info('the database is back');
    const message = fault === 'disk_full' ? DATABASE_FAULTS.disk_full.description : 'the database is away';
    this.log.error({ cause: fault, err: error }, message);
  }
}
