import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { Repeater } from '../concurrency/repeater.js';
import type { Log } from '../observability/log.js';
import { type Prisma, PrismaClient } from './generated/client.js';

/** Runs hand-written SQL: on its own through the Database, or inside a Transaction. */
export interface Sql {
  /** With a name, the statement is prepared once for each connection. */
  query<Row>(text: string, values?: unknown[], name?: string): Promise<Row[]>;
}

export interface Transaction extends Sql {
  prisma: Prisma.TransactionClient;
}

const STATEMENT_TIMEOUT_MS = 10_000;
const PING_EVERY_MS = 250;
const PING_TIMEOUT_MS = 1500;

const CONNECTION: pg.PoolConfig = {
  application_name: 'hookline',
  keepAlive: true,
  keepAliveInitialDelayMillis: 10_000,
  idleTimeoutMillis: 60_000,
  connectionTimeoutMillis: 5000,
  statement_timeout: STATEMENT_TIMEOUT_MS,
  // The server's own timeout cannot help when the server is what has stopped.
  query_timeout: STATEMENT_TIMEOUT_MS + 1000,
  // A frozen process must not keep its locks.
  idle_in_transaction_session_timeout: 5000,
};

export class Database implements Sql {
  readonly prisma: PrismaClient;
  private readonly pools: pg.Pool[] = [];
  /** Apart from Prisma's, so that slow lists cannot hold up ingest or delivery. */
  private readonly enginePool: pg.Pool;
  private readonly pingPool: pg.Pool;
  private readonly watch: Repeater;
  private missedPings = 0;

  constructor(
    private readonly url: string,
    poolSize: number,
    private readonly log: Log,
  ) {
    this.enginePool = this.openPool({ max: poolSize });
    this.pingPool = this.openPool({ max: 1, connectionTimeoutMillis: PING_TIMEOUT_MS, query_timeout: PING_TIMEOUT_MS });
    this.prisma = new PrismaClient({ adapter: new PrismaPg(this.openPool({ max: poolSize })), errorFormat: 'minimal' });
    this.watch = new Repeater({
      pauseMs: PING_EVERY_MS,
      task: (): Promise<void> => this.ping(),
      onError: (error): void => {
        if (++this.missedPings === 2) log.error({ err: error }, 'the database is away');
      },
    }).start();
  }

  /** One missed ping may be a cut connection or a pause of this process; two are an outage. */
  get isAway(): boolean {
    return this.missedPings >= 2;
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
    const client = new pg.Client({ ...CONNECTION, connectionString: this.url, statement_timeout: 0, query_timeout: 0 });
    const end = (): void => void client.end();
    client.on('error', ignore);
    signal.addEventListener('abort', end);
    try {
      await client.connect();
      await client.query(text);
    } finally {
      signal.removeEventListener('abort', end);
      await client.end();
    }
  }

  async close(): Promise<void> {
    await this.watch.stop();
    await this.prisma.$disconnect();
    await Promise.all(this.pools.map((pool) => pool.end()));
  }

  private async ping(): Promise<void> {
    await this.pingPool.query('SELECT 1');
    if (this.isAway) this.log.info('the database is back');
    this.missedPings = 0;
  }

  private openPool(config: pg.PoolConfig): pg.Pool {
    const pool = new pg.Pool({ ...CONNECTION, connectionString: this.url, ...config });
    pool.on('error', ignore);
    pool.on('connect', (client) => client.on('error', ignore));
    this.pools.push(pool);
    return pool;
  }
}

/** A broken connection fails its own query and leaves the pool; without a listener it would also end the process. */
function ignore(): void {}
