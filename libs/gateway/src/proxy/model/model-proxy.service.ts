import { randomUUID } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type ConnectionKind, Json, Problem, stringify, textOfContent } from '#contracts';
import type { EgressResponse } from '#egress';
import type { TokenGrant } from '#hooks';
import { NO_USAGE, type Usage } from '#llm';
import type { Log } from '#platform';
import {
  Blocked,
  type Format,
  OWN_MARK,
  type OwnAnswer,
  ProxyRequest,
  type RequestFormat,
  responsesFormat,
} from '#proxy';
import type { Exchange } from '../../events/index.js';
import { bodyOf, jsonBodyOf, LOG, toProblem } from '../../infra/index.js';
import { CustomerCacheStore, EgressStore, type KeyHolder, TokenBudgetStore } from '../../tenancy/index.js';
import { ClientResponse, encodeSse } from '../client-response.js';
import { type AnswerOptions, ConversationService } from '../conversation/conversation.service.js';
import { exchangeOf, proxiedConnection } from '../exchange.js';
import { callProvider, estimateInput, estimateUsage, type ModelCall } from './model-call.js';
import { errorBody, proxyError } from './proxy-errors.js';
import { RelayedAnswer } from './relayed-answer.js';
import { continuing, previousIdOf, type StoredResponse, StoredResponsesService } from './stored-responses.service.js';
import { clientHeaders, withoutSecrets } from './upstream.js';

/** One request to a route of the proxy. */
export interface ProxyCall {
  client: FastifyRequest;
  reply: FastifyReply;
  connectionName: string;
  /** Under the connection's base URL. */
  path: string;
}

/** A request that has been read. */
interface Turn extends ProxyCall {
  request: ProxyRequest;
  exchange: Exchange;
  response: ClientResponse;
  /** The stored response that it continues. */
  previous?: StoredResponse;
}

/** A history may hold the values of this many events of the largest size. */
const VALUES_FACTOR = 8;
/** Reserved from the budget for an answer whose length the request does not limit. */
const USUAL_MAX_TOKENS = 4096;
/** How long a request may wait for the budget and then hold its tokens. */
const BUDGET_MS = 10 * 60 * 1000;

/** Takes an app's request to its model, and the answer back, through the tenant's hooks. */
@Injectable()
export class ModelProxyService {
  constructor(
    private readonly conversation: ConversationService,
    private readonly storedResponses: StoredResponsesService,
    private readonly customers: CustomerCacheStore,
    private readonly budgets: TokenBudgetStore,
    private readonly egress: EgressStore,
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** A turn of a conversation. */
  async complete(format: Format, call: ProxyCall): Promise<void> {
    const turn = await this.begin(format, call);
    try {
      const { body, reply, eventId } = await this.conversation.judgeRequest(turn.exchange, turn.request);
      call.client.eventId = eventId;
      if (reply === undefined)
        await this.callModel(format, turn, turn.previous ? continuing(body, turn.previous) : body);
      else await this.giveReply(format, turn, reply);
    } catch (error) {
      if (!turn.response.hasBegun && !turn.response.isGone) throw error;
      if (!turn.response.isGone) this.failLate(format, turn, toProblem(error, call.client, this.log));
    }
  }

  /** A request that holds text but gets none back, such as a count of tokens. It raises no event. */
  async measure(format: RequestFormat, call: ProxyCall, { usesTokens = false } = {}): Promise<void> {
    const turn = await this.begin(format, call);
    const body = await this.conversation.dryRunRequest(turn.exchange, turn.request);
    const modelCall = this.modelCall(turn, body);
    const grant = usesTokens ? await this.reserveTokens(turn, body, 0) : undefined;
    let answer: EgressResponse | undefined;
    try {
      answer = await callProvider(this.egress.ofRow(turn.exchange.caller.config.tenant), modelCall);
    } finally {
      await grant?.settle(answer?.status === 200 ? (usageIn(answer) ?? estimateUsage(body, 0)) : undefined);
    }
    passOn(answer, modelCall);
  }

  /** A request that holds no text, such as for the list of models. */
  async get(kind: ConnectionKind, { client, reply, connectionName, path }: ProxyCall): Promise<void> {
    const { config } = client.caller as KeyHolder;
    const connection = proxiedConnection(config, connectionName, [kind]);
    const call = { connection, path, client, response: new ClientResponse(reply, false) };
    passOn(await callProvider(this.egress.ofRow(config.tenant), call), call);
  }

  private async begin(format: RequestFormat, call: ProxyCall): Promise<Turn> {
    const { client, reply, connectionName } = call;
    const { config } = client.caller as KeyHolder;
    proxiedConnection(config, connectionName, [format.connectionKind]);
    const request = new ProxyRequest(format, jsonBodyOf(client, VALUES_FACTOR * client.server.limits.jsonValues));
    refuseBlindSpots(request, client.caller as KeyHolder);
    const response = new ClientResponse(reply, request.isStreamed);
    const { model, userId } = request;
    const onWait = (): void => response.keepAlive();
    const exchange = exchangeOf(client, reply, { source: 'proxy', connection: connectionName, model, userId, onWait });
    if (exchange.customerId !== undefined) await this.customers.admit(config.tenantId, exchange.customerId);
    const previous = format === responsesFormat ? await this.storedResponses.find(exchange, request.body) : undefined;
    exchange.sessionKey ??= previous?.sessionKey ?? this.conversation.sessionOf(exchange, request);
    return { ...call, request, exchange, response, previous };
  }

  private async callModel(format: Format, turn: Turn, body: Json): Promise<void> {
    const { request, exchange, response, client } = turn;
    const call = this.modelCall(turn, body);
    const grant = await this.reserveTokens(turn, body, request.maxTokens ?? USUAL_MAX_TOKENS);
    const refusedCalls: StoredResponse['refusedCalls'] = [];
    const options: AnswerOptions = {
      remembersCalls: format === responsesFormat && body.get('store')?.text !== 'false',
      onEvent({ callId }, { blocked, eventId }): void {
        client.eventId ??= eventId;
        if (callId !== undefined && blocked !== undefined) refusedCalls.push({ callId, reason: blocked });
      },
    };
    let answer: RelayedAnswer | undefined;
    const open = (status: number, headers: EgressResponse['headers']): RelayedAnswer => {
      const type = String(headers['content-type']);
      const isStreamed = type.includes('text/event-stream') || (request.isStreamed && !type.includes('json'));
      Object.assign(response, { status, headers: clientHeaders({ headers }), isStream: isStreamed });
      if (isStreamed) response.keepAlive();
      return new RelayedAnswer(format.reader(), this.conversation.answerHost(exchange, options), response, isStreamed);
    };
    call.streamBody = (status, headers): RelayedAnswer['read'] | undefined => {
      if (status >= 300) return undefined;
      answer = open(status, headers);
      return response.isStream ? answer.read : undefined;
    };
    try {
      const upstream = await callProvider(this.egress.ofRow(exchange.caller.config.tenant), call);
      if (upstream.status >= 400) {
        await grant.settle(undefined);
        return this.passError(format, upstream, call);
      }
      await (answer ??= open(upstream.status, upstream.headers)).end(upstream.body);
    } catch (error) {
      await this.endCutOff(turn, body, grant, answer);
      await answer?.settle();
      throw error;
    }
    const { relay } = answer;
    if (relay.errorFrame) {
      await this.endCutOff(turn, body, grant, answer);
      return response.end(withoutSecrets(Buffer.from(encodeSse(relay.errorFrame)), call.connection));
    }
    const settling = grant.settle(relay.reader.usage ?? estimateUsage(body, relay.length));
    await relay.finish().finally(() => settling);
    const { storedId } = relay.reader;
    if (storedId !== undefined && options.remembersCalls) await this.saveResponse(turn, storedId, { refusedCalls });
    response.end(answer.takeOutgoing());
  }

  /** The provider charges for an answer that was cut off, and the user has read some of it. */
  private async endCutOff(
    { exchange, response }: Turn,
    body: Json,
    grant: TokenGrant,
    answer?: RelayedAnswer,
  ): Promise<void> {
    await answer?.settle().catch(() => {});
    const relay = answer?.relay;
    await grant.settle(
      relay || response.isGone ? estimateUsage(body, relay?.length ?? 0, relay?.reader.usage) : undefined,
    );
    if (relay) await this.conversation.recordShown(exchange, relay.shownParts());
  }

  /** A hook's reply is an answer like any other, so it passes the hooks on answers. */
  private async giveReply(format: Format, turn: Turn, reply: string): Promise<void> {
    const { exchange, request, previous } = turn;
    const judged = reply
      ? await this.conversation.judgeAnswerPart(exchange, { kind: 'answer', value: Json.of(reply) })
      : undefined;
    if (judged?.blocked !== undefined) throw new Blocked(judged.blocked);
    const own = ownAnswer(turn, textOfContent(judged?.value.value) ?? '');
    if (format === responsesFormat) {
      const known = { refusedCalls: previous?.refusedCalls ?? [], previousId: previousIdOf(request.body, previous) };
      await this.saveResponse(turn, `resp_${own.id}`, known);
    }
    const { response } = turn;
    response.end(
      response.isStream ? format.streamedAnswer(own).map(encodeSse).join('') : stringify(format.answer(own)),
    );
  }

  private async saveResponse({ exchange, request, client }: Turn, id: string, known: StoredResponse): Promise<void> {
    if (client.eventId === undefined) return;
    await this.storedResponses.save(exchange, request.body, id, client.eventId, {
      ...known,
      sessionKey: exchange.sessionKey,
    });
  }

  /** The connection is looked up again, since it may have changed while a person was asked. */
  private modelCall({ request, exchange, client, response, connectionName, path }: Turn, body: Json): ModelCall {
    refuseBlindSpots(request, exchange.caller);
    const connection = proxiedConnection(exchange.caller.config, connectionName, [request.format.connectionKind]);
    return {
      connection,
      path,
      client,
      response,
      body: body === request.body ? bodyOf(client) : Buffer.from(body.text),
    };
  }

  private async reserveTokens({ exchange }: Turn, body: Json, outputTokens: number): Promise<TokenGrant> {
    const { caller, customerId } = exchange;
    const { dailyTokenBudget, ownDailyTokenBudget } = caller.config.tenant;
    const hasBudget = dailyTokenBudget !== null || ownDailyTokenBudget !== null;
    const grant = await this.budgets.request(caller.tenantId, {
      hookId: caller.actor.id,
      customerId,
      tokens: hasBudget ? estimateInput(body) + outputTokens : 0,
      timeoutMs: BUDGET_MS,
      signal: hasBudget ? exchange.gone() : undefined,
    });
    if (!('refused' in grant)) return grant;
    throw new Problem('rate_limited', grant.refused, { retryAfterSeconds: Math.ceil(grant.afterMs / 1000) });
  }

  /** After a long wait for a person, the status has been sent, and a stream must carry the error as an event. */
  private passError(format: Format, upstream: EgressResponse, call: ModelCall): void {
    const { response, connection } = call;
    if (!response.hasBegun || !response.isStream) return passOn(upstream, call);
    const message = withoutSecrets(upstream.body, connection).toString();
    response.end(encodeSse(format.errorFrame({ status: upstream.status, code: 'provider_error', message })));
  }

  /** Once the status 200 has gone, a client that does not stream reads a refusal best as an answer that says why. */
  private failLate(format: Format, turn: Turn, problem: Problem): void {
    const { response, client } = turn;
    if (response.isStream) return response.end(encodeSse(format.errorFrame(proxyError(problem))));
    const refusal =
      problem instanceof Blocked && format.answer({ ...ownAnswer(turn, problem.message), isRefusal: true });
    response.end(stringify({ ...refusal, ...errorBody(problem, client) }));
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

function ownAnswer({ request }: Turn, text: string): OwnAnswer {
  return { id: OWN_MARK + randomUUID().replaceAll('-', ''), model: request.model ?? '', text };
}

function passOn(upstream: EgressResponse, { response, connection }: ModelCall): void {
  const { status, body } = upstream;
  const headers = clientHeaders(upstream);
  for (const [name, value] of status >= 400 ? Object.entries(headers) : []) {
    headers[name] = withoutSecrets(Buffer.from(String(value), 'latin1'), connection).toString('latin1');
  }
  Object.assign(response, { status, headers, isStream: false });
  response.end(status >= 400 ? withoutSecrets(body, connection) : body);
}

/** An answer of embeddings counts its tokens as a chat completion does. It ends with them, so only that is read. */
function usageIn({ body }: EgressResponse): Usage | undefined {
  const inputTokens = /"prompt_tokens":\s*(\d{1,12})/.exec(
    body.toString('latin1', Math.max(0, body.length - 500)),
  )?.[1];
  return inputTokens === undefined ? undefined : { ...NO_USAGE, inputTokens: Number(inputTokens) };
}
