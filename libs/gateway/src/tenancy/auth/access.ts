import type { IncomingMessage } from 'node:http';
import { applyDecorators, createParamDecorator, type ExecutionContext, UseGuards } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBearerAuth, ApiExtension, ApiHeader } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { Limits } from '#contracts';
import { type Fallback, Refuses, refuseStrayQuery } from '../../infra/index.js';
import type { Caller } from '../configuration/config-changes.store.js';
import type { Sender } from '../configuration/sender.js';
import type { Scope } from '../configuration/tenant-config.js';

export interface RouteOptions {
  /** The route checks the configuration's version itself when it commits, so a cached key will do. */
  ingests?: boolean;
  /** It raises events, so it gets a span. */
  traced?: boolean;
  /** Which limit its body has, if not that of one event. */
  bodyLimit?: keyof Limits;
  /** It answers without the database. */
  standalone?: boolean;
  /** For callers that take an error as leave to go ahead. Called before the body is read. */
  fallback?: (request: IncomingMessage) => Fallback;
}

export interface Access extends RouteOptions {
  /** Of a list of scopes, any one will do. */
  requires: 'nothing' | 'key' | 'admin' | readonly Scope[];
}

/** The holder of a key, acting in one tenant. */
export interface KeyHolder extends Caller, Sender {
  scopes: readonly string[];
}

declare module 'fastify' {
  interface FastifyContextConfig {
    access?: Access;
  }
  interface FastifyRequest {
    caller?: KeyHolder;
    fallback?: Fallback;
    /** For the log. */
    eventId?: string;
  }
}

const TENANT_HEADER = {
  name: 'Hookline-Tenant',
  required: false,
  description: 'With the admin key: the id or externalId of the tenant to act as.',
};

/** A route with none of these four decorators is closed to everyone. */
export function Requires(scope: Scope | Scope[], options: RouteOptions = {}): MethodDecorator {
  const scopes = [scope].flat();
  return applyDecorators(
    RouteConfig({ access: { requires: scopes, ...options } satisfies Access }),
    ApiBearerAuth(),
    ApiExtension('x-scopes', scopes),
    // The ingest routes read their query themselves, and a guard would add a step to each event.
    ...(options.ingests ? [] : [UseGuards(refuseStrayQuery)]),
    ApiHeader(TENANT_HEADER),
    Refuses('tenant_required', 'unauthorized', 'forbidden', 'unavailable'),
  );
}

/** Any key will do. There is no caller when it is the admin's and names no tenant. */
export function RequiresKey(): MethodDecorator {
  return applyDecorators(
    RouteConfig({ access: { requires: 'key' } satisfies Access }),
    ApiBearerAuth(),
    UseGuards(refuseStrayQuery),
    ApiHeader(TENANT_HEADER),
    Refuses('invalid_request', 'unauthorized', 'forbidden', 'not_found', 'unavailable'),
  );
}

export function RequiresAdmin(options: RouteOptions = {}): MethodDecorator {
  return applyDecorators(
    RouteConfig({ access: { requires: 'admin', ...options } satisfies Access }),
    ApiBearerAuth(),
    ApiExtension('x-scopes', ['admin']),
    UseGuards(refuseStrayQuery),
    Refuses('unauthorized', 'forbidden', 'unavailable'),
  );
}

export function Public(): MethodDecorator {
  return RouteConfig({ access: { requires: 'nothing', standalone: true } satisfies Access });
}

export const CurrentCaller = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<FastifyRequest>().caller,
);
