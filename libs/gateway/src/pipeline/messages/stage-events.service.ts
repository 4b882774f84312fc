import { Injectable } from '@nestjs/common';
import { type MessageProgress, readReply, type StageEvent, type StageRuling, type Step } from '#chat';
import { type HookEvent, Json } from '#contracts';
import type { ChainResult } from '#hooks';
import { eventOf } from '../../events/event-row.js';
import { EventsStore } from '../../events/events.store.js';
import type { HeldMessage } from '../../messages/message-queue.store.js';
import { RaisingService } from '../raising.service.js';
import { answerOf } from '../runs/ruling.js';

/** Raises the stages' events. */
@Injectable()
export class StageEventsService {
  constructor(
    private readonly raising: RaisingService,
    private readonly events: EventsStore,
  ) {}

  async raise(message: HeldMessage, step: Step, event: StageEvent, progress: MessageProgress): Promise<StageRuling> {
    const { id, tenantId, ownerId } = message;
    const { sessionKey, runId, agent, traceparent } = progress;
    const { type, data } = event;
    const answer = await this.raising.raise(tenantId, {
      type,
      sessionKey,
      data,
      metadata: event.metadata,
      reply: event.reply ? readReply(event.reply) : undefined,
      // A run's memory finds its answer by this.
      actor: step === 'said' && runId ? { type: 'run', id: runId, name: agent as string } : progress.actor,
      ownerId,
      traceparent,
      idempotencyKey: `${id}:${step}`,
      settle: (result) => settled(result, event),
    });
    const { eventId, ruling, metadata } = answerOf(answer, data);
    const reply = Json.trusted(answer).get('reply');
    return {
      ...ruling,
      eventId,
      data: Json.trusted(ruling.data),
      // A block may have come before a redaction, which only the stored event has had. Later events get that copy.
      metadata: ruling.verdict === 'block' ? eventOf(await this.events.find(tenantId, eventId)).metadata : metadata,
      reply: reply?.kind === 'object' ? reply : null,
    };
  }
}

function settled(result: ChainResult, { final, settle }: StageEvent): ChainResult {
  const muted = result.verdict !== 'block' && result.trace.some(({ verdict, shadow }) => verdict === 'mute' && !shadow);
  const mend = (event: HookEvent): HookEvent => {
    const metadata = settle(event.metadata, muted);
    return metadata === event.metadata ? event : { ...event, metadata };
  };
  const overruled = final && result.verdict !== 'allow' ? { reason: null } : {};
  const { stored } = result;
  return {
    ...result,
    ...overruled,
    verdict: final ? 'allow' : result.verdict,
    event: mend(result.event),
    stored: stored && { ...stored, ...overruled, event: mend(stored.event) },
  };
}
