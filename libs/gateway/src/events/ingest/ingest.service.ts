import { Inject, Injectable } from '@nestjs/common';
import { type Json, notFound, Problem } from '#contracts';
import { type ChainResult, Pacer } from '#hooks';
import { type Log, Metrics, Vault } from '#platform';
import { KindCallerService } from '../../delivery/index.js';
import { LOG } from '../../infra/index.js';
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
import { type Commit, type CommitResult, CommitService, MAX_DELIVERIES_PER_COMMIT } from './commit.service.js';
import { type IdempotencyClaim, idempotencyConflict, IdempotencyService } from './idempotency.service.js';
import { bySession, IngestContext, type ValidatedEvent } from './ingest-context.js';
import type { IngestResult } from './ingest-result.js';
import { ScreeningService } from './screening.service.js';
import { SyncHooksService } from './sync-hooks.service.js';

/**
 * The way in for every event but a notice, whether it is posted or raised inside Hookline. An event is admitted,
 * passes its blocking hooks, is committed with its deliveries and its idempotency key, and then waits for its sync hooks.
 */
@Injectable()
export class IngestService {
  constructor(
    private readonly admission: AdmissionService,
    private readonly screening: ScreeningService,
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
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** Stores the events in order. Gives each one's result, or why it was refused. */
  accept(sender: EventSender, events: ValidatedEvent[], bytes: number): Promise<(IngestResult | Problem)[]> {
    return this.admission.admit(sender.config, events.length, bytes, async () => {
      const entries = this.createContexts(sender.config, events);
      const contexts = entries.filter((entry) => entry instanceof IngestContext);
      await this.decideAndCommit(sender, contexts.length === 1 ? contexts : [...new Set(contexts)]);
      return entries.map((entry) => (entry instanceof Problem ? entry : entry.outcome()));
    });
  }

  /** The same for one event, whose refusal is thrown. */
  async acceptOne(sender: EventSender, event: ValidatedEvent, bytes: number): Promise<IngestResult> {
    const [result] = await this.accept(sender, [event], bytes);
    if (result instanceof Problem) throw result;
    return result as IngestResult;
  }

  /** The result that the event will have under this configuration, if no hook runs while its sender waits. */
  predict(config: TenantConfig, event: ValidatedEvent): IngestResult | undefined {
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
    const { event } = validated;
    const identify = (metadata: Json): string | null => this.users.identify(tenantId, metadata, event.customerId);
    const userKey = event.userKey === undefined ? identify(event.metadata) : event.userKey;
    return new IngestContext({ ...validated, event: { ...event, userKey } }, this.kinds, identify, this.vault, claim);
  }

  /** For a caller that needs more than the result, such as the event as it was stored. The event has no idempotency key. */
  async acceptWithContext(sender: EventSender, event: ValidatedEvent, bytes: number): Promise<IngestContext> {
    const context = this.createContext(sender.config, event);
    await this.admission.admit(sender.config, 1, bytes, () => this.decideAndCommit(sender, [context]));
    if (context.problem) throw context.problem;
    return context;
  }

  /**
   * The same for an event and the stage that follows it, which share a commit. `follow` makes that stage from what the
   * hooks made of the event, and is asked again if those change before the commit.
   */
  async acceptStages(
    sender: EventSender,
    event: ValidatedEvent,
    bytes: number,
    follow?: (result: ChainResult) => ValidatedEvent | undefined,
  ): Promise<[IngestContext, IngestContext?]> {
    if (!follow) return [await this.acceptWithContext(sender, event, bytes)];
    const first = this.createContext(sender.config, event);
    let second: IngestContext | undefined;
    let followed: ChainResult | undefined;
    const withFollower = async (config: TenantConfig): Promise<IngestContext[]> => {
      const { result } = first;
      // Its own hooks have just run again, so a follower that still fits is not asked about twice.
      if (followed?.verdict !== result.verdict || followed.event.data.text !== result.event.data.text) {
        const next = follow(result);
        second =
          next && this.createContext(config, { ...next, event: { ...next.event, userKey: result.event.userKey } });
        if (second) second.customer = first.customer;
        if (second?.needsChain(config)) await second.decide(config, new Pacer(config.tenantId));
      }
      followed = result;
      return second ? [first, second] : [first];
    };
    await this.admission.admit(sender.config, 2, bytes, () => this.decideAndCommit(sender, [first], withFollower));
    const problem = first.problem ?? second?.problem;
    if (problem) throw problem;
    return [first, second];
  }

  /** Runs one event's blocking hooks as a dry run, for a caller that has itself been admitted. */
  async decideOnly(config: TenantConfig, event: ValidatedEvent): Promise<IngestContext> {
    const context = this.createContext(config, { ...event, dryRun: true });
    if (context.needsChain(config)) await context.decide(config, new Pacer(config.tenantId));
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
  async dryRun(sender: EventSender, events: ValidatedEvent[], bytes: number): Promise<(IngestResult | Problem)[]> {
    const config = await this.refresh(sender);
    return this.admission.admit(config, events.length, bytes, async () => {
      const contexts = events.map((validated) => this.createContext(config, { ...validated, dryRun: true }));
      const misfits = await this.screening.findMisfits(config, contexts);
      await decideAll(
        contexts.filter((context) => !misfits.has(context)),
        config,
      );
      return contexts.map((context) => misfits.get(context) ?? context.toResult());
    });
  }

  /** Events of one batch with the same idempotency key and body share a context. */
  private createContexts(config: TenantConfig, events: ValidatedEvent[]): (IngestContext | Problem)[] {
    let firstByKey: Map<string, IngestContext> | undefined;
    return events.map((validated) => {
      const { idempotency } = validated;
      if (!idempotency) return this.createContext(config, validated);
      const first = firstByKey?.get(idempotency.key);
      if (first) return first.validated.idempotency?.body === idempotency.body ? first : idempotencyConflict();
      const claim = this.idempotency.newClaim(config.tenantId, idempotency.key, idempotency.body);
      const context = this.createContext(config, validated, claim);
      if (events.length > 1) (firstByKey ??= new Map()).set(idempotency.key, context);
      return context;
    });
  }

  /**
   * Goes round again in three cases. If the configuration or a customer has changed, the events are matched again, and
   * new hooks run. If an idempotency key is in use, the keys are claimed, which finds the repeats. And if the events
   * have too many deliveries for one commit, the rest follow in the next.
   */
  private async decideAndCommit(
    sender: EventSender,
    contexts: IngestContext[],
    withFollower?: (config: TenantConfig) => Promise<IngestContext[]>,
  ): Promise<void> {
    let { config } = sender;
    let remaining = contexts;
    let hasClaimed = false;
    let mustScreen = true;
    let decidedBy: TenantConfig | undefined;
    let backoff: ConfigConflictBackoff | undefined;
    let result: CommitResult | undefined;
    let hasStored = false;
    try {
      while (remaining.length > 0) {
        if (mustScreen && remaining.some((context) => this.screening.isNeeded(config, context))) {
          config = await this.screen(sender, config, remaining, result === 'stale configuration');
          if (hasClaimed) await this.idempotency.abandon(claimsOf(remaining.filter(({ problem }) => problem)));
          remaining = remaining.filter(({ problem }) => !problem);
          // A commit would notice that the sender's key has been revoked. A refusal makes none, so it must check.
          if (remaining.length === 0) return void (await this.refresh(sender));
        }
        mustScreen = false;
        const current = config;
        if (result === 'repeated key' || (!hasClaimed && remaining.some((context) => context.needsClaim(current)))) {
          hasClaimed = true;
          await this.idempotency.claim(claimsOf(remaining));
          remaining = remaining.filter(({ claim }) => !claim?.result);
          // A commit would notice that the sender's key has been revoked. A repeat makes none, so it must check.
          if (remaining.length === 0) return void (await this.refresh(sender));
        }
        if (decidedBy !== config && remaining.some((context) => context.needsChain(current)))
          await decideAll(remaining, config);
        if (withFollower && decidedBy !== config && !hasStored) remaining = await withFollower(config);
        decidedBy = config;
        const commit: Commit = { tenantId: config.tenantId, configVersion: config.version, events: [], deliveries: [] };
        const count = await addSome(remaining, commit, config);
        result = await this.commits.commit(commit);
        if (result === 'stale configuration') {
          await (backoff ??= new ConfigConflictBackoff(config.tenantId, this.changes)).wait();
          config = await this.refresh(sender);
          mustScreen = true;
        } else if (result !== 'repeated key') {
          const stored = remaining.slice(0, count);
          [remaining, hasStored, backoff] = [remaining.slice(count), true, undefined];
          this.countStored(config, commit, stored);
          if (result.length > 0) await this.syncHooks.run(config.tenantId, stored, result);
        }
      }
    } catch (error) {
      if (hasClaimed) await this.idempotency.abandon(claimsOf(remaining));
      if (!hasStored) throw error;
      this.refuseRest(remaining, error);
    } finally {
      if (hasClaimed) this.idempotency.forget(claimsOf(contexts));
    }
  }

  /** Sets the `problem` of each event that is refused, and returns the configuration to go on with. */
  private async screen(
    sender: EventSender,
    config: TenantConfig,
    contexts: IngestContext[],
    isStale: boolean,
  ): Promise<TenantConfig> {
    const misfits = await this.screening.findMisfits(config, contexts);
    // No commit will check what a refusal went by, and the schema may just have been mended.
    const current = misfits.size > 0 ? await this.refresh(sender) : config;
    if (current !== config) return this.screen(sender, current, contexts, isStale);
    for (const [context, problem] of misfits) context.problem = problem;
    // A repeat of an event that an earlier schema let in gets its first answer, or its sender would think it lost.
    const claims = claimsOf([...misfits.keys()]);
    if (claims.length > 0) await this.idempotency.claim(claims).finally(() => this.idempotency.abandon(claims));
    await this.screening.findCustomers(config.tenantId, contexts, isStale);
    return config;
  }

  private countStored(config: TenantConfig, { events }: Commit, contexts: IngestContext[]): void {
    config.confirmedAt = performance.now();
    for (const { sessionKey, touchesSession } of events)
      if (touchesSession) config.markSessionTouched(sessionKey as string);
    for (const { result } of contexts) {
      this.metrics.events.inc({ verdict: result.verdict });
      this.stats.countEvent(config.tenantId, result);
    }
  }

  /** Part of a batch is stored, so the sender must hear of each event by itself. */
  private refuseRest(contexts: IngestContext[], error: unknown): void {
    if (!(error instanceof Problem)) this.log.warn({ err: error }, 'could not store the rest of a batch');
    const detail = 'the events before this one were stored, and then the database failed; send it again shortly';
    const problem = error instanceof Problem ? error : new Problem('unavailable', detail, { retryAfterSeconds: 1 });
    for (const context of contexts) context.problem = problem;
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

/** Adds as many of the events as fit in one commit, and returns how many. */
async function addSome(contexts: IngestContext[], commit: Commit, config: TenantConfig): Promise<number> {
  const pacer = new Pacer(config.tenantId);
  for (const [index, context] of contexts.entries()) {
    if (commit.deliveries.length >= MAX_DELIVERIES_PER_COMMIT) return index;
    if (index > 0 && pacer.due) await pacer.pause();
    await context.addTo(commit, config, pacer);
  }
  return contexts.length;
}

function claimsOf(contexts: IngestContext[]): IdempotencyClaim[] {
  return contexts.flatMap(({ claim }) => claim ?? []);
}
