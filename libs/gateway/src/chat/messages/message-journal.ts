// Decides when a message's events and its progress are written.
//
// Most stages have no hook that could decide anything, so their outcome can be predicted. Their events are deferred,
// and committed together just before the message does something that others can see: calls a hook, runs a command,
// starts a run, sends, waits or ends. That commit is refused if the tenant's configuration has changed since the
// prediction. Nothing has left the process by then, so those stages are run again, and this time each event is raised
// by itself.
//
// Progress is written late too. The steps since the last write can be repeated after a crash, because each event has
// an idempotency key. A message that may have been worked on before defers no event: one that was stored then has an id
// and an outcome that must be read, not predicted.

import type { MessageProgress } from '#chat';
import { Problem } from '#contracts';
import { Pacer } from '#hooks';
import { isDatabaseUnavailable } from '#platform';
import type { InternalEvent } from '../../delivery/index.js';
import { EventPublisherService, type IngestResult, IngestService, type ValidatedEvent } from '../../events/index.js';
import { Lease } from '../../infra/index.js';
import { ConfigCacheStore, TenantConfig } from '../../tenancy/index.js';
import { type ClaimedMessage, MessageQueueStore, weightOf } from './message-queue.store.js';

/** Past this they are committed at once: a large message's events would each be in memory several times over. */
const MAX_DEFERRED_BYTES = 128 * 1024;

/** The deferred events could not be committed as predicted. */
export class PredictionFailed extends Error {}

interface DeferredEvents {
  /** What their outcomes were predicted under. */
  config: TenantConfig;
  /** The progress before the first of them. */
  before: MessageProgress;
  events: ValidatedEvent[];
  bytes: number;
}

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
  private mayDefer: boolean;
  private deferred?: DeferredEvents;

  private constructor(
    private readonly services: JournalServices,
    readonly message: ClaimedMessage,
    private readonly lease: Lease,
    private readonly pacer: Pacer,
  ) {
    this.latest = this.saved = message.open();
    this.mayDefer = message.stalls === 0;
  }

  static async open(services: JournalServices, message: ClaimedMessage, lease: Lease): Promise<MessageJournal> {
    const pacer = new Pacer(message.tenantId);
    if (message.weight > 1 || services.isCrowded(message.tenantId)) await pacer.pause();
    return new MessageJournal(services, message, lease, pacer);
  }

  /**
   * Takes a step's result. Some results are written at once: erasure reads the user from the row, `/stop` reads the
   * approval, and a step that failed might succeed if it were repeated after the failure has been reported.
   */
  async record(progress: MessageProgress): Promise<void> {
    this.latest = progress;
    // Steps follow one another with no I/O between them, which adds up for a large message, or for very many.
    if (weightOf(progress) > 1 || this.services.isCrowded(this.message.tenantId)) await this.pacer.pause();
    const { approvalId, failure, userKey } = progress;
    if (this.isUnrepeatable || approvalId || failure || userKey !== this.saved.userKey) await this.save();
  }

  async raise(event: InternalEvent): Promise<IngestResult> {
    if (this.deferred && this.deferred.bytes > MAX_DEFERRED_BYTES) await this.commitEvents();
    const predicted = this.mayDefer && (await this.defer(event));
    if (predicted) return predicted;
    await this.save();
    return this.services.publisher.raise(this.message.tenantId, event);
  }

  /**
   * Commits the deferred events. Afterwards the message may act, since its lease has been checked. If it throws
   * PredictionFailed, go on from `latest`, which has been rewound to before those events.
   */
  async commitEvents(): Promise<void> {
    const { deferred } = this;
    this.lease.check();
    if (!deferred) return;
    this.deferred = undefined;
    if (!(await this.tryCommit(deferred))) {
      // No further back: if the message has been erased, so have the keys that keep a hook from being called again.
      this.latest = deferred.before;
      this.mayDefer = false;
      throw new PredictionFailed();
    }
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

  /** Whether all the events were stored, and as new ones. */
  private async tryCommit({ config, events, bytes }: DeferredEvents): Promise<boolean> {
    const recheck = (current: TenantConfig | undefined): void => {
      if (current?.version !== config.version) throw new PredictionFailed();
    };
    try {
      const results = await this.services.ingest.accept({ config, recheck }, events, bytes);
      return results.every((result, at) => !(result instanceof Problem) && result.eventId === events[at]?.event.id);
    } catch (error) {
      // A refusal belongs to one stage, which deals with it when it meets it again.
      const isRefusal = error instanceof Problem && !isDatabaseUnavailable(error);
      if (isRefusal || error instanceof PredictionFailed) return false;
      throw error;
    }
  }

  /** Undefined if the event's outcome cannot be predicted. */
  private async defer(internal: InternalEvent): Promise<IngestResult | undefined> {
    const { publisher, ingest, configs } = this.services;
    const { tenantId } = this.message;
    const config = this.deferred?.config ?? (await configs.cachedOrLoad(tenantId));
    const event = await publisher.validate(tenantId, internal);
    const result = ingest.predict(config, event);
    if (!result) return undefined;
    this.deferred ??= { config, before: this.latest, events: [], bytes: 0 };
    this.deferred.events.push(event);
    this.deferred.bytes += event.event.data.text.length + event.event.metadata.text.length;
    return result;
  }
}
