import type { IncomingMessage } from 'node:http';
import { applyDecorators, createParamDecorator, type ExecutionContext, UseGuards } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBearerAuth, ApiExtension, ApiHeader } from '@nestjs/swagger';
import type { FastifyContextConfig, FastifyRequest } from 'fastify';
import type { Limits } from '#contracts';
import { type Fallback, type Lane, Refuses, refuseUnexpectedQuery } from '../../infra/index.js';
import type { Caller } from '../configuration/config-changes.store.js';
import type { EventSender, Scope } from '../configuration/tenant-config.js';
import type { PortalLink } from '../customers/portal-links.store.js';

/** What a route does for a portal token. Each has a rate limit, and a read-only link may only read. */
export type PortalUse = 'read' | 'change' | 'test' | 'replay';

export interface RouteOptions extends Pick<FastifyContextConfig, 'errorBody'> {
  /** Opens the route to portal tokens. If its path has `:id`, that must be the token's customer. */
  portal?: PortalUse;
  /** The route takes in events. It checks the configuration's version when it commits, so a cached key will do. */
  ingests?: boolean;
  /** The route raises events, so its requests get a tracing span. */
  traced?: boolean;
  /** Where its requests wait for their turn, unless that follows from its method and scopes. */
  lane?: Lane;
  /** The limit on its body. Unset: that of one event, or on a route for portals that of an endpoint. */
  bodyLimit?: keyof Limits;
  /** The key may also come in the header `x-api-key`, where Anthropic's clients and LiteLLM put it. */
  takesApiKeyHeader?: boolean;
  /** The route works while the database is unavailable. */
  standalone?: boolean;
  /** Its requests are logged at the level `debug`, since monitoring makes many. */
  quiet?: boolean;
  /** Makes the answer that replaces an error, for clients that fail open. Called before the body is read. */
  fallback?: (request: IncomingMessage) => Fallback;
}

export interface Access extends RouteOptions {
  /** With a list of scopes, the key needs any one of them. */
  requires: 'nothing' | 'key' | 'admin' | readonly Scope[];
}

/** An authenticated caller, acting in one tenant. */
export interface KeyHolder extends Caller, EventSender {
  scopes: readonly string[];
  /** Set for a portal token, which has no scopes. */
  portal?: PortalLink;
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

/** Every route needs this, `RequiresKey`, `RequiresAdmin` or `Public`. One with none of them is closed to everyone. */
export function Requires(scope: Scope | Scope[], options: RouteOptions = {}): MethodDecorator {
  const scopes = [scope].flat();
  return applyDecorators(
    Authenticated({ requires: scopes, ...options }),
    ApiExtension('x-scopes', scopes),
    ApiHeader(TENANT_HEADER),
    Refuses('tenant_required', 'unauthorized', 'forbidden', 'unavailable'),
  );
}

/** Any key will do. `request.caller` is unset if it is the admin key and names no tenant. */
export function RequiresKey(options: RouteOptions = {}): MethodDecorator {
  return applyDecorators(
    Authenticated({ requires: 'key', ...options }),
    ApiHeader(TENANT_HEADER),
    Refuses('invalid_request', 'unauthorized', 'forbidden', 'not_found', 'unavailable'),
  );
}

export function RequiresAdmin(options: RouteOptions = {}): MethodDecorator {
  return applyDecorators(
    Authenticated({ requires: 'admin', ...options }),
    ApiExtension('x-scopes', ['admin']),
    Refuses('unauthorized', 'forbidden', 'unavailable'),
  );
}

function Authenticated(access: Access): MethodDecorator {
  // The ingest routes read their query themselves, and a guard would add a step to each event.
  const guards = access.ingests ? [] : [UseGuards(refuseUnexpectedQuery)];
  const forPortals = access.portal ? [ApiExtension('x-portal', access.portal), Refuses('rate_limited')] : [];
  return applyDecorators(
    RouteConfig({ access, errorBody: access.errorBody }),
    ApiBearerAuth(),
    ...guards,
    ...forPortals,
  );
}

export function Public(options: RouteOptions = {}): MethodDecorator {
  return RouteConfig({ access: { requires: 'nothing', standalone: true, ...options } satisfies Access });
}

export const CurrentCaller = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<FastifyRequest>().caller,
);
