import { Injectable } from '@nestjs/common';
import { type MessageProgress, readReply, type StageEvent, type StageRuling, type Step } from '#chat';
import type { HookEvent } from '#contracts';
import type { ChainResult } from '#hooks';
import { decisionFrom } from '../../agents/index.js';
import { causesOfMessage } from '../../delivery/index.js';
import { EventPublisherService, EventsStore } from '../../events/index.js';
import { ConfigCacheStore, eventOf, recordPatterns, UsersStore } from '../../tenancy/index.js';
import type { LeasedMessage } from './message-queue.store.js';

/** Raises the event of each stage of a message, and returns what the blocking hooks decided. */
@Injectable()
export class StageEventsService {
  constructor(
    private readonly publisher: EventPublisherService,
    private readonly events: EventsStore,
    private readonly users: UsersStore,
    private readonly configs: ConfigCacheStore,
  ) {}

  async raise(message: LeasedMessage, step: Step, event: StageEvent, progress: MessageProgress): Promise<StageRuling> {
    const { id, tenantId, ownerId } = message;
    const { sessionKey, runId, agent, traceparent, userKey = null } = progress;
    const { type, data } = event;
    const answer = await this.publisher.raise(tenantId, {
      type,
      sessionKey,
      data,
      metadata: event.metadata,
      userKey,
      producerId: id,
      reply: event.reply ? readReply(event.reply) : undefined,
      // Conversation memory finds a run's answer by this actor.
      actor: step === 'said' && runId ? { type: 'run', id: runId, name: agent as string } : progress.actor,
      messageId: id,
      ownerId,
      causes: causesOfMessage(id, progress),
      traceparent,
      idempotencyKey: `${id}:${step}`,
      finalize: (result) => {
        const suppliedUserKey = userKey === null && result.event.userKey;
        return finalizeResult(
          result,
          event,
          suppliedUserKey ? (userId) => this.users.keyOf(tenantId, userId) === suppliedUserKey : undefined,
        );
      },
    });
    const { eventId, metadata, reply, trace } = answer;
    const mayBeSupplied = userKey === null && trace.length > 0;
    return {
      ...decisionFrom(answer, data),
      eventId,
      userKey: mayBeSupplied ? (await this.users.ofEvent(tenantId, eventId))?.key : undefined,
      masks: recordPatterns(this.configs.cached(tenantId) ?? (await this.configs.required(tenantId))),
      data: answer.data ?? data,
      // A block can end the chain before a redacting hook, and then only the stored event is redacted. Use that copy.
      metadata: answer.verdict === 'block' ? eventOf(await this.events.find(tenantId, eventId)).metadata : metadata,
      reply,
    };
  }
}

/** Lets the stage correct the metadata before it is stored. An event that only reports a fact is always allowed. */
function finalizeResult(
  result: ChainResult,
  { final, settle }: StageEvent,
  isSender?: (userId: string) => boolean,
): ChainResult {
  const muted = result.verdict !== 'block' && result.trace.some(({ verdict, shadow }) => verdict === 'mute' && !shadow);
  const finalizeEvent = (event: HookEvent): HookEvent => {
    const metadata = settle(event.metadata, muted, isSender);
    return metadata === event.metadata ? event : { ...event, metadata };
  };
  const overruled = final && result.verdict !== 'allow' ? { reason: null } : {};
  const { stored } = result;
  return {
    ...result,
    ...overruled,
    verdict: final ? 'allow' : result.verdict,
    event: finalizeEvent(result.event),
    stored: stored && { ...stored, ...overruled, event: finalizeEvent(stored.event) },
  };
}
