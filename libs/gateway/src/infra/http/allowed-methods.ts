import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Problem } from '#contracts';
import { pathOf } from './problems.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** On a route that only refuses: the methods that its path does take. */
    allow?: string;
  }
}

/**
 * Notes the methods of each API route. The function returned gives every other method of those paths a route, which
 * RequestMiddleware answers with a 405. Looking for other methods once no route has matched would not do:
 * `DELETE /v1/hooks/options` does not miss, since it also matches `/v1/hooks/:id`.
 */
export function trackMethods(fastify: FastifyInstance): () => void {
  const methodsByPath = new Map<string, string[]>();
  fastify.addHook('onRoute', ({ url, method, config }) => {
    // The dashboard's wildcard fits every address, also those that do not exist.
    if (config?.access && !url.includes('*')) methodsByPath.set(url, (methodsByPath.get(url) ?? []).concat(method));
  });
  return () => {
    for (const [url, methods] of methodsByPath) {
      fastify.route({
        url,
        method: fastify.supportedMethods.filter((method) => !methods.includes(method)),
        exposeHeadRoute: false,
        config: { allow: methods.toSorted().join(', ') },
        handler: (_, reply) => reply.callNotFound(),
      });
    }
  };
}

export function wrongMethod(request: FastifyRequest, reply: FastifyReply, allow: string): Problem {
  reply.header('allow', allow);
  return new Problem(
    'method_not_allowed',
    `${pathOf(request).slice(0, 200)} takes ${allow}, and not ${request.method}`,
  );
}
