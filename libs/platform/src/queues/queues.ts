import { setTimeout as sleep } from 'node:timers/promises';
import { waitAtMost } from '../concurrency/wait-at-most.js';
import type { Log } from '../observability/log.js';
import {
  type QueueBackend,
  type BackendOptions,
  type QueueOrWorker,
  probe,
  PROBE_QUEUE,
  QUEUE_OPTIONS,
  RECONNECT_MS,
  type JobQueue,
} from './backend.js';
import { openPostgres } from './postgres-backend.js';
import type { RedisLocator } from './redis-backend.js';

/** Sends jobs that say where work waits. PostgreSQL holds the work itself, so a lost job only costs time. */
export interface Producer<Data> {
  send(data: Data): Promise<void>;
}

export interface QueueUrls {
  databaseUrl: string;
  redisUrl?: string;
}

const WORKER_OPTIONS = { runRetryDelay: RECONNECT_MS, maxStalledCount: 0 };
const CLOSE_MS = 1000;
const SILENCE_MS = 5000;
const PROBE_EVERY_MS = 5000;
/** A worker that is still broken fails as soon as it is opened again, so a longer time with no error means that it works. */
const QUIET_MS = 2.5 * RECONNECT_MS;
/** After this many, retries slow down: the cause is likely a wrong setting, and each leaves a line in the server's log. */
const QUICK_TRIES = 30;
const STALE_JOB_MS = 60_000;
const CLEAN_EVERY_JOBS = 1000;

function backendOpener({ databaseUrl, redisUrl }: QueueUrls): (options: BackendOptions) => Promise<QueueBackend> {
  if (!redisUrl) return (options) => openPostgres(databaseUrl, options);
  let redis: RedisLocator | undefined;
  return async (options) => (redis ??= new (await import('./redis-backend.js')).RedisLocator(redisUrl)).open(options);
}

/** Opens the queue as a start would, and tries it. Throws one line that names the cause. */
export async function checkQueue(urls: QueueUrls): Promise<Pick<QueueBackend, 'name' | 'configWarning'>> {
  const backend = await backendOpener(urls)({ signal: new AbortController().signal, timeoutMs: SILENCE_MS });
  const connection = new QueueConnection(backend, () => {});
  try {
    await connection.probe();
    return backend;
  } finally {
    await connection.close();
  }
}

/** One connected backend, with the queues and workers that were opened on it. */
class QueueConnection {
  /** A worker has failed and was closed, so the connection must be opened again. */
  lostWorker = false;
  private readonly queues = new Map<string, JobQueue>();
  private readonly workers: QueueOrWorker[] = [];
  private isClosed = false;

  constructor(
    private readonly backend: QueueBackend,
    private readonly onFault: (fault: string) => void,
  ) {}

  readonly report = (error: Error): void => {
    if (!this.isClosed) this.onFault(this.backend.explain(error));
  };

  queue(name: string): JobQueue {
    let queue = this.queues.get(name);
    if (!queue) {
      this.queues.set(name, (queue = this.backend.createQueue(name, QUEUE_OPTIONS)));
      queue.on('error', this.report);
    }
    return queue;
  }

  consume(name: string, handle: (data: never) => void): void {
    const worker = this.backend.createWorker(name, async (job) => handle(job.data as never), WORKER_OPTIONS);
    worker.on('error', (error) => {
      this.report(error);
      // BullMQ would try again with no pause. If its first connection has failed, that loop never yields.
      this.lostWorker = true;
      void worker.close().catch(this.report);
    });
    this.workers.push(worker);
  }

  probe(): Promise<void> {
    return probe(this.backend, this.queue(PROBE_QUEUE), SILENCE_MS);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const opened = [...this.workers, ...this.queues.values()];
    await waitAtMost(CLOSE_MS, Promise.allSettled(opened.map((each) => each.close())));
    this.backend.close();
  }
}

/**
 * BullMQ, on Redis when there is one and else on PostgreSQL. Nothing here fails when the backend is down.
 *
 * Workers also find their work in the database, so a broken queue would go unnoticed. It is therefore probed, and
 * after a failed probe or worker everything is opened anew, which also follows a failover or makes a dropped schema again.
 */
export class Queues {
  private readonly consumers: [name: string, handle: (data: never) => void][] = [];
  private readonly closing = new AbortController();
  private readonly running: Promise<void>;
  private connection?: QueueConnection;
  /** Until the first try has ended, so that the first jobs of a process are not dropped. */
  private starting?: Promise<void>;
  private started!: () => void;
  private faultAt?: number;
  private failedTries = 0;
  private hasWarned = false;

  constructor(
    urls: QueueUrls,
    private readonly log: Log,
  ) {
    this.starting = new Promise<void>((resolve) => (this.started = resolve)).then(() => (this.starting = undefined));
    this.running = this.run(backendOpener(urls));
  }

  get isUnavailable(): boolean {
    return this.faultAt !== undefined;
  }

  producer<Data>(name: string): Producer<Data> {
    let sent = 0;
    async function add(queue: JobQueue, data: Data): Promise<void> {
      await queue.add(name, data);
      // With no worker running, jobs would pile up for ever.
      if (++sent % CLEAN_EVERY_JOBS === 0) await queue.clean(STALE_JOB_MS, 0, 'wait');
    }
    return {
      send: async (data): Promise<void> => {
        if (this.starting) await this.starting;
        const { connection } = this;
        if (connection) await waitAtMost(SILENCE_MS, add(connection.queue(name), data).catch(connection.report));
      },
    };
  }

  consume<Data>(name: string, handle: (data: Data) => void): void {
    this.consumers.push([name, handle]);
    this.connection?.consume(name, handle);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([this.disconnect(), waitAtMost(CLOSE_MS, this.running)]);
  }

  private async run(open: (options: BackendOptions) => Promise<QueueBackend>): Promise<void> {
    const { signal } = this.closing;
    do {
      try {
        await this.useUntilFailure(await open({ signal, timeoutMs: SILENCE_MS }));
      } catch (error) {
        this.noteFault((error as Error).message);
      }
      this.started();
      await this.disconnect();
    } while (await this.pause(++this.failedTries > QUICK_TRIES ? PROBE_EVERY_MS : RECONNECT_MS));
  }

  /** Uses the backend until a probe or a worker fails. */
  private async useUntilFailure(backend: QueueBackend): Promise<void> {
    const connection = (this.connection = new QueueConnection(backend, (fault) => this.noteFault(fault)));
    if (this.closing.signal.aborted) return;
    for (const [name, handle] of this.consumers) connection.consume(name, handle);
    await connection.probe();
    this.failedTries = 0;
    this.started();
    if (backend.configWarning && !this.hasWarned) {
      this.hasWarned = true;
      this.log.warn(`${backend.name}: ${backend.configWarning.fault}. ${backend.configWarning.advice}`);
    }
    let probedAt = performance.now();
    while ((await this.pause()) && !connection.lostWorker) {
      if (!this.isUnavailable && performance.now() - probedAt < PROBE_EVERY_MS) continue;
      await connection.probe();
      probedAt = performance.now();
      if (this.faultAt === undefined || probedAt - this.faultAt < QUIET_MS) continue;
      this.faultAt = undefined;
      this.log.info('the queue is back');
    }
  }

  private async disconnect(): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    await connection?.close();
  }

  private noteFault(cause: string): void {
    if (this.closing.signal.aborted) return;
    if (!this.isUnavailable) {
      this.log.warn({ err: cause }, 'the queue is away; workers find their work in the database meanwhile');
    }
    this.faultAt = performance.now();
  }

  /** False once closed. */
  private pause(ms = RECONNECT_MS): Promise<boolean> {
    return sleep(ms, true, { signal: this.closing.signal, ref: false }).catch(() => false);
  }
}
