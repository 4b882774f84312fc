import { PrismaPg } from '@prisma/adapter-pg';
import type pg from 'pg';
import { type Pace, PeriodicTask, type Round } from '../concurrency/periodic-task.js';
import { waitAtMost } from '../concurrency/wait-at-most.js';
import type { Log } from '../observability/log.js';
import { type ClientOptions, withClient } from './client.js';
import { PLANNER_SETTINGS } from './planning.js';
import { PostgresPool, SocketSet } from './postgres-pool.js';
import { type Prisma, PrismaClient } from './generated/client.js';
import { type DatabaseFault, faultError } from './errors.js';
import { DatabaseHealth, type HealthOptions } from './health.js';
import { Listener, type ListenerOptions } from './listener.js';
import { readTarget } from './target.js';

/** Runs hand-written SQL: on its own through the Database, or inside a Transaction. */
export interface Sql {
  /** With a name, the statement is prepared once for each connection. */
  query<Row>(text: string, values?: unknown[], name?: string): Promise<Row[]>;
}

export interface Transaction extends Sql {
  prisma: Prisma.TransactionClient;
}

/** The Database or a Transaction, for a read that serves both. */
export type Reader = Pick<Transaction, 'prisma'>;

const STATEMENT_TIMEOUT_MS = 10_000;
const CLOSE_MS = 1000;

const CONNECTION = {
  needsWrites: true,
  connectionTimeoutMillis: 5000,
  // The server's own timeout cannot help when the server is what has stopped.
  query_timeout: STATEMENT_TIMEOUT_MS + 1000,
  session: {
    ...PLANNER_SETTINGS,
    statement_timeout: STATEMENT_TIMEOUT_MS,
    // A frozen process must not keep its locks.
    idle_in_transaction_session_timeout: 5000,
  },
};

export class Database implements Sql {
  readonly prisma: PrismaClient;
  private readonly sockets = new SocketSet();
  private readonly connection: ClientOptions;
  private readonly pools: PostgresPool[] = [];
  /** Apart from Prisma's, so that slow lists cannot hold up ingest or delivery. */
  private readonly enginePool: pg.Pool;
  private readonly prismaPool: pg.Pool;
  private readonly health: DatabaseHealth;

  constructor(
    url: string,
    poolSize: number,
    private readonly log: Log,
    options: HealthOptions = {},
  ) {
    const connection = { ...CONNECTION, target: readTarget(url), createSocket: this.sockets.create };
    this.health = new DatabaseHealth(connection, log, {
      ...options,
      cutConnections: (): void => this.sockets.destroyAll(),
    });
    this.connection = { ...connection, onError: this.health.noteError };
    this.enginePool = this.openPool(poolSize);
    this.prismaPool = this.openPool(poolSize);
    this.prisma = new PrismaClient({ adapter: new PrismaPg(this.prismaPool), errorFormat: 'minimal' });
  }

  /** True during an outage, when every statement is refused at once. */
  get isUnavailable(): boolean {
    return this.health.outage !== undefined;
  }

  /** The cause of an outage, or `disk_full` while the database answers and has no room. */
  get fault(): DatabaseFault | undefined {
    return this.health.fault;
  }

  /** Throws, with the cause, unless the database can be used and each pool has a connection to it. */
  async checkReady(): Promise<void> {
    if (this.fault) throw faultError(this.fault);
    // Prisma's may be taken up by slow lists, which is no reason to leave service.
    const asked = this.pools.filter((pool) => pool === this.enginePool || pool.established === 0);
    await Promise.all(asked.map((pool) => pool.query('SELECT true')));
  }

  async query<Row>(text: string, values?: unknown[], name?: string): Promise<Row[]> {
    return (await this.enginePool.query({ text, values, name })).rows as Row[];
  }

  /** For a read that may be slow or large, such as a filtered list. It takes no connection from ingest or delivery. */
  async listQuery<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return (await this.prismaPool.query(text, values)).rows as Row[];
  }

  /** The same, with one kind of sort ruled out, where an index is known to hold the rows in order. */
  listQueryWithout<Row>(sort: 'sort' | 'incremental_sort', text: string, values: unknown[]): Promise<Row[]> {
    return this.transaction(async (transaction) => {
      await transaction.query(`SELECT set_config('enable_${sort}', 'off', true)`);
      return transaction.query<Row>(text, values);
    });
  }

  transaction<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    isolationLevel: Prisma.TransactionIsolationLevel = 'ReadCommitted',
  ): Promise<Result> {
    return this.prisma.$transaction(
      (prisma) => work({ prisma, query: (text, values = []) => prisma.$queryRawUnsafe(text, ...values) }),
      { maxWait: 5000, timeout: 30_000, isolationLevel },
    );
  }

  /** Runs a statement that may take minutes, such as VACUUM, on a connection of its own. */
  async maintain(text: string, signal: AbortSignal): Promise<void> {
    const options = { ...this.connection, session: { statement_timeout: 0 }, query_timeout: 0 };
    await withClient(options, signal, (client) => client.query(text));
  }

  /**
   * Makes a periodic task that needs the database; the caller starts and stops it. Rounds are skipped during an outage,
   * which is logged once for all tasks. Any other failure is logged as "could not <action>".
   */
  periodicTask(action: string, pace: Pace, round: Round): PeriodicTask {
    const periodic: PeriodicTask = new PeriodicTask({
      ...pace,
      task: (signal): ReturnType<Round> => (this.isUnavailable ? undefined : round(signal)),
      onError: (error): void => {
        if (!this.fault && !periodic.isStopped) this.log.warn({ err: error }, `could not ${action}`);
      },
    });
    return periodic;
  }

  listen(options: ListenerOptions): Listener {
    return new Listener(this.connection, options);
  }

  async close(): Promise<void> {
    const ended = this.prisma.$disconnect().then(() => Promise.all(this.pools.map((pool) => pool.end())));
    await waitAtMost(CLOSE_MS, Promise.all([this.health.close(), ended]));
    this.sockets.destroyAll();
  }

  private openPool(max: number): pg.Pool {
    const pool = new PostgresPool({ ...this.connection, max }, () => this.health.outage);
    this.pools.push(pool);
    return pool;
  }
}
