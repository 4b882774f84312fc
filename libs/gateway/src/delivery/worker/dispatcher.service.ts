import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { type Log, Metrics, Queues } from '#platform';
import { type Lease, LOG } from '../../infra/index.js';
import { ConfigCacheStore, type HookRef } from '../../tenancy/index.js';
import { DeliveriesStore } from '../log/deliveries.store.js';
import type { Claimed, ClaimRequest } from '../queue/claim.js';
import { DELIVERY_QUEUE, type DeliveryJob } from '../queue/delivery-announcer.js';
import { DeliveryQueueStore, type EventPayload } from '../queue/delivery-queue.store.js';
import type { Delivery } from '../queue/delivery.js';
import { LOOKAHEAD_MS } from '../queue/leases.js';
import { AttemptsService } from './attempts.service.js';
import { LeasesService } from './leases.service.js';
import { LocalDispatcher } from './local-dispatcher.js';
import type { Slots } from './slots.js';
import { WorkerPoolService } from './worker-pool.service.js';

const PAUSE_AFTER_ERROR_MS = 250;
/** Rows that are due but locked by another statement are asked for again after this long. */
const MIN_WAIT_MS = 2;

/** The worker's loop: claims what is due on the hooks it has been told of, as far as its slots allow. */
@Injectable()
export class DispatcherService implements LocalDispatcher, OnApplicationBootstrap, OnModuleDestroy {
  private readonly dueHooks = new DueHooks();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly abandoned = new Set<string>();
  private readonly starting = new Set<Promise<unknown>>();
  private loop?: Promise<void>;
  private stopped = false;

  constructor(
    private readonly queue: DeliveryQueueStore,
    private readonly configs: ConfigCacheStore,
    private readonly deliveries: DeliveriesStore,
    private readonly pool: WorkerPoolService,
    private readonly attempts: AttemptsService,
    private readonly leases: LeasesService,
    private readonly queues: Queues,
    private readonly metrics: Metrics,
    @Inject(LOG) private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.queues.consume<DeliveryJob>(DELIVERY_QUEUE, ({ hooks }) => {
      this.metrics.jobs.inc();
      this.consider(hooks);
    });
  }

  async onModuleDestroy(): Promise<void> {
    this.stopped = true;
    await this.loop;
    await Promise.all(this.starting);
    for (const timer of this.timers.values()) clearTimeout(timer);
  }

  isRunning(): boolean {
    return !this.stopped;
  }

  consider(refs: readonly HookRef[]): void {
    for (const ref of refs) this.dueHooks.add(ref);
    this.wake();
  }

  wake(): void {
    if (!this.stopped && !this.dueHooks.isEmpty) this.loop ??= this.claimWhileDue();
  }

  private async claimWhileDue(): Promise<void> {
    // Attempts that were recorded together free their slots in the same tick; one claim should see them all.
    await nextTurn();
    while (!this.stopped) {
      const requests = this.dueHooks.next(this.pool.slots);
      if (requests.length === 0) break;
      try {
        await this.claim(requests);
      } catch (error) {
        // The hooks are forgotten, and the sweeper finds them again.
        this.log.warn({ err: error }, 'could not claim deliveries');
        await sleep(PAUSE_AFTER_ERROR_MS);
      }
    }
    this.loop = undefined;
  }

  private async claim(requests: HookClaim[]): Promise<void> {
    const { slots } = this.pool;
    const lease = this.leases.create();
    const bytes = requests.reduce((sum, request) => sum + request.bytes, 0);
    const claims = await this.queue.claim(requests, bytes, lease.token).finally(() => {
      for (const request of requests) slots.give(request, request.slots, request.bytes);
    });
    for (const [index, claimed] of claims.entries()) {
      for (const delivery of claimed.deliveries) {
        slots.take(delivery, 1, delivery.size);
        this.leases.hold(lease, delivery.id);
      }
      this.scheduleNextClaim(requests[index] as HookClaim, claimed);
    }
    const taken = claims.filter(({ deliveries }) => deliveries.length > 0);
    if (taken.length === 0) return;
    const payloads = this.queue.claimedPayloads(taken);
    const starts = taken.map((claimed) => this.startHook(claimed, lease, payloads));
    const starting: Promise<unknown> = Promise.all(starts).finally(() => this.starting.delete(starting));
    this.starting.add(starting);
  }

  private scheduleNextClaim({ tenantId, hookId }: HookRef, { configVersion, deliveries, waitMs }: Claimed): void {
    const ref = { tenantId, hookId };
    clearTimeout(this.timers.get(hookId));
    this.timers.delete(hookId);
    if (configVersion === null) return this.cancelAbandoned(ref);
    if (waitMs === null || waitMs > LOOKAHEAD_MS) return;
    if (waitMs === 0 && deliveries.length > 0) return this.dueHooks.add(ref);
    const due = (): void => {
      this.timers.delete(hookId);
      this.consider([ref]);
    };
    this.timers.set(hookId, setTimeout(due, Math.max(waitMs, MIN_WAIT_MS)));
  }

  /** Cancels a deleted hook's deliveries. Some are left if the process that deleted the hook died halfway. */
  private cancelAbandoned({ tenantId, hookId }: HookRef): void {
    if (this.abandoned.has(hookId)) return;
    this.abandoned.add(hookId);
    void this.deliveries
      .cancelAll(tenantId, { hookId })
      .catch((error: unknown) =>
        this.log.warn({ err: error, tenantId, hookId }, "could not cancel a deleted hook's deliveries"),
      )
      .finally(() => this.abandoned.delete(hookId));
  }

  private async startHook(claimed: Claimed, lease: Lease, loading: Promise<Map<string, EventPayload>>): Promise<void> {
    const { hookId, configVersion, deliveries } = claimed;
    const { tenantId } = deliveries[0] as Delivery;
    const loaded = await Promise.all([this.configs.atLeast(tenantId, configVersion ?? 0), loading]).catch(
      (error: unknown) => this.log.warn({ err: error, tenantId, hookId }, 'could not load claimed deliveries'),
    );
    const hook = loaded?.[0]?.hooks.get(hookId);
    for (const delivery of deliveries) {
      const payload = loaded?.[1].get(delivery.eventId);
      if (hook && payload && !delivery.cancelled && !this.stopped) this.pool.start({ delivery, lease, hook, payload });
      else void this.handBack(delivery, lease, loaded !== undefined && !payload);
    }
  }

  /** Returns a delivery to the queue untried, or cancels it if its event has been erased. */
  private async handBack(delivery: Delivery, lease: Lease, erased: boolean): Promise<void> {
    if (erased) {
      await this.queue
        .cancel([delivery.id])
        .catch((error: unknown) => this.log.warn({ err: error }, 'could not cancel a delivery'));
    }
    await this.attempts.finish(delivery, lease);
    this.pool.unreserve(delivery);
  }
}

export type HookClaim = ClaimRequest & HookRef;

const MAX_HOOKS_PER_CLAIM = 200;
const MAX_SLOTS_PER_CLAIM = 500;

/** The hooks that may have due work. Tenants take turns, and so do the hooks of each. */
export class DueHooks {
  private readonly hooksByTenant = new Map<string, Set<string>>();

  get isEmpty(): boolean {
    return this.hooksByTenant.size === 0;
  }

  add({ tenantId, hookId }: HookRef): void {
    const hooks = this.hooksByTenant.get(tenantId);
    if (hooks) hooks.add(hookId);
    else this.hooksByTenant.set(tenantId, new Set([hookId]));
  }

  /** Removes the hooks whose turn it is, and takes slots for each. The caller gives those back. */
  next(slots: Slots): HookClaim[] {
    const refs = this.pick(slots);
    const quantum = Math.ceil(MAX_SLOTS_PER_CLAIM / refs.length);
    const requests: HookClaim[] = [];
    for (const ref of refs) {
      const count = Math.min(quantum, slots.room(ref));
      if (count === 0) {
        this.add(ref);
        continue;
      }
      const bytes = Math.ceil(slots.bytes.available(ref.tenantId) / Math.max(refs.length, 2));
      slots.take(ref, count, bytes);
      requests.push({ ...ref, slots: count, bytes });
    }
    return requests;
  }

  /** One hook of each tenant, round after round. A tenant that was served goes to the back. */
  private pick(slots: Slots): HookRef[] {
    const picked: HookRef[] = [];
    let tenants = [...this.hooksByTenant.keys()].filter((tenantId) => slots.tenantRoom(tenantId) > 0);
    while (tenants.length > 0 && picked.length < MAX_HOOKS_PER_CLAIM) {
      tenants = tenants.slice(0, MAX_HOOKS_PER_CLAIM - picked.length).filter((tenantId) => {
        const ref = this.takeHook(tenantId, slots);
        if (ref) picked.push(ref);
        return ref !== undefined;
      });
    }
    return picked;
  }

  private takeHook(tenantId: string, slots: Slots): HookRef | undefined {
    const hooks = this.hooksByTenant.get(tenantId) ?? new Set<string>();
    for (const hookId of hooks) {
      if (slots.room({ tenantId, hookId }) === 0) continue;
      hooks.delete(hookId);
      this.hooksByTenant.delete(tenantId);
      if (hooks.size > 0) this.hooksByTenant.set(tenantId, hooks);
      return { tenantId, hookId };
    }
    return undefined;
  }
}
