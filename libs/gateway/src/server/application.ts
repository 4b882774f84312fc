import type { Socket } from 'node:net';
import { type DynamicModule, Module, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { newId, stringify } from '#contracts';
import { PeriodicTask } from '#platform';
import {
  answerClientError,
  type Platform,
  PlatformModule,
  ProblemFilter,
  sendEtags,
  SocketServer,
  traceRequests,
  UpgradeMessage,
} from '../infra/index.js';
import { Authenticator, RequestMiddleware } from '../tenancy/index.js';
import { streamLargePages } from './large-pages.js';
import { ServerModule } from './server.module.js';
import { takeTurns } from './take-turns.js';

/** Longer than the idle timeout of common load balancers, so that they never reuse a connection as it closes. */
const KEEP_ALIVE_MS = 72_000;
const REQUEST_ARRIVAL_MS = 60_000;
/** A percent-encoded session key is three times its bytes. */
const MAX_PARAM_LENGTH = 8192;
const CLOSE_IDLE_EVERY_MS = 50;

@Module({})
class RootModule {}

export function rootModule(platform: Platform, modules: Type[]): DynamicModule {
  return { module: RootModule, imports: [...modules, ServerModule, PlatformModule.of(platform)] };
}

export async function createApplication(platform: Platform, modules: Type[]): Promise<NestFastifyApplication> {
  const problems = new ProblemFilter(platform.log, platform.metrics);
  const adapter = new FastifyAdapter({
    genReqId: (): string => newId('req'),
    http: { IncomingMessage: UpgradeMessage },
    keepAliveTimeout: KEEP_ALIVE_MS,
    requestTimeout: REQUEST_ARRIVAL_MS,
    return503OnClosing: false,
    routerOptions: { maxParamLength: MAX_PARAM_LENGTH, ignoreTrailingSlash: true, ignoreDuplicateSlashes: true },
    clientErrorHandler: answerClientError,
    frameworkErrors: (error: Error, request: FastifyRequest, reply: FastifyReply): void =>
      problems.send(error, request, reply),
    // Nest's middleware layer would add a step to every request, and nothing here uses it.
    skipMiddie: true,
  });
  const root = rootModule(platform, modules);
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, {
    logger: false,
    abortOnError: false,
    bodyParser: false,
  });
  const fastify = adapter.getInstance<FastifyInstance>();
  fastify.setReplySerializer((payload) => stringify(payload));
  app.get(RequestMiddleware).install(fastify, problems);
  sendEtags(fastify);
  streamLargePages(fastify);
  takeTurns(fastify, platform.settings.databasePoolSize, app.get(Authenticator), problems);
  app.get(SocketServer).install(fastify.server);
  if (platform.tracing.tracer) traceRequests(fastify, platform.tracing.tracer);
  app.useGlobalFilters(problems);
  return app;
}

/** Call it before listening. The function that it returns stops listening, and waits only for requests in flight. */
export function prepareDrain(app: NestFastifyApplication, graceMs: number): () => Promise<void> {
  const server = app.getHttpServer();
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });

  function closeIdle(): void {
    server.closeIdleConnections();
    // Browsers and proxies connect ahead of need, and Node does not count such a connection as idle.
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  }

  return async () => {
    const idle = new PeriodicTask({ pauseMs: CLOSE_IDLE_EVERY_MS, task: closeIdle }).start();
    const late = setTimeout(() => server.closeAllConnections(), graceMs);
    await app.getHttpAdapter().close();
    clearTimeout(late);
    await idle.stop();
  };
}
