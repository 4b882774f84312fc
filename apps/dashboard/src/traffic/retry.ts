import type { Schemas } from '#sdk';
import { call } from '../api/client.js';
import { counted } from '../ui/index.js';

export interface RetryTarget {
  hookId?: string;
  eventId?: string;
}

export interface Retried {
  queued: number;
  skipped: number;
}

/** Put `pending` first, or those that were just revived and failed again would be tried twice. */
export async function retryAll(
  target: RetryTarget,
  statuses: ('pending' | 'failed')[],
  since: string,
): Promise<Retried> {
  const total = { queued: 0, skipped: 0 };
  for (const status of statuses) {
    let cursor: string | undefined;
    do {
      const done: Schemas['Queued'] = await call('post', '/v1/deliveries/retry', {
        body: { ...target, status, since, cursor },
      });
      total.queued += done.queued;
      total.skipped += done.skipped;
      cursor = done.nextCursor ?? undefined;
    } while (cursor);
  }
  return total;
}

export function retryWords({ queued, skipped }: Retried): string {
  const retrying = queued > 0 ? `Retrying ${counted(queued, 'delivery', 'deliveries')}` : 'Nothing was retried';
  return skipped > 0 ? `${retrying}. ${skipped} passed over: too old, or the hook is disabled or gone.` : retrying;
}
