import type { Schemas } from '#sdk';
import { call } from '../api/client.js';
import { counted, formatCount } from '../ui/index.js';

export type RetryTarget = Pick<Schemas['RetryFailed'], 'hookId' | 'eventId'>;
export type Queued = Required<Omit<Schemas['Queued'], 'nextCursor'>>;

/** Repeats a request that queues deliveries until it has looked at all. */
export async function queueAll(request: (cursor?: string) => Promise<Schemas['Queued']>): Promise<Queued> {
  const total = { queued: 0, skipped: 0, halted: 0 };
  let cursor: string | undefined;
  do {
    const { queued, skipped, halted = 0, nextCursor }: Schemas['Queued'] = await request(cursor);
    total.queued += queued;
    total.skipped += skipped;
    total.halted += halted;
    cursor = nextCursor ?? undefined;
  } while (cursor);
  return total;
}

export function retryAll(request: Schemas['RetryFailed']): Promise<Queued> {
  return queueAll((cursor) => call('post', '/v1/deliveries/retry', { body: { ...request, cursor } }));
}

/** For deliveries that were queued but are not going out. */
export function haltedWords(count: number): string {
  return `${counted(count, 'delivery is', 'deliveries are')} queued, but not sent while the hook is paused or all hooks are off`;
}

export function retryWords({ queued, skipped, halted }: Queued): string {
  return [
    queued === 0 && 'Nothing was retried',
    queued > halted && `Retrying ${counted(queued - halted, 'delivery', 'deliveries')}`,
    halted > 0 && haltedWords(halted),
    skipped > 0 && `${formatCount(skipped)} passed over: too old, or the hook is disabled or gone`,
  ]
    .filter(Boolean)
    .join('. ');
}
