import { setTimeout as sleep } from 'node:timers/promises';
import { createPostgresBackend, type Job, Queue, type QueueOptions, Worker, type WorkerOptions } from 'bullmq';
import { Redis } from 'ioredis';
import type pg from 'pg';
import { within } from '../concurrency/within.js';
import { SturdyClient } from '../database/connections.js';
import { type Log, occasionalWarning } from '../observability/log.js';

/** Sends jobs that say where work waits. PostgreSQL holds the work itself, so a lost job only costs time. */
export interface Producer<Data> {
  send(data: Data): Promise<void>;
}

type Endpoint = Pick<Queue, 'waitUntilReady' | 'close'> & {
  on(event: 'error', listener: (error: Error) => void): void;
};
type Sender = Endpoint & Pick<Queue, 'clean'> & { add(name: string, data: unknown): Promise<unknown> };

const JOB_OPTIONS = { removeOnComplete: true, removeOnFail: true, attempts: 1 };
const RECONNECT_MS = 1000;
const CLOSE_MS = 1000;
/** A peer whose host is gone never closes its connections, so silence must end them. */
const SILENCE_MS = 10_000;
const STALE_JOB_MS = 60_000;
const CLEAN_EVERY_JOBS = 1000;

/**
 * BullMQ opens its LISTEN connection outside the pool, with no option for the class, and listens for its errors only
 * once it is open. One that is cut at that moment would end the process.
 */
const sturdyPostgresBackend: typeof createPostgresBackend = (...options) => {
  const backend = createPostgresBackend(...options);
  Object.assign(backend.connection, { pgModule: { Client: SturdyClient } });
  return backend;
};

/** BullMQ, on Redis when there is one and else on PostgreSQL. Nothing here fails or waits when the backend is away. */
export class Queues {
  private readonly endpoints = new Set<Endpoint>();
  private readonly redisClients: Redis[] = [];
  private readonly closing = new AbortController();
  private readonly warnAway: (error: unknown) => void;

  constructor(
    private readonly urls: { databaseUrl: string; redisUrl?: string },
    log: Log,
  ) {
    this.warnAway = occasionalWarning(log, 'the queue is away; workers find their work in the database meanwhile');
  }

  producer<Data>(name: string): Producer<Data> {
    const opened = this.open(() => this.createQueue(name));
    let sent = 0;
    return {
      send: async (data): Promise<void> => {
        try {
          const queue = await opened;
          await queue?.add(name, data);
          // With no worker running, jobs would pile up for ever.
          if (++sent % CLEAN_EVERY_JOBS === 0) await queue?.clean(STALE_JOB_MS, 0, 'wait');
        } catch (error) {
          this.warn(error);
        }
      },
    };
  }

  consume<Data>(name: string, handle: (data: Data) => void): void {
    void this.open(() => this.createWorker(name, async (job: Job<Data>) => handle(job.data)));
  }

  async close(): Promise<void> {
    this.closing.abort();
    const closed = Promise.allSettled([...this.endpoints].map((endpoint) => endpoint.close()));
    await within(CLOSE_MS, closed);
    for (const client of this.redisClients) client.disconnect();
  }

  /** BullMQ remembers a failed first connection for good, so such an endpoint is replaced. */
  private async open<Opened extends Endpoint>(create: () => Opened): Promise<Opened | undefined> {
    while (!this.closing.signal.aborted) {
      const endpoint = create();
      endpoint.on('error', (error) => this.warn(error));
      this.endpoints.add(endpoint);
      try {
        await endpoint.waitUntilReady();
        return endpoint;
      } catch (error) {
        this.warn(error);
        this.endpoints.delete(endpoint);
        endpoint.close().catch((closeError: unknown) => this.warn(closeError));
        await sleep(RECONNECT_MS, undefined, { ref: false });
      }
    }
    return undefined;
  }

  private createQueue(name: string): Sender {
    const options = { defaultJobOptions: JOB_OPTIONS, streams: { events: { maxLen: 100 } } };
    if (!this.urls.redisUrl) return new Queue(name, { ...options, ...this.onPostgres() }, sturdyPostgresBackend);
    return new Queue(name, { ...options, ...this.onRedis(this.urls.redisUrl) } satisfies QueueOptions);
  }

  private createWorker<Data>(name: string, process: (job: Job<Data>) => Promise<void>): Endpoint {
    const options = { runRetryDelay: RECONNECT_MS, maxStalledCount: 0 };
    if (!this.urls.redisUrl)
      return new Worker(name, process, { ...options, ...this.onPostgres() }, sturdyPostgresBackend);
    return new Worker(name, process, { ...options, ...this.onRedis(this.urls.redisUrl) } satisfies WorkerOptions);
  }

  private onPostgres(): { connection: Omit<pg.PoolConfig, 'password'> & { schema: string; migrate: true } } {
    return {
      connection: {
        connectionString: this.urls.databaseUrl,
        schema: 'hookline_queues',
        migrate: true,
        max: 3,
        application_name: 'hookline',
        Client: SturdyClient,
        connectionTimeoutMillis: SILENCE_MS,
        query_timeout: SILENCE_MS,
      },
    };
  }

  private onRedis(url: string): { connection: Redis; prefix: string } {
    const connection = new Redis(url, {
      maxRetriesPerRequest: null,
      keepAlive: SILENCE_MS,
      retryStrategy: (): number => RECONNECT_MS,
    });
    connection.on('error', (error) => this.warn(error));
    this.redisClients.push(connection);
    return { connection, prefix: 'hookline' };
  }

  private warn(error: unknown): void {
    if (!this.closing.signal.aborted) this.warnAway(error);
  }
}
