import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Problem } from '#contracts';
import { Database, type Log, type Settings } from '#platform';
import {
  bodyTooLarge,
  databaseUnavailable,
  type Fallback,
  LargeBodies,
  LOG,
  noRoute,
  pathOf,
  type ProblemFilter,
  refuseAnthropicClient,
  SETTINGS,
  trackMethods,
  wrongMethod,
} from '../../infra/index.js';
import type { Access } from './access.js';
import { Authenticator } from './authenticator.js';
import { hideUrlsFromReaders } from './hide-urls.js';

/** The last two are what curl and fetch send when they are not told otherwise. */
const JSON_TYPES = /^(application\/([\w.-]+\+)?json|application\/x-www-form-urlencoded|text\/plain) *(;|$)/i;
const DOCUMENTATION_ROUTES = /^\/(docs|openapi\.json)/;

/**
 * Runs around every request: checks its key and the size and type of its body before that is read, and logs it at the
 * end.
 */
@Injectable()
export class RequestMiddleware implements OnApplicationBootstrap {
  private readonly bodies: LargeBodies;
  private routeOtherMethods?: () => void;

  constructor(
    private readonly authenticator: Authenticator,
    private readonly database: Database,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    this.bodies = new LargeBodies(settings.pendingBytes);
  }

  install(fastify: FastifyInstance, problems: ProblemFilter): void {
    const { limits } = this.settings;
    fastify.decorate('limits', limits);
    fastify.decorateRequest('caller', undefined);
    fastify.decorateRequest('fallback', undefined);
    fastify.decorateRequest('eventId', undefined);
    fastify.decorateRequest('bodyHold', undefined);
    // Bodies stay bytes: each route reads them as exact JSON.
    fastify.removeAllContentTypeParsers();
    fastify.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_, body, done) => done(null, body));
    fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (_, body, done) => done(null, body));
    this.routeOtherMethods = trackMethods(fastify);
    fastify.addHook('onRoute', (route) => {
      const { bodyLimit, portal } = route.config?.access ?? {};
      route.bodyLimit = limits[bodyLimit ?? (portal ? 'endpointBytes' : 'eventBytes')];
      // The answer to an event holds no configured URL, so the hot path skips this step.
      if (!route.config?.access?.ingests) route.onSend = [route.onSend ?? [], hideUrlsFromReaders].flat();
    });
    fastify.addHook('onRequest', (request, reply, done) => {
      const refuse = (error: unknown): void => problems.send(error, request, reply);
      reply.header('x-request-id', request.id);
      try {
        const pending = this.admit(request, reply);
        if (pending) return void pending.then(() => done(), refuse);
      } catch (error) {
        return refuse(error);
      }
      done();
    });
    fastify.addHook('preValidation', (request, reply, done) => {
      const turn = this.bodies.beforeParsing(request, reply);
      if (!turn) return done();
      turn.then(
        () => done(),
        (error: unknown) => problems.send(error, request, reply),
      );
    });
    fastify.addHook('onResponse', (request, reply, done) => {
      this.logRequest(request, reply);
      done();
    });
  }

  /** Nest has added all its routes by then. */
  onApplicationBootstrap(): void {
    this.routeOtherMethods?.();
  }

  private admit(request: FastifyRequest, reply: FastifyReply): void | Promise<void> {
    const { config, url, bodyLimit } = request.routeOptions;
    const access: Access | undefined = config.access;
    if (url === undefined) throw noRoute(request);
    refuseAnthropicClient(request);
    if (!access) {
      if (config.allow) throw wrongMethod(request, reply, config.allow);
      if (DOCUMENTATION_ROUTES.test(url)) return;
      throw new Problem('forbidden', 'this route does not say who may use it, so nobody may');
    }
    if (
      access.fallback &&
      (request.headers.authorization || (access.takesApiKeyHeader && request.headers['x-api-key']))
    )
      request.fallback = this.withConfirmedCaller(request, access.fallback(request.raw));
    if (this.database.isUnavailable && !access.standalone) throw databaseUnavailable(this.database.fault);
    const pending = this.authenticator.authenticate(request, access);
    return pending
      ? pending.then(() => this.checkRequest(request, reply, bodyLimit))
      : this.checkRequest(request, reply, bodyLimit);
  }

  /** A fallback may let text pass for want of a hook, so it must not go by a cached list of hooks. */
  private withConfirmedCaller(request: FastifyRequest, fallback: Fallback): Fallback {
    return async (problem, caller, reply) =>
      fallback(problem, caller && (await this.authenticator.confirm(request).catch(() => undefined)), reply);
  }

  private checkRequest(request: FastifyRequest, reply: FastifyReply, bodyLimit: number): void {
    const { headers } = request;
    // PostgreSQL refuses NUL in text, so no resource can have one in its name.
    if (pathOf(request).includes('%00')) throw new Problem('not_found', 'nothing has a NUL character in its name');
    const length = headers['transfer-encoding'] ? bodyLimit : Number(headers['content-length'] ?? 0);
    if (length === 0) return;
    if (length > bodyLimit) throw bodyTooLarge(bodyLimit);
    if (headers['content-type'] && !JSON_TYPES.test(headers['content-type'])) {
      throw new Problem('unsupported_media_type', 'send the body as JSON, with Content-Type: application/json');
    }
    if ((headers['content-encoding'] ?? 'identity') !== 'identity') {
      throw new Problem('unsupported_media_type', 'send the body uncompressed, with no Content-Encoding');
    }
    if (headers['transfer-encoding']) this.bodies.admitChunked(request, reply, bodyLimit);
    else this.bodies.admit(request, reply, length);
  }

  /** Logs the route and not the path, since a path can hold a session key. */
  private logRequest(request: FastifyRequest, reply: FastifyReply): void {
    const { url: route, config } = request.routeOptions;
    const line = {
      requestId: request.id,
      tenantId: request.caller?.tenantId,
      eventId: request.eventId,
      method: request.method,
      route,
      status: reply.statusCode,
      ms: Math.round(reply.elapsedTime),
    };
    this.log[config.access?.quiet ? 'debug' : 'info'](line, 'request');
  }
}
