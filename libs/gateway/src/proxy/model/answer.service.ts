import { randomUUID } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { DEFAULT_LIMITS, Json, stringify, textOfContent } from '#contracts';
import type { EgressResponse } from '#egress';
import type { TokenGrant } from '#hooks';
import type { Log } from '#platform';
import { ANSWER_TYPES, Blocked, type Format, OWN_MARK, type OwnAnswer, UpstreamFailure } from '#proxy';
import type { Exchange } from '../../events/index.js';
import { LOG, toProblem } from '../../infra/index.js';
import { type ClientResponse, encodeSse } from '../client-response.js';
import { type AnswerOptions, ConversationService } from '../conversation/conversation.service.js';
import { ExtrasService } from '../conversation/extras.service.js';
import { errorBody, proxyError } from './proxy-errors.js';
import { RelayedAnswer } from './relayed-answer.js';
import { type RefusedCall, StoredResponsesService, type Thread } from './stored-responses.service.js';
import { estimateUsage } from './token-estimates.js';
import { callProvider, clientHeaders, type ModelCall, passOn, withoutSecrets } from './upstream.js';

/** What it takes to answer a request. */
export interface Turn {
  format: Format;
  exchange: Exchange;
  response: ClientResponse;
  client: FastifyRequest;
  model: string;
  thread?: Thread;
}

/** A turn that has passed the hooks and the budget. */
export interface ModelTurn extends Turn {
  call: ModelCall;
  grant: TokenGrant;
  /** An estimate. */
  inputTokens: number;
}

/** Gives the client its answer: the model's through the hooks, a hook's reply, or an error. */
@Injectable()
export class AnswerService {
  constructor(
    private readonly conversation: ConversationService,
    private readonly extras: ExtrasService,
    private readonly storedResponses: StoredResponsesService,
    @Inject(LOG) private readonly log: Log,
  ) {}

  async relay(turn: ModelTurn): Promise<void> {
    const { exchange, response, client, call, grant, thread } = turn;
    const refusedCalls: RefusedCall[] = [];
    const options: AnswerOptions = {
      remembersCalls: thread?.isStored,
      onEvent({ callId }, { blocked, eventId }): void {
        client.eventId ??= eventId;
        if (callId !== undefined && blocked !== undefined) refusedCalls.push({ callId, reason: blocked });
      },
    };
    let answer: RelayedAnswer | undefined;
    try {
      const upstream = await callProvider(call, (status, headers) => {
        if (status < 300) answer = this.open(turn, { status, headers }, options);
        return response.isStream ? answer?.read : undefined;
      });
      if (upstream.status >= 400) {
        this.logFailure(turn, { status: upstream.status });
        await grant.settle(undefined);
        return passError(turn, { ...upstream, body: await this.redactError(exchange, upstream.body) });
      }
      await (answer ??= this.open(turn, upstream, options)).end(upstream.body);
    } catch (error) {
      // If the relay stopped the call, its error is the cause.
      const cause = await answer?.settle().catch((failure: unknown) => failure);
      const failure = cause ?? error;
      if (failure instanceof UpstreamFailure && !response.isGone) this.logFailure(turn, { cause: failure.message });
      await this.recordCutOff(turn, answer);
      throw failure;
    }
    const { relay } = answer;
    if (relay.errorFrame) {
      await this.recordCutOff(turn, answer);
      return response.end(withoutSecrets(Buffer.from(encodeSse(relay.errorFrame)), call.connection));
    }
    const settling = grant.settle(relay.reader.usage ?? estimateUsage(turn.inputTokens, relay.length));
    await relay.finish().finally(() => settling);
    const { storedId } = relay.reader;
    if (thread?.isStored && storedId !== undefined) {
      await this.storedResponses.save(exchange, thread, storedId, client.eventId, { refusedCalls });
    }
    response.end(answer.takeOutgoing());
  }

  /** A hook's reply is an answer like any other, so it passes the hooks on answers. */
  async giveReply(turn: Turn, reply: string): Promise<void> {
    const { format, exchange, response, client, thread } = turn;
    const part = { kind: 'answer', value: Json.of(reply) } as const;
    const judged = reply ? await this.conversation.judgeAnswerPart(exchange, part) : undefined;
    if (judged?.blocked !== undefined) throw new Blocked(judged.blocked);
    const own = ownAnswer(turn, textOfContent(judged?.value.value) ?? '');
    if (thread) {
      const { refusedCalls, previousId } = thread;
      await this.storedResponses.save(exchange, thread, `resp_${own.id}`, client.eventId, { refusedCalls, previousId });
    }
    response.end(
      response.isStream ? format.streamedAnswer(own).map(encodeSse).join('') : stringify(format.answer(own)),
    );
  }

  /**
   * Throws the error if it can still be an HTTP error. Once the status 200 has gone, a client that does not stream reads
   * a refusal best as an answer that says why.
   */
  fail(turn: Turn, error: unknown): void {
    const { format, response, client } = turn;
    if (response.isGone) return;
    if (!response.hasBegun) throw error;
    const problem = toProblem(error, client, this.log);
    if (response.isStream) return response.end(encodeSse(format.errorFrame(proxyError(problem))));
    const refusal =
      problem instanceof Blocked && format.answer({ ...ownAnswer(turn, problem.message), isRefusal: true });
    response.end(stringify({ ...refusal, ...errorBody(problem, client) }));
  }

  /** Some providers quote the model's output in an error, as when it is no valid tool call. */
  private async redactError(exchange: Exchange, body: Buffer): Promise<Buffer> {
    const redact = this.extras.redactor(exchange, ANSWER_TYPES, 'assistant');
    if (!redact) return body;
    const text = body.toString();
    const json = Json.tryParse(text, DEFAULT_LIMITS.jsonDepth);
    const given = json ?? Json.of(text);
    const redacted = await redact(given);
    if (redacted.text === given.text) return body;
    return Buffer.from(json ? redacted.text : (redacted.value as string));
  }

  /** Never the provider's own words, which may quote the conversation. */
  private logFailure({ client, exchange, call }: ModelTurn, why: { status?: number; cause?: string }): void {
    const about = { requestId: client.id, tenantId: exchange.caller.tenantId, connection: call.connection.name };
    this.log.warn({ ...about, ...why }, 'a proxied call to a model failed');
  }

  /** The client gets a stream if the provider sends one, whatever was asked for. */
  private open(
    turn: ModelTurn,
    head: Pick<EgressResponse, 'status' | 'headers'>,
    options: AnswerOptions,
  ): RelayedAnswer {
    const { format, exchange, response, call } = turn;
    const type = String(head.headers['content-type']);
    response.isStream = type.includes('text/event-stream') || (response.isStream && !type.includes('json'));
    response.status = head.status;
    response.headers = clientHeaders(head);
    if (response.isStream) response.keepAlive();
    const host = this.conversation.answerHost(exchange, options);
    return new RelayedAnswer(format.reader(), host, response, () => call.abort?.());
  }

  /** The provider charges for an answer that was cut off, and the user has read some of it. */
  private async recordCutOff(
    { exchange, response, grant, inputTokens }: ModelTurn,
    answer?: RelayedAnswer,
  ): Promise<void> {
    const relay = answer?.relay;
    const hasCost = relay !== undefined || response.isGone;
    await grant.settle(hasCost ? estimateUsage(inputTokens, relay?.length ?? 0, relay?.reader.usage) : undefined);
    if (relay) await this.conversation.recordShown(exchange, relay.shownParts());
  }
}

function ownAnswer({ model }: Turn, text: string): OwnAnswer {
  return { id: OWN_MARK + randomUUID().replaceAll('-', ''), model, text };
}

/** After a long wait for a person, the status has been sent, and a stream must carry the error as an event. */
function passError({ format, response, call }: ModelTurn, upstream: EgressResponse): void {
  if (!response.hasBegun || !response.isStream) return passOn(upstream, call);
  const message = withoutSecrets(upstream.body, call.connection).toString();
  response.end(encodeSse(format.errorFrame({ status: upstream.status, code: 'provider_error', message })));
}
