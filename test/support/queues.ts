import { pino } from 'pino';
import { expect, onTestFinished, type TestContext } from 'vitest';
import { Queues, type QueueUrls } from '#platform';

/** A producer and a consumer of one queue, with what they log. A concurrent test must pass its own context. */
export function startQueues(urls: Partial<QueueUrls>, test?: TestContext) {
  const lines: { msg: string; err?: string }[] = [];
  const log = pino({ serializers: { err: String } }, { write: (line) => void lines.push(JSON.parse(line)) });
  const queues = new Queues({ databaseUrl: '', ...urls }, log);
  (test?.onTestFinished ?? onTestFinished)(() => queues.close());
  const received: number[] = [];
  queues.consume<number>('work', (data) => void received.push(data));
  const producer = queues.producer<number>('work');
  let jobs = 0;
  return {
    queues,
    lines,
    /** Waits until a job that is sent from now on arrives. */
    expectJobs: async () => {
      const job = ++jobs;
      await (test?.expect ?? expect).poll(() => producer.send(job).then(() => received)).toContain(job);
    },
  };
}
