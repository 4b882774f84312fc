import type { FastifyInstance } from 'fastify';

/** Gives an answer that is one editable resource its version as `ETag`. Routes that take in events are left alone. */
export function sendEtags(fastify: FastifyInstance): void {
  fastify.addHook('onRoute', (route) => {
    if (route.config?.access?.ingests) return;
    route.preSerialization = [route.preSerialization ?? []].flat().concat((_, reply, payload, done) => {
      const { updatedAt } = payload as { updatedAt?: unknown };
      if (typeof updatedAt === 'string') reply.header('etag', `"${updatedAt}"`);
      done(null, payload);
    });
  });
}
