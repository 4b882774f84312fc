import { type CanActivate, type ExecutionContext, SetMetadata } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { invalidField } from '#contracts';

const READS_QUERY = 'hookline:reads-query';

export function ReadsQuery(): MethodDecorator {
  return SetMetadata(READS_QUERY, true);
}

/** Ignoring a parameter such as `dryRun` would make a change that the caller meant only to try. */
export const refuseStrayQuery: CanActivate = {
  canActivate(context: ExecutionContext): boolean {
    const { method, query } = context.switchToHttp().getRequest<FastifyRequest>();
    const name = Object.keys(query as object)[0]?.slice(0, 100);
    if (name === undefined || method === 'GET' || method === 'HEAD') return true;
    if (Reflect.getMetadata(READS_QUERY, context.getHandler())) return true;
    throw invalidField(name, `this route takes no query parameters; remove ${JSON.stringify(name)}`);
  },
};
