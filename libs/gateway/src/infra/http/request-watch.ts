import { Problem } from '#contracts';
import { type Log, Watch, type WatchOptions } from '#platform';

const MAX_WAITING = 10_000;

interface Options extends Omit<WatchOptions, 'capacity' | 'onError'> {
  /** What the requests do, such as `waiting on approvals`. */
  doing: string;
  capacity?: number;
  log: Log;
}

/** The watch behind a long poll, which refuses a tenant that has used its room. */
export class RequestWatch extends Watch {
  private readonly doing: string;

  constructor({ doing, capacity = MAX_WAITING, log, ...options }: Options) {
    super({
      ...options,
      capacity,
      onError: (error): void => log.warn({ err: error }, `could not look for news for the requests that are ${doing}`),
    });
    this.doing = doing;
  }

  checkRoom(tenantId: string): void {
    if (this.hasRoom(tenantId)) return;
    throw new Problem('unavailable', `too many requests are ${this.doing}; try again shortly`, {
      retryAfterSeconds: 1,
    });
  }
}
