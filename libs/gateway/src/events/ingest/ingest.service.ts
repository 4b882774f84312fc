import { Injectable } from '@nestjs/common';
import { type Json, notFound, Problem } from '#contracts';
import { Pacer } from '#hooks';
import { Metrics, Vault } from '#platform';
import { KindCallerService } from '../../delivery/index.js';
import {
  ConfigCacheStore,
  ConfigChangesStore,
  ConfigConflictBackoff,
  type EventSender,
  StatsBuffer,
  type TenantConfig,
  UsersStore,
} from '../../tenancy/index.js';
import { AdmissionService } from './admission.service.js';
import { type Commit, CommitService } from './commit.service.js';
import { type IdempotencyClaim, idempotencyConflict, IdempotencyService } from './idempotency.service.js';
import { bySession, IngestContext, type ValidatedEvent } from './ingest-context.js';
import type { IngestResult } from './ingest-result.js';
import { SyncHooksService } from './sync-hooks.service.js';

/**
 * The way in for every event but a notice, whether it is posted or raised inside Hookline. An event is admitted, claims
 * its idempotency key, passes its blocking hooks, is committed with its deliveries, and then waits for its sync hooks.
 */
@Injectable()
export class IngestService {
  constructor(
    private readonly admission: AdmissionService,
    private readonly idempotency: IdempotencyService,
    private readonly configs: ConfigCacheStore,
    private readonly changes: ConfigChangesStore,
    private readonly kinds: KindCallerService,
    private readonly users: UsersStore,
    private readonly vault: Vault,
    private readonly commits: CommitService,
    private readonly syncHooks: SyncHooksService,
    private readonly metrics: Metrics,
    private readonly stats: StatsBuffer,
  ) {}

  /** Stores the events in one commit, in order. Gives each one's result, or why it was refused. */
  accept(sender: EventSender, events: ValidatedEvent[], bytes: number): Promise<(IngestResult | Problem)[]> {
    return this.admission.admit(sender.config, events.length, bytes, async () => {
      if (events.some(({ idempotency }) => idempotency)) return await this.acceptWithKeys(sender, events);
      const contexts = events.map((validated) => this.createContext(sender.config, validated));
      await this.decideAndCommit(sender, contexts);
      return contexts.map((context) => context.toResult());
    });
  }

  /** The same for one event, whose refusal is thrown. */
  async acceptOne(sender: EventSender, event: ValidatedEvent, bytes: number): Promise<IngestResult> {
    const [result] = await this.accept(sender, [event], bytes);
    if (result instanceof Problem) throw result;
    return result as IngestResult;
  }

  /** The result that the event will have under this configuration, if no hook runs while its sender waits. */
  foresee(config: TenantConfig, event: ValidatedEvent): IngestResult | undefined {
    const context = this.createContext(config, event);
    const hasSyncHook = config.hooksFor(event.event.type).delivering.some(({ mode }) => mode === 'sync');
    return hasSyncHook || context.needsChain(config) ? undefined : context.toResult();
  }

  /** Fixes the event's user before any hook sees it, unless it has inherited one. Every way in comes through here. */
  private createContext(
    { tenantId }: TenantConfig,
    validated: ValidatedEvent,
    claim?: IdempotencyClaim,
  ): IngestContext {
    const identify = (metadata: Json): string | null => this.users.identify(tenantId, metadata);
    const { event } = validated;
    const userKey = event.userKey === undefined ? identify(event.metadata) : event.userKey;
    return new IngestContext({ ...validated, event: { ...event, userKey } }, this.kinds, identify, this.vault, claim);
  }

  /** For a caller that needs more than the result, such as the event as it was stored. The event has no idempotency key. */
  async acceptWithContext(sender: EventSender, event: ValidatedEvent, bytes: number): Promise<IngestContext> {
    const context = this.createContext(sender.config, event);
    await this.admission.admit(sender.config, 1, bytes, () => this.decideAndCommit(sender, [context]));
    return context;
  }

  /** The event that an earlier request with this key and body stored, if any. */
  async firstEventId(sender: EventSender, { key, body }: { key: string; body: string }): Promise<string | undefined> {
    const eventId = await this.idempotency.eventIdOf(this.idempotency.newClaim(sender.config.tenantId, key, body));
    // A commit would notice that the sender's key has been revoked. A repeat makes none, so it must check.
    if (eventId) await this.refresh(sender);
    return eventId;
  }

  /** Runs the blocking hooks only. */
  async dryRun(sender: EventSender, events: ValidatedEvent[], bytes: number): Promise<IngestResult[]> {
    const config = await this.refresh(sender);
    return this.admission.admit(config, events.length, bytes, async () => {
      const contexts = events.map((validated) => this.createContext(config, { ...validated, dryRun: true }));
      await decideAll(contexts, config);
      return contexts.map((context) => context.toResult());
    });
  }

  private async acceptWithKeys(sender: EventSender, events: ValidatedEvent[]): Promise<(IngestResult | Problem)[]> {
    const firstByKey = new Map<string, IngestContext>();
    const entries = events.map((validated) => {
      const { idempotency } = validated;
      if (!idempotency) return this.createContext(sender.config, validated);
      const first = firstByKey.get(idempotency.key);
      if (first) return first.validated.idempotency?.body === idempotency.body ? first : idempotencyConflict();
      const claim = this.idempotency.newClaim(sender.config.tenantId, idempotency.key, idempotency.body);
      const context = this.createContext(sender.config, validated, claim);
      firstByKey.set(idempotency.key, context);
      return context;
    });
    const claims = [...firstByKey.values()].map(({ claim }) => claim as IdempotencyClaim);
    try {
      await this.idempotency.claim(claims);
      const fresh = [...new Set(entries)].filter(
        (entry): entry is IngestContext => entry instanceof IngestContext && !entry.claim?.result,
      );
      // A commit would notice that the sender's key has been revoked. A repeat makes none, so it must check.
      await (fresh.length > 0 ? this.decideAndCommit(sender, fresh) : this.refresh(sender));
    } catch (error) {
      await this.idempotency.abandon(claims);
      throw error;
    }
    this.idempotency.forget(claims);
    return entries.map((entry) => (entry instanceof IngestContext ? (entry.claim?.result ?? entry.toResult()) : entry));
  }

  /** If the commit finds that the tenant's configuration has changed, the events are matched again, and new hooks run. */
  private async decideAndCommit(sender: EventSender, contexts: IngestContext[]): Promise<void> {
    let { config } = sender;
    const { tenantId } = config;
    const backoff = new ConfigConflictBackoff(tenantId, this.changes);
    for (;;) {
      const current = config;
      if (contexts.some((context) => context.needsChain(current))) await decideAll(contexts, current);
      const commit: Commit = { tenantId, configVersion: config.version, events: [], deliveries: [] };
      if (contexts.length === 1) contexts[0]?.addTo(commit, config);
      else await addAll(contexts, commit, config);
      const syncWork = await this.commits.commit(commit);
      if (!syncWork) {
        await backoff.wait();
        config = await this.refresh(sender);
        continue;
      }
      config.confirmedAt = performance.now();
      for (const { sessionKey, touchesSession } of commit.events)
        if (touchesSession) config.markSessionTouched(sessionKey as string);
      for (const { result } of contexts) {
        this.metrics.events.inc({ verdict: result.verdict });
        this.stats.countEvent(tenantId, result);
      }
      if (syncWork.length > 0) await this.syncHooks.run(tenantId, contexts, syncWork);
      return;
    }
  }

  private async refresh(sender: EventSender): Promise<TenantConfig> {
    const config = await this.configs.current(sender.config.tenantId);
    sender.recheck(config);
    if (!config) throw notFound('tenant', sender.config.tenantId);
    return config;
  }
}

/** A batch is one task, so it has the free time of one event. */
function decideAll(contexts: IngestContext[], config: TenantConfig): Promise<void> {
  const pacer = new Pacer(config.tenantId);
  if (contexts.length === 1) return (contexts[0] as IngestContext).decide(config, pacer);
  return bySession(contexts, async (context) => {
    while (pacer.due) await pacer.pause();
    await context.decide(config, pacer);
  });
}

async function addAll(contexts: IngestContext[], commit: Commit, config: TenantConfig): Promise<void> {
  const pacer = new Pacer(config.tenantId);
  for (const context of contexts) {
    if (pacer.due) await pacer.pause();
    context.addTo(commit, config);
  }
}
