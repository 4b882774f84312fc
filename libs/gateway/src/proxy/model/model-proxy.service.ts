import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type ConnectionKind, type Json, Problem } from '#contracts';
import type { TokenGrant } from '#hooks';
import { type Format, ProxyRequest, type RequestFormat, responsesFormat } from '#proxy';
import type { Exchange } from '../../events/index.js';
import { bodyOf, refuseQuery } from '../../infra/index.js';
import { CustomerCacheStore, EgressStore, type KeyHolder, TokenBudgetStore } from '../../tenancy/index.js';
import { ClientResponse } from '../client-response.js';
import { ConversationService } from '../conversation/conversation.service.js';
import { exchangeOf, proxiedBodyOf, proxiedConnection } from '../exchange.js';
import { AnswerService, type ModelTurn, type Turn } from './answer.service.js';
import { estimateInput, usageOfEmbeddings } from './token-estimates.js';
import { continuing, StoredResponsesService, type Thread } from './stored-responses.service.js';
import { callProvider, type ModelCall, passOn, VERSION_PARAMETERS } from './upstream.js';

/** One request to a route of the proxy. */
export interface ProxyCall {
  client: FastifyRequest;
  reply: FastifyReply;
  connectionName: string;
  /** Under the connection's base URL. */
  path: string;
}

/** A request that has been read. */
interface ReadRequest extends ProxyCall {
  request: ProxyRequest;
  exchange: Exchange;
  response: ClientResponse;
  thread?: Thread;
}

/** Reserved from the budget for an answer whose length the request does not limit. */
const USUAL_MAX_TOKENS = 4096;
/** How long a request may wait for the budget and then hold its tokens. */
const BUDGET_MS = 10 * 60 * 1000;

/** Takes an app's request through the tenant's hooks to its model. */
@Injectable()
export class ModelProxyService {
  constructor(
    private readonly conversation: ConversationService,
    private readonly answers: AnswerService,
    private readonly storedResponses: StoredResponsesService,
    private readonly customers: CustomerCacheStore,
    private readonly budgets: TokenBudgetStore,
    private readonly egress: EgressStore,
  ) {}

  /** A turn of a conversation. The request is not kept while the model answers, which may take minutes. */
  async complete(format: Format, call: ProxyCall): Promise<void> {
    const turn = await this.prepare(format, call);
    if (!turn) return;
    call.client.body = undefined;
    call.client.bodyHold?.releaseParsed();
    await this.answers.relay(turn).catch((error: unknown) => this.answers.fail(turn, error));
  }

  /** A request that holds text but gets none back, such as a count of tokens. It raises no event. */
  async measure(format: RequestFormat, call: ProxyCall, { usesTokens = false } = {}): Promise<void> {
    const read = await this.read(format, call);
    const body = await this.conversation.dryRunRequest(read.exchange, read.request);
    const modelCall = this.modelCall(read, body);
    const inputTokens = estimateInput(body);
    const grant = usesTokens ? await this.reserveTokens(read.exchange, inputTokens) : undefined;
    const answer = await callProvider(modelCall).catch(async (error: unknown) => {
      await grant?.settle(undefined);
      throw error;
    });
    await grant?.settle(answer.status === 200 ? usageOfEmbeddings(answer.body, inputTokens) : undefined);
    passOn(answer, modelCall);
  }

  /** A request that holds no text, such as for the list of models. */
  async get(kind: ConnectionKind, { client, reply, connectionName, path }: ProxyCall): Promise<void> {
    const { config } = client.caller as KeyHolder;
    const connection = proxiedConnection(config, connectionName, kind);
    const [egress, response] = [this.egress.ofRow(config.tenant), new ClientResponse(reply, false)];
    const call = { egress, connection, path, client, response };
    passOn(await callProvider(call), call);
  }

  /** Undefined if the client has had its answer without the model. */
  private async prepare(format: Format, call: ProxyCall): Promise<ModelTurn | undefined> {
    const read = await this.read(format, call);
    const { request, exchange, response, client, thread } = read;
    const turn: Turn = { format, exchange, response, client, thread, model: request.model ?? '' };
    try {
      const judged = await this.conversation.judgeRequest(exchange, request);
      client.eventId = judged.eventId;
      if (judged.reply !== undefined) return void (await this.answers.giveReply(turn, judged.reply));
      const body = thread ? continuing(judged.body, thread) : judged.body;
      const [modelCall, inputTokens] = [this.modelCall(read, body), estimateInput(body)];
      const grant = await this.reserveTokens(exchange, inputTokens + (request.maxTokens ?? USUAL_MAX_TOKENS));
      return { ...turn, call: modelCall, grant, inputTokens };
    } catch (error) {
      return void this.answers.fail(turn, error);
    }
  }

  private async read(format: RequestFormat, call: ProxyCall): Promise<ReadRequest> {
    const { client, reply, connectionName, path } = call;
    const caller = client.caller as KeyHolder;
    refuseQuery(client, VERSION_PARAMETERS);
    proxiedConnection(caller.config, connectionName, format.connectionKind);
    const request = new ProxyRequest(format, proxiedBodyOf(client));
    refuseBlindSpots(request, caller);
    const response = new ClientResponse(reply, request.isStreamed);
    const { model, userId } = request;
    const onWait = (): void => response.keepAlive();
    const exchange = exchangeOf(client, reply, { source: 'proxy', connection: connectionName, model, userId, onWait });
    if (exchange.customerId !== undefined) await this.customers.admit(caller.tenantId, exchange.customerId);
    const thread = format === responsesFormat ? await this.storedResponses.threadOf(exchange, request.body) : undefined;
    exchange.sessionKey ??= thread?.sessionKey ?? this.conversation.sessionOf(exchange, request);
    return { client, reply, connectionName, path, request, exchange, response, thread };
  }

  /** The hooks and the connection are looked at again, since they may have changed while a person was asked. */
  private modelCall({ request, exchange, client, response, connectionName, path }: ReadRequest, body: Json): ModelCall {
    const { config } = exchange.caller;
    refuseBlindSpots(request, exchange.caller);
    return {
      egress: this.egress.ofRow(config.tenant),
      connection: proxiedConnection(config, connectionName, request.format.connectionKind),
      path,
      client,
      response,
      body: body === request.body ? bodyOf(client) : Buffer.from(body.text),
    };
  }

  private async reserveTokens(exchange: Exchange, tokens: number): Promise<TokenGrant> {
    const { caller, customerId } = exchange;
    const { dailyTokenBudget, ownDailyTokenBudget } = caller.config.tenant;
    const hasBudget = (dailyTokenBudget ?? ownDailyTokenBudget) !== null;
    const grant = await this.budgets.request(caller.tenantId, {
      hookId: caller.actor.id,
      customerId,
      tokens,
      timeoutMs: BUDGET_MS,
      signal: hasBudget ? exchange.gone() : undefined,
    });
    if (!('refused' in grant)) return grant;
    throw new Problem('rate_limited', grant.refused, { retryAfterSeconds: Math.ceil(grant.afterMs / 1000) });
  }
}

function refuseBlindSpots({ format, body }: ProxyRequest, { config }: KeyHolder): void {
  for (const { field, eventTypes, why } of format.blindSpots(body)) {
    const guarded = eventTypes?.find((type) => config.hooksFor(type).blocking.some(({ shadow }) => !shadow));
    if (eventTypes && !guarded) continue;
    const when = guarded ? ` while a blocking hook subscribes to ${guarded}` : '';
    throw new Problem('invalid_request', `Hookline's proxy refuses ${field}${when}: ${why}`);
  }
}
