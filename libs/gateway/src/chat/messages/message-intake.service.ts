import { Inject, Injectable } from '@nestjs/common';
import { type Album, type ChatMessage, firstProgress, isUrgent, type MessageProgress } from '#chat';
import { checkEventData, invalidField, Json, newId, Problem } from '#contracts';
import { type Log, type Settings, Vault } from '#platform';
import { idempotencyConflict } from '../../events/index.js';
import { LOG, SETTINGS } from '../../infra/index.js';
import { UsersStore } from '../../tenancy/index.js';
import { HeldUpStore } from './held-up.store.js';
import { MessageQueueStore } from './message-queue.store.js';
import { MessageWorkerService } from './message-worker.service.js';
import { Outbox } from './outbox.js';

export interface IntakeOptions {
  /** A message with a key that the tenant has had in the last 24 hours is dropped. Start it with the channel's id. */
  repeatKey?: string;
  /** What a repeat must equal, if anything. */
  essence?: string;
  /** The key that may follow the message. Unset: its actor. */
  ownerId?: string;
  traceparent?: string;
  /** The message is only the first part of this. */
  album?: Album;
}

/** The session's own queue is full, and not its tenant's. */
export class SessionFull extends Problem {}

/** Commits incoming messages to their sessions' queues. */
@Injectable()
export class MessageIntakeService {
  constructor(
    private readonly queue: MessageQueueStore,
    private readonly worker: MessageWorkerService,
    private readonly users: UsersStore,
    private readonly heldUp: HeldUpStore,
    private readonly outbox: Outbox,
    private readonly vault: Vault,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** Resolves once it is committed. Throws a Problem: `rate_limited` when the queue is full, or a 400 or 413. */
  async accept(
    tenantId: string,
    message: ChatMessage,
    options: IntakeOptions = {},
  ): Promise<{ id: string; repeated: boolean }> {
    const { repeatKey, essence, ownerId = message.actor.id, traceparent, album } = options;
    const userKey = this.users.identify(tenantId, message.metadata);
    const progress = { ...firstProgress(message), userKey, traceparent, album };
    this.check(message, progress.metadata);
    const id = newId('msg');
    const fingerprint = repeatKey && essence && this.digest(tenantId, repeatKey, essence);
    const row = {
      id,
      tenant: tenantId,
      owner: ownerId,
      repeatKey: repeatKey && this.digest(tenantId, repeatKey),
      fingerprint,
      inLine: album !== undefined || !isUrgent(message),
    };
    const result = await this.worker.enqueue(row, progress);
    if (result.outcome === 'repeat') {
      if (fingerprint && fingerprint !== result.fingerprint) throw idempotencyConflict();
      return { id: result.id, repeated: true };
    }
    if (result.outcome === 'queued') await this.tellIfHeldUp(tenantId, id, progress);
    else if (result.outcome !== 'leased') throw this.full(result.outcome);
    return { id, repeated: false };
  }

  hasHad(tenantId: string, repeatKey: string): Promise<boolean> {
    return this.queue.has(tenantId, this.digest(tenantId, repeatKey));
  }

  /** Never throws: the message is committed, and goes on without the notice. */
  private async tellIfHeldUp(tenantId: string, messageId: string, progress: MessageProgress): Promise<void> {
    const { origin, sessionKey, userKey } = progress;
    if (origin.type !== 'channel') return;
    try {
      const holdUp = await this.heldUp.find(tenantId, messageId, progress);
      if (!holdUp || !(await this.heldUp.claimNotice(holdUp, progress))) return;
      const to = { tenantId, messageId, sessionKey, userKey, origin, eventId: holdUp.eventId };
      await this.outbox.queueReply(to, `held:${messageId}`, { text: holdUp.notice, source: 'plugin' });
    } catch (error) {
      this.log.warn({ err: error, tenantId, messageId }, 'could not tell a chat what its message waits for');
    }
  }

  /** What would make its first event be refused is refused now, while the sender can still hear of it. */
  private check({ sessionKey, content }: ChatMessage, metadata: string): void {
    const { sessionKeyBytes, eventBytes } = this.settings.limits;
    if (Buffer.byteLength(sessionKey) > sessionKeyBytes || sessionKey.includes('\0') || !sessionKey.isWellFormed())
      throw invalidField('sessionKey', `sessionKey must be at most ${sessionKeyBytes} bytes of UTF-8, with no NUL`);
    const data = Json.of({ role: 'user', content });
    if (content.kind === 'null' || checkEventData('message.receive', data).length > 0)
      throw invalidField('content', 'content must be text, or a list of parts that are objects or text');
    if (Buffer.byteLength(data.text) + Buffer.byteLength(metadata) > eventBytes)
      throw new Problem('too_large', `the message's event would be larger than ${eventBytes} bytes`);
  }

  private full(what: 'tenant full' | 'session full'): Problem {
    const { unfinishedMessages, sessionMessages } = this.settings.limits;
    const limit =
      what === 'tenant full' ? `tenant may have ${unfinishedMessages}` : `session may have ${sessionMessages}`;
    const Refusal = what === 'session full' ? SessionFull : Problem;
    return new Refusal('rate_limited', `a ${limit} unfinished messages; wait for some to end`, {
      retryAfterSeconds: 5,
    });
  }

  /** Keyed, since a plain hash would let text that the hooks redact be guessed. */
  private digest(...parts: string[]): string {
    return this.vault.digest(JSON.stringify(parts)).toString('base64url', 0, 32);
  }
}
