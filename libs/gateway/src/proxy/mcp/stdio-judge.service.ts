import { Inject, Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { invalidField, Json, parseShape, Problem, readMcpMessage, stringify, withoutQuotedKeys } from '#contracts';
import { type Settings, Vault } from '#platform';
import { bodyOf, SETTINGS } from '../../infra/index.js';
import { Authenticator, CustomerCacheStore } from '../../tenancy/index.js';
import { ClientResponse } from '../client-response.js';
import { exchangeOf } from '../exchange.js';
import { McpGuardService, type Passage } from './mcp-guard.service.js';
import { JudgeMcpMessageDto, type McpJudgementDto } from './mcp.dto.js';
import { partyOf } from './party.js';

/** How much deeper a message and its call lie in the body than they would by themselves. */
const WRAPPING_DEPTH = 2;

/** Judges the messages of a stdio server for `hookline mcp`, which carries them itself. */
@Injectable()
export class StdioJudgeService {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly customers: CustomerCacheStore,
    private readonly guard: McpGuardService,
    private readonly vault: Vault,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async judge(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const {
      server,
      instance,
      from,
      message: json,
      request: answered,
    } = parseShape(JudgeMcpMessageDto, this.read(request));
    const message = readMcpMessage(json);
    if (from === 'server' && message.id && message.method === undefined && !answered)
      throw invalidField('request', "request must be given with a server's response");
    const { tenantId } = await this.authenticator.confirm(request);
    const response = new ClientResponse(reply, false);
    const onWait = (): void => {
      response.headers['hookline-waiting'] = 'true';
      response.keepAlive();
      void response.write('\n');
    };
    const exchange = exchangeOf(request, reply, { source: 'mcp', connection: server, onWait });
    // A result is not refused for its customer's rate, since its call has run by then.
    if (from === 'client' && exchange.customerId !== undefined)
      await this.customers.admit(tenantId, exchange.customerId);
    const party = partyOf(this.vault, exchange, server, 'stdio', instance);
    const passage: Passage =
      from === 'client'
        ? await this.guard.fromClient(party, message)
        : { forward: await this.guard.fromServer(party, message, answered) };
    response.end(stringify({ judged: true, ...passage } satisfies McpJudgementDto));
  }

  private read(request: FastifyRequest): Json {
    const { jsonDepth, jsonValues } = this.settings.limits;
    try {
      return Json.parse(bodyOf(request), jsonDepth + WRAPPING_DEPTH, jsonValues);
    } catch (error) {
      throw error instanceof Problem ? withoutQuotedKeys(error) : error;
    }
  }
}
