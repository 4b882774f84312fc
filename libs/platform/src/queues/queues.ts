import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '../concurrency/within.js';
import type { Log } from '../observability/log.js';
import {
  type Backend,
  type BackendOptions,
  type Endpoint,
  probe,
  PROBE_QUEUE,
  QUEUE_OPTIONS,
  RECONNECT_MS,
  type Sender,
} from './backend.js';
import { openPostgres } from './postgres-backend.js';
import { RedisLocator } from './redis-backend.js';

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
/** A worker that is still broken fails as soon as it is opened again, so a longer quiet means that it has mended. */
const QUIET_MS = 2.5 * RECONNECT_MS;
/** What outlasts these is likely a wrong setting, and each try leaves a line in the server's log. */
const QUICK_TRIES = 30;
const STALE_JOB_MS = 60_000;
const CLEAN_EVERY_JOBS = 1000;

function opener({ databaseUrl, redisUrl }: QueueUrls): (options: BackendOptions) => Promise<Backend> {
  const redis = redisUrl ? new RedisLocator(redisUrl) : undefined;
  return (options) => redis?.open(options) ?? openPostgres(databaseUrl, options);
}

/** Opens the queue as a start would, and tries it. Throws one line that names the cause. */
export async function checkQueue(urls: QueueUrls): Promise<Pick<Backend, 'name' | 'caution'>> {
  const backend = await opener(urls)({ signal: new AbortController().signal, timeoutMs: SILENCE_MS });
  const link = new Link(backend, () => {});
  try {
    await link.probe();
    return backend;
  } finally {
    await link.close();
  }
}

/** One connected backend, with the queues and workers that were opened on it. */
class Link {
  /** A worker has failed and was closed, so the link must be opened anew. */
  lostWorker = false;
  private readonly queues = new Map<string, Sender>();
  private readonly workers: Endpoint[] = [];
  private isClosed = false;

  constructor(
    private readonly backend: Backend,
    private readonly onFault: (fault: string) => void,
  ) {}

  readonly report = (error: Error): void => {
    if (!this.isClosed) this.onFault(this.backend.explain(error));
  };

  queue(name: string): Sender {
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
    const endpoints = [...this.workers, ...this.queues.values()];
    await within(CLOSE_MS, Promise.allSettled(endpoints.map((endpoint) => endpoint.close())));
    this.backend.close();
  }
}

/**
 * BullMQ, on Redis when there is one and else on PostgreSQL. Nothing here fails when the backend is away.
 *
 * Workers also find their work in the database, so a broken queue would go unnoticed. It is therefore probed, and
 * after a failed probe or worker everything is opened anew, which also follows a failover or makes a dropped schema again.
 */
export class Queues {
  private readonly consumers: [name: string, handle: (data: never) => void][] = [];
  private readonly closing = new AbortController();
  private readonly running: Promise<void>;
  private link?: Link;
  /** Until the first try has ended, so that the first jobs of a process are not dropped. */
  private starting?: Promise<void>;
  private started!: () => void;
  private faultAt?: number;
  private failedTries = 0;
  private cautioned = false;

  constructor(
    urls: QueueUrls,
    private readonly log: Log,
  ) {
    this.starting = new Promise<void>((resolve) => (this.started = resolve)).then(() => (this.starting = undefined));
    this.running = this.run(opener(urls));
  }

  get isAway(): boolean {
    return this.faultAt !== undefined;
  }

  producer<Data>(name: string): Producer<Data> {
    let sent = 0;
    async function add(queue: Sender, data: Data): Promise<void> {
      await queue.add(name, data);
      // With no worker running, jobs would pile up for ever.
      if (++sent % CLEAN_EVERY_JOBS === 0) await queue.clean(STALE_JOB_MS, 0, 'wait');
    }
    return {
      send: async (data): Promise<void> => {
        if (this.starting) await this.starting;
        const { link } = this;
        if (link) await within(SILENCE_MS, add(link.queue(name), data).catch(link.report));
      },
    };
  }

  consume<Data>(name: string, handle: (data: Data) => void): void {
    this.consumers.push([name, handle]);
    this.link?.consume(name, handle);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([this.unlink(), within(CLOSE_MS, this.running)]);
  }

  private async run(open: (options: BackendOptions) => Promise<Backend>): Promise<void> {
    const { signal } = this.closing;
    do {
      try {
        await this.watch(await open({ signal, timeoutMs: SILENCE_MS }));
      } catch (error) {
        this.fault((error as Error).message);
      }
      this.started();
      await this.unlink();
    } while (await this.pause(++this.failedTries > QUICK_TRIES ? PROBE_EVERY_MS : RECONNECT_MS));
  }

  /** Uses the backend until a probe or a worker fails. */
  private async watch(backend: Backend): Promise<void> {
    const link = (this.link = new Link(backend, (fault) => this.fault(fault)));
    if (this.closing.signal.aborted) return;
    for (const [name, handle] of this.consumers) link.consume(name, handle);
    await link.probe();
    this.failedTries = 0;
    this.started();
    if (backend.caution && !this.cautioned) {
      this.cautioned = true;
      this.log.warn(`${backend.name}: ${backend.caution.fault}. ${backend.caution.advice}`);
    }
    let probedAt = performance.now();
    while ((await this.pause()) && !link.lostWorker) {
      if (!this.isAway && performance.now() - probedAt < PROBE_EVERY_MS) continue;
      await link.probe();
      probedAt = performance.now();
      if (this.faultAt === undefined || probedAt - this.faultAt < QUIET_MS) continue;
      this.faultAt = undefined;
      this.log.info('the queue is back');
    }
  }

  private async unlink(): Promise<void> {
    const { link } = this;
    this.link = undefined;
    await link?.close();
  }

  private fault(cause: string): void {
    if (this.closing.signal.aborted) return;
    if (!this.isAway) {
      this.log.warn({ err: cause }, 'the queue is away; workers find their work in the database meanwhile');
    }
    this.faultAt = performance.now();
  }

  /** False once closed. */
  private pause(ms = RECONNECT_MS): Promise<boolean> {
    return sleep(ms, true, { signal: this.closing.signal, ref: false }).catch(() => false);
  }
}
