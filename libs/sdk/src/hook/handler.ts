import { fetchBody, nodeBody, type NodeRequest } from './bodies.js';
import type { HookFunction, HooksByType } from './context.js';
import { type HookHandlerOptions, type Outgoing, receiverOf } from './receive.js';

interface NodeResponse {
  writeHead(status: number, headers: Record<string, string>): unknown;
  end(body: string): unknown;
}

interface FastifyReply {
  code(status: number): { headers(headers: Record<string, string>): { send(body: string): unknown } };
}

interface FastifyScope {
  removeAllContentTypeParsers(): void;
  addContentTypeParser(type: string, parser: () => Promise<undefined>): void;
  post(path: string, route: (request: { raw: NodeRequest }, reply: FastifyReply) => Promise<unknown>): unknown;
}

export interface HookHandler {
  /** For Node's http and Express. */
  (request: NodeRequest, response: NodeResponse): void;
  /** For Hono, Next.js, Bun, Deno and other servers that take a Request and give a Response. */
  fetch: (request: Request) => Promise<Response>;
  /** A plugin: `app.register(handler.fastify, { prefix: '/hook' })`. */
  fastify: (scope: unknown) => Promise<void>;
}

/** The endpoint of an `http` hook: it verifies each request, calls your function, and sends its answer. */
export function createHookHandler(options: HookHandlerOptions, hooks: HookFunction | HooksByType): HookHandler {
  const receive = receiverOf(options, hooks);

  async function fromNode(request: NodeRequest): Promise<Outgoing> {
    const { method, headers } = request;
    return receive({ method, headers, read: (maxBytes) => nodeBody(request, maxBytes) });
  }

  function node(request: NodeRequest, response: NodeResponse): void {
    fromNode(request)
      .then(({ status, headers, body }) => {
        response.writeHead(status, headers);
        response.end(body);
      })
      // Such as a middleware that has answered meanwhile. Unhandled, it would end the process.
      .catch((error: unknown) => console.error(error));
  }

  return Object.assign(node, {
    async fetch(request: Request): Promise<Response> {
      const { method, headers } = request;
      const { body, ...init } = await receive({ method, headers, read: (maxBytes) => fetchBody(request, maxBytes) });
      return new Response(body, init);
    },

    async fastify(given: unknown): Promise<void> {
      // A plugin has a scope of its own, so the other routes keep their parsers.
      const scope = given as FastifyScope;
      scope.removeAllContentTypeParsers();
      scope.addContentTypeParser('*', async () => undefined);
      scope.post('/', async (request, reply) => {
        const { status, headers, body } = await fromNode(request.raw);
        return reply.code(status).headers(headers).send(body);
      });
    },
  });
}
