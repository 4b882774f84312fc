import { Injectable } from '@nestjs/common';
import { type Json, notFound, type Problem } from '#contracts';
import { Pacer } from '#hooks';
import { Metrics, Vault } from '#platform';
import { ConfigCacheStore } from '../../tenancy/configuration/config-cache.store.js';
import { ConfigChangesStore } from '../../tenancy/configuration/config-changes.store.js';
import type { Sender } from '../../tenancy/configuration/sender.js';
import type { TenantConfig } from '../../tenancy/configuration/tenant-config.js';
import { TalliesStore } from '../../tenancy/stats/tallies.store.js';
import { UsersStore } from '../../tenancy/users/users.store.js';
import { ConfigRace } from '../../tenancy/configuration/config-race.js';
import { KindCallerService } from '../../delivery/kinds/kind-caller.service.js';
import { AdmissionService } from './admission.service.js';
import { bySession } from './by-session.js';
import { type Commit, CommitService } from './commit.service.js';
import { conflict, IdempotencyService, type Ticket } from './idempotency.service.js';
import { type Arrival, Passage } from './passage.js';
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
    private readonly tallies: TalliesStore,
  ) {}

  /** Stores the events in one commit, in order. Gives each one's answer as JSON text, or why it was refused. */
  async accept(sender: Sender, arrivals: Arrival[], bytes: number): Promise<(string | Problem)[]> {
    this.admission.enter(sender.config, arrivals.length, bytes);
    try {
      if (arrivals.some(({ idempotency }) => idempotency)) return await this.acceptOnce(sender, arrivals);
      const passages = arrivals.map((arrival) => this.passageOf(sender.config, arrival));
      await this.pass(sender, passages);
      return passages.map((passage) => passage.answer());
    } finally {
      this.admission.leave(sender.config, arrivals.length, bytes);
    }
  }

  /** Fixes the event's user before any hook sees it, unless it has inherited one. Every way in comes through here. */
  passageOf({ tenantId }: TenantConfig, arrival: Arrival, ticket?: Ticket): Passage {
    const identify = (metadata: Json): string | null => this.users.identify(tenantId, metadata);
    const { event } = arrival;
    const userKey = event.userKey === undefined ? identify(event.metadata) : event.userKey;
    return new Passage({ ...arrival, event: { ...event, userKey } }, this.kinds, identify, this.vault, ticket);
  }

  /** For a caller with a passage of its own, which it reads afterwards. */
  async acceptPassage(sender: Sender, passage: Passage, bytes: number): Promise<void> {
    this.admission.enter(sender.config, 1, bytes);
    try {
      await this.pass(sender, [passage]);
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
  async rehearse(sender: Sender, arrivals: Arrival[], bytes: number): Promise<string[]> {
    const config = await this.refresh(sender);
    this.admission.enter(config, arrivals.length, bytes);
    try {
      const passages = arrivals.map((arrival) => this.passageOf(config, { ...arrival, dryRun: true }));
      await decideAll(passages, config);
      return passages.map((passage) => passage.answer());
    } finally {
      this.admission.leave(config, arrivals.length, bytes);
    }
  }

  private async acceptOnce(sender: Sender, arrivals: Arrival[]): Promise<(string | Problem)[]> {
    const firstByKey = new Map<string, Passage>();
    const slots = arrivals.map((arrival) => {
      const { idempotency } = arrival;
      if (!idempotency) return this.passageOf(sender.config, arrival);
      const first = firstByKey.get(idempotency.key);
      if (first) return first.arrival.idempotency?.body === idempotency.body ? first : conflict();
      const ticket = this.idempotency.ticket(sender.config.tenantId, idempotency.key, idempotency.body);
      const passage = this.passageOf(sender.config, arrival, ticket);
      firstByKey.set(idempotency.key, passage);
      return passage;
    });
    const tickets = [...firstByKey.values()].map(({ ticket }) => ticket as Ticket);
    try {
      await this.idempotency.claim(tickets);
      const fresh = [...new Set(slots)].filter(
        (slot): slot is Passage => slot instanceof Passage && !slot.ticket?.result,
      );
      // With nothing to commit, nothing else would notice a revoked key.
      await (fresh.length > 0 ? this.pass(sender, fresh) : this.refresh(sender));
    } catch (error) {
      await this.idempotency.abandon(tickets);
      throw error;
    }
    this.idempotency.forget(tickets);
    return slots.map((slot) => (slot instanceof Passage ? (slot.ticket?.result ?? slot.answer()) : slot));
  }

  /** Decides and commits; if the configuration moved meanwhile, matches again and runs what is new. */
  private async pass(sender: Sender, passages: Passage[]): Promise<void> {
    let { config } = sender;
    const { tenantId } = config;
    for (
      const race = new ConfigRace(tenantId, this.changes);
      ;
      await race.lost(), config = await this.refresh(sender)
    ) {
      const current = config;
      if (passages.some((passage) => passage.needsChain(current))) await decideAll(passages, current);
      const commit: Commit = { tenantId, configVersion: config.version, events: [], deliveries: [] };
      if (passages.length === 1) passages[0]?.addTo(commit, config);
      else await addAll(passages, commit, config);
      const syncWork = await this.commits.commit(commit);
      if (!syncWork) continue;
      config.confirmedAt = performance.now();
      for (const { sessionKey, touchesSession } of commit.events)
        if (touchesSession) config.touched(sessionKey as string);
      for (const { result } of passages) {
        this.metrics.events.inc({ verdict: result.verdict });
        this.tallies.accepted(tenantId, result);
      }
      if (syncWork.length > 0) await this.syncHooks.run(tenantId, passages, syncWork);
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
function decideAll(passages: Passage[], config: TenantConfig): Promise<void> {
  if (passages.length === 1) return (passages[0] as Passage).decide(config);
  const pacer = new Pacer();
  return bySession(passages, async (passage) => {
    while (pacer.due) await pacer.pause();
    await passage.decide(config, pacer);
  });
}

async function addAll(passages: Passage[], commit: Commit, config: TenantConfig): Promise<void> {
  const pacer = new Pacer();
  for (const passage of passages) {
    if (pacer.due) await pacer.pause();
    passage.addTo(commit, config);
  }
}
