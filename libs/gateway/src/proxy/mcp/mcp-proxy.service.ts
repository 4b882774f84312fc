import { Inject, Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { SecretMask } from '#agent';
import {
  type Connection,
  connectionHeaders,
  Json,
  MCP_ERRORS,
  mcpError,
  type McpMessage,
  Problem,
  readMcpMessage,
} from '#contracts';
import { FairShareLimiter, type Log, type Settings, ShutdownController, Vault } from '#platform';
import { bodyOf, INGEST_SHARE_FACTOR, jsonBodyOf, LOG, SETTINGS, toProblem, tryLater } from '../../infra/index.js';
import { Authenticator, CustomerCacheStore, EgressStore } from '../../tenancy/index.js';
import { exchangeOf, proxiedConnection } from '../exchange.js';
import { Downstream } from './downstream.js';
import { HttpRelay } from './http-relay.js';
import { McpGuardService } from './mcp-guard.service.js';
import { McpRedactionService } from './mcp-redaction.service.js';
import { McpStateStore } from './mcp-state.store.js';
import { headerMismatch } from './mirrored-headers.js';
import { isAllowedOrigin } from './origin.js';
import { partyOf, sealsFor } from './party.js';
import { Upstream } from './upstream.js';

/** For one process. A tenant may take half. */
const MAX_OPEN_REQUESTS = 10_000;
const MAX_BATCH = 50;

/** Admits the requests of Streamable HTTP, and gives each a relay. */
@Injectable()
export class McpProxyService {
  private readonly relays = new Set<HttpRelay>();
  private readonly slots = new FairShareLimiter(MAX_OPEN_REQUESTS);
  private readonly memory: FairShareLimiter;
  private readonly masks = new WeakMap<Connection, SecretMask>();

  constructor(
    private readonly authenticator: Authenticator,
    private readonly customers: CustomerCacheStore,
    private readonly egress: EgressStore,
    private readonly guard: McpGuardService,
    private readonly redaction: McpRedactionService,
    private readonly state: McpStateStore,
    private readonly vault: Vault,
    stopping: ShutdownController,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    this.memory = new FairShareLimiter(settings.pendingBytes, INGEST_SHARE_FACTOR);
    stopping.signal.addEventListener('abort', () => this.relays.forEach((relay) => relay.stopListening()));
  }

  async post(name: string, request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const body = jsonBodyOf(request);
    const batch = body.items(MAX_BATCH + 1);
    if (batch && (batch.length === 0 || batch.length > MAX_BATCH))
      throw new Problem('invalid_request', `a batch must have from 1 to ${MAX_BATCH} messages`);
    const given = batch ?? [body];
    const messages = given.map(readMcpMessage);
    const [first] = messages as [McpMessage];
    const mismatch = batch ? undefined : headerMismatch(request.headers, first);
    if (mismatch) {
      const { text } = mcpError(first.id?.text, MCP_ERRORS.headerMismatch, mismatch);
      return void reply.code(400).type('application/json').send(text);
    }
    const kept = messages.map(({ json }) => json);
    const isWhole = kept.every((json, index) => json === given[index]);
    const text = isWhole
      ? bodyOf(request)
          .toString()
          .replace(/^\uFEFF/, '')
      : (batch ? Json.of(kept) : first.json).text;
    await this.serve(name, request, reply, (relay) => relay.post(messages, text, batch !== undefined));
  }

  send(method: 'GET' | 'DELETE', name: string, request: FastifyRequest, reply: FastifyReply): Promise<void> {
    return this.serve(name, request, reply, (relay) => relay.send(method));
  }

  private async serve(
    name: string,
    request: FastifyRequest,
    reply: FastifyReply,
    work: (relay: HttpRelay) => Promise<void>,
  ): Promise<void> {
    const relay = await this.relayFor(name, request, reply);
    const { tenantId } = request.caller as { tenantId: string };
    if (this.slots.available(tenantId) === 0)
      throw tryLater('too many MCP requests and streams are open; try again shortly');
    this.slots.take(tenantId, 1);
    this.relays.add(relay);
    try {
      await work(relay);
    } finally {
      this.relays.delete(relay);
      this.slots.release(tenantId, 1);
    }
  }

  private async relayFor(name: string, request: FastifyRequest, reply: FastifyReply): Promise<HttpRelay> {
    const { headers } = request;
    const { limits, publicUrl } = this.settings;
    if (!isAllowedOrigin(headers.origin, publicUrl))
      throw new Problem('forbidden', 'a web page of another site may not use the MCP proxy; send no Origin header');
    // Most messages are not stored, so no commit would notice that the key or the connection has changed.
    const { tenantId, config } = await this.authenticator.confirm(request);
    const connection = proxiedConnection(config, name, 'mcp');
    const address = connection.baseUrl as string;
    const exchange = exchangeOf(request, reply, { source: 'mcp', connection: name });
    const sealed = headers['mcp-session-id'];
    const session = sealed ? sealsFor(this.vault, exchange, name, address).open('session', String(sealed)) : undefined;
    // A 404 is what tells a client to begin a new session.
    if (sealed && session === undefined)
      throw new Problem('not_found', 'there is no such MCP session of this key and customer; begin a new one');
    if (exchange.customerId !== undefined) await this.customers.admit(tenantId, exchange.customerId);
    return new HttpRelay({
      party: partyOf(this.vault, exchange, name, address, session),
      connection,
      headers,
      session,
      upstream: new Upstream(this.egress.of(tenantId), tenantId, connection, {
        messageBytes: limits.proxyBytes,
        memory: this.memory,
      }),
      downstream: new Downstream(reply),
      mask: this.maskFor(connection),
      limits,
      guard: this.guard,
      redaction: this.redaction,
      state: this.state,
      toProblem: (error): Problem => toProblem(error, request, this.log),
    });
  }

  private maskFor(connection: Connection): SecretMask {
    let mask = this.masks.get(connection);
    if (!mask)
      this.masks.set(connection, (mask = new SecretMask(connection.baseUrl as string, connectionHeaders(connection))));
    return mask;
  }
}
