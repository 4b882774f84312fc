import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  type Connection,
  type ConnectionKind,
  customerIdFault,
  type HookEvent,
  Json,
  Problem,
  rejectField,
} from '#contracts';
import type { Exchange } from '../events/index.js';
import { callerGone, headerText, jsonBodyOf } from '../infra/index.js';
import { type KeyHolder, placeholderEvent, type TenantConfig } from '../tenancy/index.js';

/** What a request's body says of it. The Hookline headers win. */
export interface ExchangeFacts {
  source: string;
  connection?: string;
  model?: string;
  userId?: string;
  sessionKey?: string;
  customerId?: string;
  onWait?: () => void;
}

/** A history may hold the values of this many events of the largest size. */
const VALUES_FACTOR = 8;

/** The body of a request that holds a whole conversation. */
export function proxiedBodyOf(request: FastifyRequest): Json {
  return jsonBodyOf(request, VALUES_FACTOR * request.server.limits.jsonValues);
}

/** Call `CustomerCacheStore.admit` for its customer before raising an event. */
export function exchangeOf(request: FastifyRequest, reply: FastifyReply, facts: ExchangeFacts): Exchange {
  const { source, connection, model, onWait } = facts;
  const customerId = headerText(request, 'hookline-customer') ?? facts.customerId;
  // An empty header is refused too: going on without the customer would mix its sessions with others'.
  const fault = customerId === undefined ? undefined : customerIdFault(customerId);
  if (fault) rejectField('Hookline-Customer', fault);
  const userId = headerText(request, 'hookline-user') || facts.userId;
  let gone: AbortSignal | undefined;
  return {
    caller: request.caller as KeyHolder,
    sessionKey: headerText(request, 'hookline-session') || facts.sessionKey,
    customerId,
    metadata: Json.of({ source, connection, model, userId }),
    traceparent: request.traceparent,
    gone: (): AbortSignal => (gone ??= callerGone(reply)),
    onWait,
    isLarge: true,
  };
}

/** An event that the exchange could raise, for choosing the rules on a text that raises none, or has yet to. */
export function placeholderOf(exchange: Exchange, type: string, data = Json.EMPTY_OBJECT): HookEvent {
  const { caller, sessionKey = null, customerId, metadata } = exchange;
  return placeholderEvent(type, { actor: caller.actor, sessionKey, customerId, metadata, data });
}

/** The connection that a proxied path names. Throws a Problem unless it is of the kind that serves that path. */
export function proxiedConnection(config: TenantConfig, name: string, kind: ConnectionKind): Connection {
  const connection = config.connections.get(name);
  if (connection?.kind === kind) return connection;
  const quoted = JSON.stringify(name.slice(0, 200));
  const fault = connection
    ? `the connection ${quoted} is of the kind ${connection.kind}`
    : `Hookline has no connection ${quoted}`;
  throw new Problem('not_found', `${fault}; after /v1/proxy/, name one of the kind ${kind}`);
}

/** An app's owner would take a refusal of its key for the provider's. */
export function refusalMessage({ code, message }: Problem): string {
  const advice = "Send a Hookline key with the scope proxy, and keep the provider's key in the connection";
  return code === 'unauthorized' ? `Hookline refused the key: ${message}. ${advice}` : message;
}
