import { Injectable } from '@nestjs/common';
import { Batcher, isDatabaseUnavailable } from '#platform';
import {
  DeliveryAnnouncer,
  DeliveryQueueStore,
  LeasesService,
  type NewDelivery,
  type EventPayload,
  type Submission,
  type LeasedDelivery,
  WorkerPoolService,
} from '../../delivery/index.js';
import type { ActiveHook } from '../../tenancy/index.js';

export interface PlannedDelivery extends NewDelivery {
  hook: ActiveHook;
  payload: EventPayload;
  /** The request runs it itself, once it is committed. */
  awaited: boolean;
}

export interface Commit extends Submission {
  deliveries: PlannedDelivery[];
}

const MAX_ROWS = 5000;
const MAX_BYTES = 8 * 1024 * 1024;
/** The most of one commit that one tenant may fill. */
const TENANT_SHARE = 0.05;
/** The most deliveries that one commit offers to start at once, since each hook among them costs a lock. */
const MAX_OFFERS = 1000;

/**
 * Stores the events of concurrent requests in one commit. Where this process is also a worker with free slots,
 * deliveries are committed already leased to it and start at once; the rest are announced on the queue.
 */
@Injectable()
export class CommitService {
  private readonly small = this.newBatcher();
  /** Large batches queue apart, so that a single event never waits for one. */
  private readonly large = this.newBatcher();

  constructor(
    private readonly queue: DeliveryQueueStore,
    private readonly leases: LeasesService,
    private readonly pool: WorkerPoolService,
    private readonly announcer: DeliveryAnnouncer,
  ) {}

  get busyMs(): number {
    return Math.max(this.small.busyMs, this.large.busyMs);
  }

  /** Gives the sync hooks' work, leased, for the caller to run; or undefined if the configuration was stale. */
  commit(commit: Commit): Promise<LeasedDelivery[] | undefined> {
    return (shareOf(commit) > TENANT_SHARE ? this.large : this.small).add(commit);
  }

  private newBatcher(): Batcher<Commit, LeasedDelivery[] | undefined> {
    return new Batcher<Commit, LeasedDelivery[] | undefined>({
      run: (commits) => this.write(commits),
      share: shareOf,
      fairness: { owner: ({ tenantId }) => tenantId, maxShare: TENANT_SHARE },
      isShared: isDatabaseUnavailable,
    });
  }

  private async write(commits: Commit[]): Promise<(LeasedDelivery[] | undefined)[]> {
    const lease = this.leases.create();
    const reserved = this.offer(commits);
    const { stored, leased } = await this.queue.accept(commits, lease.token).catch((error: unknown) => {
      for (const delivery of reserved) this.pool.unreserve(delivery);
      throw error;
    });
    for (const delivery of reserved) if (!leased.has(delivery.id)) this.pool.unreserve(delivery);
    const queued: PlannedDelivery[] = [];
    const results = commits.map(({ deliveries }, index) => {
      if (!stored[index]) return undefined;
      const sync: LeasedDelivery[] = [];
      for (const delivery of deliveries) {
        if (leased.has(delivery.id)) {
          this.leases.hold(lease, delivery.id);
          const work = { delivery, lease, hook: delivery.hook, payload: delivery.payload };
          if (delivery.awaited) sync.push(work);
          else this.pool.start(work);
        } else if (!delivery.hook.paused && !delivery.held) {
          queued.push(delivery);
        }
      }
      return sync;
    });
    this.announcer.announce(queued);
    return results;
  }

  /** Marks the deliveries to commit leased, and returns those that took a slot. */
  private offer(commits: Commit[]): PlannedDelivery[] {
    const reserved: PlannedDelivery[] = [];
    for (const { deliveries } of commits) {
      for (const delivery of deliveries) {
        const { hook } = delivery;
        delivery.lease = undefined;
        if (delivery.awaited) {
          delivery.lease = 'always';
        } else if (!delivery.held && reserved.length < MAX_OFFERS && this.pool.reserve(delivery, hook)) {
          delivery.lease = hook;
          reserved.push(delivery);
        }
      }
    }
    return reserved;
  }
}

function shareOf({ events, deliveries }: Commit): number {
  const bytes = events.reduce((sum, { body }) => sum + body.length, 0);
  return Math.max((events.length + deliveries.length) / MAX_ROWS, bytes / MAX_BYTES);
}
