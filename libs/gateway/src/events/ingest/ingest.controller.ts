import { Controller, Post, Req, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { invalidField, parseShape, Problem } from '#contracts';
import { Pacer } from '#hooks';
import { Metrics } from '#platform';
import {
  bodyOf,
  Documented,
  idempotencyKeyOf,
  jsonBodyOf,
  problemDto,
  queryOf,
  TakesBody,
  TakesIdempotencyKey,
  TakesQuery,
} from '../../infra/index.js';
import { type KeyHolder, Requires } from '../../tenancy/index.js';
import { ApprovalsService } from '../approvals/approvals.service.js';
import {
  BatchAnswerDto,
  EventAnswerDto,
  PostBatchDto,
  PostEventDto,
  PostEventQuery,
  PostQuery,
} from '../history/events.dto.js';
import type { ValidatedEvent } from './ingest-context.js';
import { encodeResult, type IngestResult } from './ingest-result.js';
import { IngestService } from './ingest.service.js';
import { readBatch, validateEvent } from './posted-event.js';

/** These two routes take the request and the reply themselves: Nest's per-parameter work costs as much as the commit. */
@Controller('v1/events')
@ApiTags('Events')
export class IngestController {
  constructor(
    private readonly ingest: IngestService,
    private readonly metrics: Metrics,
    private readonly approvals: ApprovalsService,
  ) {}

  @Post()
  @Requires('events', { ingests: true, traced: true })
  @TakesBody(PostEventDto)
  @TakesQuery(PostEventQuery)
  @TakesIdempotencyKey()
  @Documented({
    summary: 'Post an event',
    description: 'Answers 200 whatever the verdict, once the event is committed.',
    returns: EventAnswerDto,
    refuses: ['idempotency_conflict', 'rate_limited'],
  })
  async post(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const { limits } = request.server;
    const posted = parseShape(PostEventDto, jsonBodyOf(request));
    const validated = validateEvent(posted, idempotencyKeyOf(request), (request.caller as KeyHolder).actor, limits);
    const query = request.url.includes('?') ? queryOf(PostEventQuery, request) : undefined;
    const [result] = (await this.submit(request, [validated], query)) as [IngestResult | Problem];
    if (result instanceof Problem) throw result;
    if (query?.lease && result.approvalId)
      await this.approvals.startLease(request.caller as KeyHolder, result.approvalId);
    this.send(request, reply, encodeResult(result), result.eventId);
  }

  @Post('batch')
  @Requires('events', { ingests: true, traced: true, bodyLimit: 'batchBytes' })
  @TakesBody(PostBatchDto)
  @TakesQuery(PostQuery)
  @Documented({
    summary: 'Post several events',
    description: 'A bad event is refused alone; the others are committed in order.',
    returns: BatchAnswerDto,
    refuses: ['rate_limited'],
  })
  async postBatch(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    if (idempotencyKeyOf(request) !== undefined) {
      throw invalidField(
        'Idempotency-Key',
        'a batch takes no Idempotency-Key header; give each event an idempotencyKey',
      );
    }
    const { actor, tenantId } = request.caller as KeyHolder;
    const items = await new Pacer(tenantId).run(readBatch(bodyOf(request), actor, request.server.limits));
    const events = items.filter((item): item is ValidatedEvent => !(item instanceof Problem));
    const query = request.url.includes('?') ? queryOf(PostQuery, request) : undefined;
    const results = events.length > 0 ? await this.submit(request, events, query) : [];
    const first = results.find((result): result is IngestResult => !(result instanceof Problem));
    this.send(request, reply, batchAnswer(items, results), first?.eventId);
  }

  private submit(
    request: FastifyRequest,
    events: ValidatedEvent[],
    query?: PostQuery,
  ): Promise<(IngestResult | Problem)[]> {
    const caller = request.caller as KeyHolder;
    const bytes = bodyOf(request).length;
    if (request.traceparent) for (const validated of events) validated.traceparent = request.traceparent;
    return query?.dryRun ? this.ingest.dryRun(caller, events, bytes) : this.ingest.accept(caller, events, bytes);
  }

  private send(request: FastifyRequest, reply: FastifyReply, json: string, eventId?: string): void {
    request.eventId = eventId;
    this.metrics.ingestSeconds.observe(reply.elapsedTime / 1000);
    void reply.type('application/json; charset=utf-8').send(json);
  }
}

/** `answers` has one entry for each item that was not refused on reading. */
function batchAnswer(items: (ValidatedEvent | Problem)[], answers: (IngestResult | Problem)[]): string {
  let next = 0;
  const results = items
    .map((item) => (item instanceof Problem ? item : answers[next++]))
    .map((result) =>
      result instanceof Problem ? JSON.stringify({ error: problemDto(result) }) : encodeResult(result as IngestResult),
    );
  return `{"results":[${results.join()}]}`;
}
