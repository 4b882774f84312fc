// Decides when a message's events and its progress are written.
//
// Most stages have no hook that could decide anything, so their outcome is known beforehand. Their events are held back
// and committed together, just before the message does something that others can see: calls a hook, runs a command,
// starts a run, sends, waits or ends. That commit is refused if the tenant's configuration is not the one that the
// outcomes were foreseen under. Nothing has left the process by then, so the stages are run again from the saved
// progress, and this time each event is raised by itself.
//
// Progress is written late too. The steps since the last write can be repeated after a crash, because each event has
// an idempotency key. A message that may have been worked on before holds nothing back: an event that was stored then
// has an id and an outcome that must be read, not foreseen.

import type { MessageProgress } from '#chat';
import { Problem } from '#contracts';
import { Pacer } from '#hooks';
import { isDatabaseUnavailable } from '#platform';
import type { InternalEvent } from '../../delivery/index.js';
import { EventPublisherService, type IngestResult, IngestService, type ValidatedEvent } from '../../events/index.js';
import { Lease } from '../../infra/index.js';
import { ConfigCacheStore, TenantConfig } from '../../tenancy/index.js';
import { type ClaimedMessage, MessageQueueStore, weightOf } from './message-queue.store.js';

/** The events that were held back could not be committed as foreseen. */
export class ForesightFailed extends Error {}

export interface JournalServices {
  queue: MessageQueueStore;
  publisher: EventPublisherService;
  ingest: IngestService;
  configs: ConfigCacheStore;
  /** Whether this process works on so many of the tenant's messages that they must take turns. */
  isCrowded(tenantId: string): boolean;
}

/** One worker's pass over one message. */
export class MessageJournal {
  /** The result of the latest step. */
  latest: MessageProgress;
  /** Whether the step under way could come out differently if it were repeated, so that its result is written at once. */
  isUnrepeatable = false;
  private saved: MessageProgress;
  private mayForesee: boolean;
  private held?: { config: TenantConfig; events: ValidatedEvent[]; bytes: number };

  private constructor(
    private readonly services: JournalServices,
    readonly message: ClaimedMessage,
    private readonly lease: Lease,
    private readonly pacer: Pacer,
  ) {
    this.latest = this.saved = message.open();
    this.mayForesee = message.stalls === 0;
  }

  static async open(services: JournalServices, message: ClaimedMessage, lease: Lease): Promise<MessageJournal> {
    const pacer = new Pacer(message.tenantId);
    if (message.weight > 1 || services.isCrowded(message.tenantId)) await pacer.pause();
    return new MessageJournal(services, message, lease, pacer);
  }

  /** After ForesightFailed: gives the progress to go on from. */
  rewind(): MessageProgress {
    this.mayForesee = false;
    return (this.latest = this.saved);
  }

  /** Takes a step's result. Erasure reads the user from the row, and `/stop` the approval, so those cannot wait. */
  async record(progress: MessageProgress): Promise<void> {
    this.latest = progress;
    // Steps follow one another with no I/O between them, which adds up for a large message, or for very many.
    if (weightOf(progress) > 1 || this.services.isCrowded(this.message.tenantId)) await this.pacer.pause();
    if (this.isUnrepeatable || progress.approvalId || progress.userKey !== this.saved.userKey) await this.save();
  }

  async raise(event: InternalEvent): Promise<IngestResult> {
    const foreseen = this.mayForesee && (await this.holdBack(event));
    if (foreseen) return foreseen;
    await this.save();
    return this.services.publisher.raise(this.message.tenantId, event);
  }

  /** Commits the events that are held back. Afterwards the message may act, since its lease has been checked. */
  async commitEvents(): Promise<void> {
    const { held } = this;
    this.lease.check();
    if (!held) return;
    this.held = undefined;
    const { config, events, bytes } = held;
    const recheck = (current: TenantConfig | undefined): void => {
      if (current?.version !== config.version) throw new ForesightFailed();
    };
    const results = await this.services.ingest.accept({ config, recheck }, events, bytes).catch((error: unknown) => {
      // A refusal belongs to one stage, which deals with it when it meets it again.
      throw error instanceof Problem && !isDatabaseUnavailable(error) ? new ForesightFailed() : error;
    });
    if (results.some((result, index) => result instanceof Problem || result.eventId !== events[index]?.event.id))
      throw new ForesightFailed();
    this.lease.check();
  }

  /** Makes all that has happened durable. Throws if the message is no longer this worker's. */
  async save(): Promise<void> {
    await this.commitEvents();
    this.isUnrepeatable = false;
    if (this.latest === this.saved) return;
    if (!(await this.services.queue.save(this.message, this.latest))) throw this.lease.lose();
    this.saved = this.latest;
  }

  private async holdBack(internal: InternalEvent): Promise<IngestResult | undefined> {
    const { publisher, ingest, configs } = this.services;
    const { tenantId } = this.message;
    const config = this.held?.config ?? (await configs.cachedOrLoad(tenantId));
    const event = await publisher.validate(tenantId, internal);
    const result = ingest.foresee(config, event);
    if (!result) return undefined;
    this.held ??= { config, events: [], bytes: 0 };
    this.held.events.push(event);
    this.held.bytes += event.event.data.text.length + event.event.metadata.text.length;
    return result;
  }
}
