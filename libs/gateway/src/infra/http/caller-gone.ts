import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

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
