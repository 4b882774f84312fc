import { PrismaPg } from '@prisma/adapter-pg';
import type pg from 'pg';
import { type Pace, PeriodicTask, type Round } from '../concurrency/periodic-task.js';
import { waitAtMost } from '../concurrency/wait-at-most.js';
import type { Log } from '../observability/log.js';
import { type ClientOptions, withClient } from './client.js';
import { PostgresPool, SocketSet } from './postgres-pool.js';
import { type Prisma, PrismaClient } from './generated/client.js';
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
const PING_EVERY_MS = 250;
const PING_TIMEOUT_MS = 1500;
/** One missed ping may be a cut connection or a pause of this process. */
const PINGS_TO_OUTAGE = 2;
const CLOSE_MS = 1000;

const CONNECTION = {
  connectionTimeoutMillis: 5000,
  // The server's own timeout cannot help when the server is what has stopped.
  query_timeout: STATEMENT_TIMEOUT_MS + 1000,
  session: {
    statement_timeout: STATEMENT_TIMEOUT_MS,
    // A frozen process must not keep its locks.
    idle_in_transaction_session_timeout: 5000,
  },
};

export class Database implements Sql {
  readonly prisma: PrismaClient;
  private readonly sockets = new SocketSet();
  private readonly connection: ClientOptions;
  private readonly pools: pg.Pool[] = [];
  /** Apart from Prisma's, so that slow lists cannot hold up ingest or delivery. */
  private readonly enginePool: pg.Pool;
  private readonly pingPool: pg.Pool;
  private readonly pings: PeriodicTask;
  private missedPings = 0;

  constructor(
    url: string,
    poolSize: number,
    private readonly log: Log,
  ) {
    this.connection = { ...CONNECTION, target: readTarget(url), createSocket: this.sockets.create };
    this.enginePool = this.openPool(poolSize);
    this.pingPool = new PostgresPool({
      ...this.connection,
      // However long the URL allows, an outage must be seen at once.
      target: { ...this.connection.target, connectTimeoutMs: undefined },
      max: 1,
      connectionTimeoutMillis: PING_TIMEOUT_MS,
      query_timeout: PING_TIMEOUT_MS,
    });
    this.prisma = new PrismaClient({ adapter: new PrismaPg(this.openPool(poolSize)), errorFormat: 'minimal' });
    this.pings = new PeriodicTask({
      pauseMs: PING_EVERY_MS,
      task: (): Promise<void> => this.ping(),
      onError: (error): void => this.missedPing(error),
    }).start(0);
  }

  get isUnavailable(): boolean {
    return this.missedPings >= PINGS_TO_OUTAGE;
  }

  async query<Row>(text: string, values?: unknown[], name?: string): Promise<Row[]> {
    return (await this.enginePool.query({ text, values, name })).rows as Row[];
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
        if (!this.isUnavailable && !periodic.isStopped) this.log.warn({ err: error }, `could not ${action}`);
      },
    });
    return periodic;
  }

  listen(options: ListenerOptions): Listener {
    return new Listener(this.connection, options);
  }

  async close(): Promise<void> {
    const ended = this.prisma.$disconnect().then(() => Promise.all(this.pools.map((pool) => pool.end())));
    await waitAtMost(CLOSE_MS, Promise.all([this.pings.stop().then(() => this.pingPool.end()), ended]));
    this.sockets.destroyAll();
  }

  private async ping(): Promise<void> {
    // Not `SELECT 1`, by which routine-registry.ts recognises a process of release 0.1.0.
    await this.pingPool.query('SELECT true');
    if (this.isUnavailable) this.log.info('the database is back');
    this.missedPings = 0;
  }

  private missedPing(error: unknown): void {
    if (++this.missedPings === PINGS_TO_OUTAGE) this.log.error({ err: error }, 'the database is away');
    // Every time, since those who waited for a place in a pool open new connections as the old ones go.
    if (this.isUnavailable) this.sockets.destroyAll();
  }

  private openPool(max: number): pg.Pool {
    const pool = new PostgresPool({ ...this.connection, max }, () => this.isUnavailable);
    this.pools.push(pool);
    return pool;
  }
}
