import type { Worker } from 'node:worker_threads';

/** A job timed out, or its thread broke. */
export class ThreadFailure extends Error {}

interface Job<Request, Result> {
  tenantId: string;
  request: Request;
  end(result: Result | ThreadFailure): void;
}

export interface ThreadQueueOptions {
  /** The thread answers each message with one message. */
  start(): Worker;
  /** How long a thread with nothing to do is kept. */
  idleMs: number;
  /** Begins the error of a job whose thread broke. */
  failure: string;
}

/** Runs jobs one at a time on a worker thread, which stops when idle. Tenants are served round-robin. */
export class ThreadQueue<Request, Result> {
  private worker?: Worker;
  private current?: Job<Request, Result>;
  private waiting: Job<Request, Result>[] = [];
  private idleTimer?: NodeJS.Timeout;

  constructor(private readonly options: ThreadQueueOptions) {}

  get hasThread(): boolean {
    return this.worker !== undefined;
  }

  /** Of one tenant, or of all. */
  countWaiting(tenantId?: string): number {
    return this.waiting.filter((job) => tenantId === undefined || job.tenantId === tenantId).length;
  }

  /** The timeout includes the wait. */
  run(tenantId: string, request: Request, timeoutMs: number): Promise<Result> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.expire(job, timeoutMs), timeoutMs);
      const job: Job<Request, Result> = {
        tenantId,
        request,
        end(result) {
          clearTimeout(timer);
          if (result instanceof ThreadFailure) reject(result);
          else resolve(result);
        },
      };
      this.waiting.push(job);
      this.next();
    });
  }

  private next(): void {
    if (this.current) return;
    clearTimeout(this.idleTimer);
    this.current = this.waiting.shift();
    if (this.current) (this.worker ??= this.start()).postMessage(this.current.request);
    else this.idleTimer = setTimeout(() => this.stop(), this.options.idleMs).unref();
  }

  private finish(result: Result | ThreadFailure): void {
    const { current, waiting } = this;
    this.current = undefined;
    const served = (job: Job<Request, Result>): boolean => job.tenantId === current?.tenantId;
    this.waiting = [...waiting.filter((job) => !served(job)), ...waiting.filter(served)];
    current?.end(result);
    this.next();
  }

  private expire(job: Job<Request, Result>, timeoutMs: number): void {
    const failure = new ThreadFailure(`timed out after ${timeoutMs} ms`);
    if (job === this.current) {
      this.stop();
      this.finish(failure);
    } else {
      this.waiting = this.waiting.filter((other) => other !== job);
      job.end(failure);
    }
  }

  private start(): Worker {
    const worker = this.options.start();
    worker.on('message', (result: Result) => {
      if (worker === this.worker) this.finish(result);
    });
    worker.on('error', (error: Error) => {
      if (worker !== this.worker) return;
      this.stop();
      this.finish(new ThreadFailure(`${this.options.failure}: ${error.message}`));
    });
    worker.unref();
    return worker;
  }

  private stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}
