import type { Job, Queue, QueueOptions, WorkerOptions } from 'bullmq';

export type QueueOrWorker = Pick<Queue, 'close'> & { on(event: 'error', listener: (error: Error) => void): void };
export type JobQueue = QueueOrWorker &
  Pick<Queue, 'clean' | 'drain'> & { add(name: string, data: unknown): Promise<unknown> };

/** Where BullMQ keeps its jobs, once connected. */
export interface QueueBackend {
  /** As in "Redis at cache:6379". */
  name: string;
  /** A setting of the server that may lose jobs. */
  configWarning?: { fault: string; advice: string };
  createQueue(name: string, options: Omit<QueueOptions, 'connection'>): JobQueue;
  createWorker(
    name: string,
    process: (job: Job) => Promise<void>,
    options: Omit<WorkerOptions, 'connection'>,
  ): QueueOrWorker;
  /** An error of its queues or workers, as one line that names the cause. */
  explain(error: Error): string;
  close(): void;
}

export interface BackendOptions {
  /** Gives up the connecting. */
  signal: AbortSignal;
  /** How long the server may be silent. One whose host is gone never closes its connections. */
  timeoutMs: number;
}

export const RECONNECT_MS = 1000;
export const QUEUE_OPTIONS = {
  defaultJobOptions: { removeOnComplete: true, removeOnFail: true, attempts: 1 },
  streams: { events: { maxLen: 100 } },
};
/** A queue that no worker takes from, for trying the backend. */
export const PROBE_QUEUE = 'probe';

/** Throws unless a job can be stored and removed. A server that is full or read-only still answers a ping. */
export async function probe(backend: QueueBackend, queue: JobQueue, timeoutMs: number): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer in ${timeoutMs / 1000} s`)), timeoutMs).unref();
  });
  try {
    await Promise.race([queue.add(PROBE_QUEUE, {}).then(() => queue.drain()), silence]);
  } catch (error) {
    throw new Error(backend.explain(error as Error), { cause: error });
  } finally {
    clearTimeout(timer);
  }
}
