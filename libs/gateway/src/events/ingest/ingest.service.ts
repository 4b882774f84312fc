import { Injectable } from '@nestjs/common';
import { type Json, notFound, Problem } from '#contracts';
import { Pacer } from '#hooks';
import { Metrics, Vault } from '#platform';
import { KindCallerService } from '../../delivery/index.js';
import {
  ConfigCacheStore,
  ConfigChangesStore,
  ConfigConflictBackoff,
  type Sender,
  StatsBuffer,
  type TenantConfig,
  UsersStore,
} from '../../tenancy/index.js';
import { AdmissionService } from './admission.service.js';
import { bySession } from './by-session.js';
import { type Commit, CommitService } from './commit.service.js';
import { type IdempotencyClaim, idempotencyConflict, IdempotencyService } from './idempotency.service.js';
import { IngestContext, type ValidatedEvent } from './ingest-context.js';
import type { IngestResult } from './ingest-result.js';
import { SyncHooksService } from './sync-hooks.service.js';

/** Takes events from admission to their answers. */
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
  async accept(sender: Sender, arrivals: ValidatedEvent[], bytes: number): Promise<(IngestResult | Problem)[]> {
    this.admission.enter(sender.config, arrivals.length, bytes);
    try {
      if (arrivals.some(({ idempotency }) => idempotency)) return await this.acceptOnce(sender, arrivals);
      const contexts = arrivals.map((arrival) => this.createContext(sender.config, arrival));
      await this.pass(sender, contexts);
      return contexts.map((context) => context.toResult());
    } finally {
      this.admission.leave(sender.config, arrivals.length, bytes);
    }
  }

  /** The same for one event, whose refusal is thrown. */
  async acceptOne(sender: Sender, event: ValidatedEvent, bytes: number): Promise<IngestResult> {
    const [result] = await this.accept(sender, [event], bytes);
    if (result instanceof Problem) throw result;
    return result as IngestResult;
  }

  /** Fixes the event's user before any hook sees it, unless it has inherited one. Every way in comes through here. */
  createContext({ tenantId }: TenantConfig, arrival: ValidatedEvent, ticket?: IdempotencyClaim): IngestContext {
    const identify = (metadata: Json): string | null => this.users.identify(tenantId, metadata);
    const { event } = arrival;
    const userKey = event.userKey === undefined ? identify(event.metadata) : event.userKey;
    return new IngestContext({ ...arrival, event: { ...event, userKey } }, this.kinds, identify, this.vault, ticket);
  }

  /** For a caller with a passage of its own, which it reads afterwards. */
  async acceptContext(sender: Sender, context: IngestContext, bytes: number): Promise<void> {
    this.admission.enter(sender.config, 1, bytes);
    try {
      await this.pass(sender, [context]);
    } finally {
      this.admission.leave(sender.config, 1, bytes);
    }
  }

  /** The event that an earlier request with this key and body stored, if any. */
  async firstEventId(sender: Sender, { key, body }: { key: string; body: string }): Promise<string | undefined> {
    const eventId = await this.idempotency.eventIdOf(this.idempotency.ticket(sender.config.tenantId, key, body));
    // With nothing to commit, nothing else would notice a revoked key.
    if (eventId) await this.refresh(sender);
    return eventId;
  }

  /** Runs the blocking hooks only. */
  async dryRun(sender: Sender, arrivals: ValidatedEvent[], bytes: number): Promise<IngestResult[]> {
    const config = await this.refresh(sender);
    this.admission.enter(config, arrivals.length, bytes);
    try {
      const contexts = arrivals.map((arrival) => this.createContext(config, { ...arrival, dryRun: true }));
      await decideAll(contexts, config);
      return contexts.map((context) => context.toResult());
    } finally {
      this.admission.leave(config, arrivals.length, bytes);
    }
  }

  private async acceptOnce(sender: Sender, arrivals: ValidatedEvent[]): Promise<(IngestResult | Problem)[]> {
    const firstByKey = new Map<string, IngestContext>();
    const slots = arrivals.map((arrival) => {
      const { idempotency } = arrival;
      if (!idempotency) return this.createContext(sender.config, arrival);
      const first = firstByKey.get(idempotency.key);
      if (first) return first.validated.idempotency?.body === idempotency.body ? first : idempotencyConflict();
      const ticket = this.idempotency.ticket(sender.config.tenantId, idempotency.key, idempotency.body);
      const context = this.createContext(sender.config, arrival, ticket);
      firstByKey.set(idempotency.key, context);
      return context;
    });
    const tickets = [...firstByKey.values()].map(({ claim: ticket }) => ticket as IdempotencyClaim);
    try {
      await this.idempotency.claim(tickets);
      const fresh = [...new Set(slots)].filter(
        (slot): slot is IngestContext => slot instanceof IngestContext && !slot.claim?.result,
      );
      // With nothing to commit, nothing else would notice a revoked key.
      await (fresh.length > 0 ? this.pass(sender, fresh) : this.refresh(sender));
    } catch (error) {
      await this.idempotency.abandon(tickets);
      throw error;
    }
    this.idempotency.forget(tickets);
    return slots.map((slot) => (slot instanceof IngestContext ? (slot.claim?.result ?? slot.toResult()) : slot));
  }

  /** Decides and commits; if the configuration moved meanwhile, matches again and runs what is new. */
  private async pass(sender: Sender, contexts: IngestContext[]): Promise<void> {
    let { config } = sender;
    const { tenantId } = config;
    for (
      const race = new ConfigConflictBackoff(tenantId, this.changes);
      ;
      await race.wait(), config = await this.refresh(sender)
    ) {
      const current = config;
      if (contexts.some((context) => context.needsChain(current))) await decideAll(contexts, current);
      const commit: Commit = { tenantId, configVersion: config.version, events: [], deliveries: [] };
      if (contexts.length === 1) contexts[0]?.addTo(commit, config);
      else await addAll(contexts, commit, config);
      const syncWork = await this.commits.commit(commit);
      if (!syncWork) continue;
      config.confirmedAt = performance.now();
      for (const { sessionKey, touchesSession } of commit.events)
        if (touchesSession) config.touched(sessionKey as string);
      for (const { result } of contexts) {
        this.metrics.events.inc({ verdict: result.verdict });
        this.stats.accepted(tenantId, result);
      }
      if (syncWork.length > 0) await this.syncHooks.run(tenantId, contexts, syncWork);
      return;
    }
  }

  private async refresh(sender: Sender): Promise<TenantConfig> {
    const config = await this.configs.current(sender.config.tenantId);
    sender.recheck(config);
    if (!config) throw notFound('tenant', sender.config.tenantId);
    return config;
  }
}

/** Filters and patterns take no turns by themselves, so a batch gives way to other requests now and then. */
function decideAll(contexts: IngestContext[], config: TenantConfig): Promise<void> {
  if (contexts.length === 1) return (contexts[0] as IngestContext).decide(config);
  const pacer = new Pacer();
  return bySession(contexts, async (context) => {
    while (pacer.due) await pacer.pause();
    await context.decide(config, pacer);
  });
}

async function addAll(contexts: IngestContext[], commit: Commit, config: TenantConfig): Promise<void> {
  const pacer = new Pacer();
  for (const context of contexts) {
    if (pacer.due) await pacer.pause();
    context.addTo(commit, config);
  }
}
