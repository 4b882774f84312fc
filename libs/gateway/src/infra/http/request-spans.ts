import type { FastifyInstance } from 'fastify';
import type { Tracer } from '#platform';

declare module 'fastify' {
  interface FastifyRequest {
    /** Of this request's own span, while tracing is on. */
    traceparent?: string;
  }
}

/** Gives a span to each request that raises events. Install it after RequestMiddleware, which refuses unknown callers. */
export function traceRequests(fastify: FastifyInstance, tracer: Tracer): void {
  fastify.decorateRequest('traceparent', undefined);
  fastify.addHook('onRequest', (request, reply, done) => {
    const { config, url } = request.routeOptions;
    if (!config.access?.traced) return done();
    const span = tracer.start({
      name: `${request.method} ${url}`,
      kind: 'server',
      parent: request.headers.traceparent?.toString(),
      attributes: {
        'http.request.method': request.method,
        'http.route': url,
        'hookline.request.id': request.id,
        'hookline.tenant.id': request.caller?.tenantId,
      },
    });
    request.traceparent = span.traceparent;
    // Unlike onResponse, this also comes when the caller hangs up.
    reply.raw.once('close', () => {
      const status = reply.raw.headersSent ? reply.statusCode : undefined;
      span.end(status === undefined || status >= 500, {
        'http.response.status_code': status,
        'hookline.event.id': request.eventId,
      });
    });
    done();
  });
}
