import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Decimal, Problem } from '#contracts';
import { type Log, RowWatcher, type RowWatcherOptions } from '#platform';

const MAX_WAITING = 10_000;

interface Options extends Omit<RowWatcherOptions, 'capacity' | 'onError'> {
  /** What the requests do, such as `waiting on approvals`. */
  doing: string;
  capacity?: number;
  log: Log;
}

/** Lets long polls wait for rows to change, and refuses a tenant that has used up its share of the waiting slots. */
export class LongPollWatcher extends RowWatcher {
  private readonly doing: string;

  constructor({ doing, capacity = MAX_WAITING, log, ...options }: Options) {
    super({
      ...options,
      capacity,
      onError: (error): void => log.warn({ err: error }, `could not look for news for the requests that are ${doing}`),
    });
    this.doing = doing;
  }

  checkCapacity(tenantId: string): void {
    if (this.hasCapacity(tenantId)) return;
    throw new Problem('unavailable', `too many requests are ${this.doing}; try again shortly`, {
      retryAfterSeconds: 1,
    });
  }
}

/** The `wait` of a long poll. */
export function WaitSeconds(description: string, usual = 0): PropertyDecorator {
  return Decimal({ description, min: 0, max: 300, optional: true, default: usual });
}

export class WaitQuery {
  @WaitSeconds('Answer once it is settled, or after this many seconds.')
  wait?: number;
}

export function callerGone({ raw }: FastifyReply): AbortSignal {
  const controller = new AbortController();
  if (raw.destroyed) controller.abort();
  else raw.once('close', () => controller.abort());
  return controller.signal;
}

/** A signal that aborts when the caller hangs up, for a route that waits. */
export const CallerGone = createParamDecorator((_: unknown, context: ExecutionContext) =>
  callerGone(context.switchToHttp().getResponse()),
);
